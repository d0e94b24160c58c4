// Shows the view that the address names, so that links, bookmarks and Back all work.
"use strict";

const main = document.querySelector("main");
const box = document.querySelector("#query");
const siteName = document.title;
const opened = openSite();

async function view(route) {
  await opened;
  const [, kind, rest] = route.match(/^([^/]*)\/?(.*)/);
  const argument = decodeURIComponent(rest);
  if (document.activeElement !== box || kind !== "search") box.value = kind === "search" ? argument : "";
  if (!kind) return homeView();
  if (kind === "search") return searchView(argument);
  if (kind === "review") return reviewView();
  if (kind === "type" && site.byType.has(argument)) return typeView(argument);
  if (site.byPage.has(route)) return entityView(site.byPage.get(route));
  throw new Error("This export has no such page. Search for its name.");
}

async function show() {
  const address = location.hash;
  const drawn = await view(address.slice(2)).catch((error) =>
    [h("h1", {}, "Not found"), h("p", {}, error.message)]);
  if (address !== location.hash) return;
  main.replaceChildren(...drawn.filter(Boolean));
  document.title = `${drawn[0].textContent} · ${siteName}`;
  scrollTo(0, 0);
}

box.oninput = () => {
  const address = box.value ? `#/search/${encodeURIComponent(box.value)}` : "#/";
  // One step of history for a search, however many keys it takes.
  if (location.hash.startsWith("#/search/")) location.replace(address);
  else location.assign(address);
};
box.onkeydown = ({ key, isComposing }) => {
  const [first] = key === "Enter" && !isComposing ? search(box.value) : [];
  if (first) {
    box.blur();
    location.assign(`#/${first.entity.page}`);
  }
};
addEventListener("hashchange", show);
show();
