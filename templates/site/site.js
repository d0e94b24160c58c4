// The site works without this script, but for an export's search, months and marked lines.
"use strict";
const query = new URLSearchParams(location.search);
const all = (selector) => [...document.querySelectorAll(selector)];
const searchBox = document.querySelector("#search input");

addEventListener("keydown", (event) => {
  if (event.key === "/" && searchBox && !event.target.closest("input, select, textarea")) {
    event.preventDefault();
    searchBox.select();
  }
});

// An address that is sent on should hold no empty filters.
searchBox?.form.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

function markLines(first, last = first) {
  for (const line of all(".lines li")) {
    const number = Number(line.id.slice(1));
    line.classList.toggle("cited", number >= first && number <= last);
  }
}

// A click on a line's number puts that line in the address. With Shift it extends the range.
function citeLines(lines) {
  let anchor;
  lines.addEventListener("click", ({ target, offsetX, shiftKey }) => {
    if (target.tagName !== "LI" || offsetX > 0) return;
    const number = Number(target.id.slice(1));
    anchor = shiftKey && anchor ? anchor : number;
    const [first, last] = [Math.min(anchor, number), Math.max(anchor, number)];
    getSelection().removeAllRanges();
    markLines(first, last);
    history.replaceState(null, "", `?lines=${first}${last > first ? `-${last}` : ""}#L${first}`);
  });
}

// An export's entity page holds all its documents, so the month is chosen here.
function narrow(period, month) {
  period.hidden = false;
  period.firstChild.textContent = month;
  for (const row of all(".documents li")) row.hidden = !row.textContent.startsWith(month);
  for (const cell of all(".months td a")) {
    if (cell.ariaLabel.startsWith(`${month}:`)) cell.ariaCurrent = "true";
  }
}

function words(text) {
  const letters = { ß: "ss", ł: "l", ø: "o", đ: "d", ı: "i" };
  const bare = text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return bare.replace(/[ßłøđı]/g, (letter) => letters[letter]).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

// NAMES holds an address, a label, a note and other names for each entity, then each document.
function searchNames(list, question) {
  const MOST = 200;
  const asked = words(question);
  const fit = (name) => {
    const text = words(name).join(" ");
    return text === asked.join(" ") ? 2 : Number(asked.every((word) => text.includes(word)));
  };
  const found = NAMES.map((row) => [Math.max(...[row[1], ...row[3]].map(fit)), row])
    .filter(([score]) => score)
    .sort(([one], [other]) => other - one);
  const count = found.length > MOST ? `The first ${MOST} of ${found.length}` : found.length || "No";
  document.querySelector("h1").textContent = `${count} match${found.length === 1 ? "" : "es"}`;
  const element = (tag, values) => Object.assign(document.createElement(tag), values);
  for (const [, [href, label, note]] of found.slice(0, MOST)) {
    list.appendChild(element("li")).append(
      element("a", { href, textContent: label }),
      element("small", { textContent: note }),
    );
  }
}

const [lines, period, names] = [".lines", "#period", "#names"].map((each) => document.querySelector(each));
if (lines) {
  if (query.has("lines")) markLines(...query.get("lines").split("-").map(Number));
  citeLines(lines);
}
if (period?.hidden && query.get("month")) narrow(period, query.get("month"));
if (names && query.get("q")) searchNames(names, (searchBox.value = query.get("q")));
