// The review list. Ticked corrections are gathered, since TOML allows [corrections] only once.
"use strict";

const SECTIONS = {
  merged: ["Doubtful merges", "Names joined to an entity by inference."],
  shared: ["Namesakes", "Several things bear the name, and these documents link to none of them. " +
    "If they do differ, add an id or an address to the document."],
  rejected: ["Rejected names", "Frequent names that were not taken for entities."],
};
const ticked = new Set();

function tomlString(text) {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

function toml(corrections) {
  const settings = grouped(corrections, (each) => each.setting);
  const entities = (settings.get("entities") ?? []).map(({ names }) =>
    `[[entities]]\nname = ${tomlString(names[0])}\n`);
  settings.delete("entities");
  const lists = [...settings].map(([setting, some]) => {
    const lines = some.map(({ names }) => `  [${names.map(tomlString).join(", ")}],\n`);
    return `${setting} = [\n${lines.join("")}]\n`;
  });
  return [...(lists.length ? [`[corrections]\n${lists.join("")}`] : []), ...entities].join("\n");
}

function doubtRow(doubt, changed) {
  const entities = joined(doubt.entities.map(([label, page]) => pageLink(page, label)), " or ");
  const sources = doubt.paths.map((path) => fileLink(path, path.split("/").slice(-2).join("/")));
  return h("li", { className: "doubt" },
    h("div", {}, h("strong", {}, doubt.name), entities.length > 0 && " → ", entities),
    h("div", { className: "source" }, `${counted(doubt.count, "document")}: `, joined(sources, ", ")),
    h("div", {}, doubt.corrections.map((correction) =>
      h("label", {},
        h("input", {
          type: "checkbox",
          checked: ticked.has(correction),
          onchange: ({ target }) => {
            ticked[target.checked ? "add" : "delete"](correction);
            changed();
          },
        }),
        correction.label))));
}

function settingsPanel() {
  const text = h("pre", { tabIndex: 0 });
  const copy = h("button", {
    onclick: async () => {
      // Where the browser allows no clipboard, the text is left selected.
      getSelection().selectAllChildren(text);
      await navigator.clipboard.writeText(text.textContent);
      copy.textContent = "Copied";
    },
  });
  const advice = "Paste at the end of corpusmap.toml and run corpusmap build. " +
    "If it has a [corrections] table, add these rows to its lists.";
  const panel = h("aside", {}, h("div", {}, quiet(advice), copy), text);
  function update() {
    panel.hidden = !ticked.size;
    text.textContent = toml(ticked);
    copy.textContent = "Copy";
  }
  update();
  return [panel, update];
}

async function reviewView() {
  const review = await load("review");
  const [panel, update] = settingsPanel();
  const drawn = [
    h("h1", {}, "Review"),
    h("p", {}, quiet("Tick what is true to get the settings that put it right.")),
  ];
  for (const [section, [title, meaning]] of Object.entries(SECTIONS)) {
    const doubts = review[section];
    drawn.push(h("h2", {}, title), h("p", {}, quiet(doubts.length ? meaning : "None.")));
    for (const [reason, some] of grouped(doubts, (doubt) => doubt.reason)) {
      drawn.push(h("details", { open: doubts.length <= 20 },
        h("summary", {}, reason, " ", quiet(some.length.toLocaleString("en"))),
        await batched(some, (doubt) => doubtRow(doubt, update), 20)));
    }
  }
  return [...drawn, panel];
}
