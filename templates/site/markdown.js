// Draws an Entity Page. Pages use headings, lists, code and links, and all else stays as written.
"use strict";

// A page's own links are the only brackets on it: a document's are changed or cut when quoted.
const INLINE = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)|\[([^[\]]*)\]\(([\w%./~-]+)\)/g;

function inline(text, page) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(INLINE)) {
    const [whole, , code, label, target] = match;
    parts.push(text.slice(done, match.index));
    parts.push(code ? h("span", {}, code.trim()) : link(target, page, inline(label, page)));
    done = match.index + whole.length;
  }
  return [...parts, text.slice(done)];
}

function link(target, page, label) {
  const steps = page.split("/").slice(0, -1);
  for (const step of target.split("/")) {
    if (step === ".." && steps.length && steps.at(-1) !== "..") steps.pop();
    else steps.push(decodeURIComponent(step));
  }
  const path = steps.join("/");
  if (site.byPage.has(path)) return pageLink(path, ...label);
  return Object.assign(fileLink(path, ...label), { className: "source" });
}

function blocks(markdown, page) {
  const drawn = [];
  for (const line of markdown.split(/\r?\n/).filter(Boolean)) {
    if (line.startsWith("## ")) {
      drawn.push(h("h2", {}, line.slice(3)));
    } else if (line.startsWith("- ")) {
      if (drawn.at(-1)?.tagName !== "UL") drawn.push(h("ul", { className: "facts" }));
      const [, day, rest] = line.match(/^- (\d{4}(?:-\d\d){0,2} )?(.*)/s);
      drawn.at(-1).append(h("li", {}, day && h("time", {}, day), h("div", {}, inline(rest, page))));
    } else {
      drawn.push(h(line.startsWith('"') ? "blockquote" : "p", {}, inline(line, page)));
    }
  }
  return drawn;
}
