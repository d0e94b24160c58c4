// The views of entities: all types, one type, and one entity.
"use strict";

const MAIN_ENTITIES = 6;

function labelOf({ name, qualifier }) {
  return qualifier ? `${name} (${qualifier})` : name;
}

function typeLink(type, label = type) {
  return h("a", { href: `#/type/${encodeURIComponent(type)}` }, label);
}

function entityRow(entity, note) {
  return h("li", {},
    h("div", {}, pageLink(entity.page, labelOf(entity)), " ", note && quiet(note)),
    h("data", { title: "Documents" }, entity.count.toLocaleString("en")));
}

function homeView() {
  const types = [...site.byType].sort(([, a], [, b]) => b.length - a.length);
  return [
    h("h1", {}, "Entities"),
    h("p", {}, quiet(`${counted(site.entities.length, "page")}, each with its number of documents`)),
    h("div", { className: "cards" }, types.map(([type, entities]) =>
      h("section", {},
        h("h2", {}, typeLink(type), " ", quiet(counted(entities.length, "page"))),
        h("ul", { className: "rows" }, entities.slice(0, MAIN_ENTITIES).map((e) => entityRow(e))),
        entities.length > MAIN_ENTITIES && h("p", {}, typeLink(type, "See all"))))),
  ];
}

async function typeView(type) {
  const entities = site.byType.get(type);
  return [
    h("h1", {}, type),
    h("p", {}, quiet(`${counted(entities.length, "page")}, by number of documents`)),
    await batched(entities, (each) => entityRow(each, each.aliases.slice(0, 3).join(", ")), 200),
  ];
}

async function documentRow(number) {
  const [path, title] = await row("documents", number);
  return h("li", {}, h("time", {}, site.dayOf[number] || "undated"), h("div", {}, fileLink(path, title)));
}

async function entityView(entity) {
  const [markdown, numbers] = await row("pages", entity.number);
  // The page's title and its short list of documents give way to fuller ones here.
  const body = markdown.split(/^## Documents/m)[0].replace(/^#.*\s+.*/, "");
  const documents = h("div", { className: "documents" });
  let latest;
  async function list(some, period) {
    latest = some;
    const rows = await batched(some, documentRow, 20);
    const caption = period && h("p", {}, quiet(`${counted(some.length, "document")} in ${period}`));
    if (latest === some) documents.replaceChildren(caption || "", rows);
  }
  await list(numbers);
  return [
    h("h1", {}, entity.name, entity.qualifier && [" ", h("small", {}, `(${entity.qualifier})`)]),
    h("p", {}, typeLink(entity.type), quiet(` · ${counted(entity.count, "document")}`)),
    h("article", {}, blocks(body, entity.page)),
    h("h2", {}, "Documents"),
    timeline(numbers, list),
    documents,
  ];
}
