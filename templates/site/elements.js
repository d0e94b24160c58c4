// The parts that views share. Strings become text nodes here; nothing is ever parsed as HTML.
"use strict";

function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

function quiet(...children) {
  return h("span", { className: "quiet" }, ...children);
}

function joined(parts, separator) {
  return parts.flatMap((part, at) => (at ? [separator, part] : [part]));
}

function pageLink(page, ...label) {
  return page ? h("a", { href: `#/${page}` }, ...label) : h("span", {}, ...label);
}

// `path` starts from the map. Escaped, it can name no scheme and no host.
function fileLink(path, ...label) {
  const escaped = path.split("/").filter(Boolean).map(encodeURIComponent).join("/");
  return h("a", { href: new URL(escaped, site.map) }, ...label);
}

// Draws a long list a batch at a time, so that its length costs nothing until it is read.
async function batched(items, draw, size = 50) {
  const list = h("ul", { className: "rows" });
  const more = h("button", { className: "more", onclick: extend });
  let shown = 0;
  async function extend() {
    more.disabled = true;
    const batch = items.slice(shown, (shown += size));
    list.append(...(await Promise.all(batch.map((item) => draw(item)))));
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    more.hidden = shown >= items.length;
    more.disabled = false;
  }
  await extend();
  return h("div", {}, list, more);
}
