// Finds entities by any of their names, whatever the case, accents and punctuation.
"use strict";

const PLAIN = { ł: "l", ø: "o", đ: "d", ı: "i", ħ: "h", ß: "ss", æ: "ae", œ: "oe", ς: "σ" };

function fold(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f'’]/g, "")
    .replace(/[łøđıħßæœς]/g, (letter) => PLAIN[letter])
    .replace(/[^\p{L}\p{M}\p{N}+]+/gu, " ")
    .trim();
}

function searchableNames() {
  return (site.names ??= site.entities.flatMap((entity) =>
    [entity.name, ...entity.aliases].map((name) => {
      const words = ` ${fold(name)}`;
      return { entity, name, words, letters: words.replaceAll(" ", "") };
    })));
}

// The whole name, then the starts of its words in any order, then any stretch of it.
function search(query) {
  const words = fold(query).split(" ");
  const letters = words.join("");
  if (!letters) return [];
  const starts = words.map((word) => ` ${word}`);
  const tiers = [[], [], []];
  for (const each of searchableNames()) {
    if (each.letters === letters) tiers[0].push(each);
    else if (starts.every((start) => each.words.includes(start))) tiers[1].push(each);
    else if (each.letters.includes(letters)) tiers[2].push(each);
  }
  const seen = new Set();
  return tiers.flat().filter(({ entity }) => !seen.has(entity) && seen.add(entity));
}

async function searchView(query) {
  const found = search(query);
  return [
    h("h1", {}, found.length ? counted(found.length, "match", "matches") : "No matches"),
    !found.length && h("p", {}, quiet("Only a thing named in two or more documents has a page.")),
    await batched(found, ({ entity, name }) =>
      entityRow(entity, name === entity.name ? entity.type : `${entity.type} · also ${name}`)),
  ];
}
