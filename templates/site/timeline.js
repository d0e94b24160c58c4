// A bar for each month, quarter or year of an entity's documents. A bar filters the list.
"use strict";

const MOST_BARS = 48;
const FEWEST_BARS = 12;

function monthOf(number) {
  const [year, month = 1] = site.dayOf[number].split("-").map(Number);
  return year * 12 + month - 1;
}

function periodName(period, months) {
  const year = Math.floor((period * months) / 12);
  const month = (period * months) % 12;
  if (months === 1) return `${year}-${String(month + 1).padStart(2, "0")}`;
  if (months === 3) return `${year} Q${month / 3 + 1}`;
  return months === 12 ? `${year}` : `${year} to ${year + months / 12 - 1}`;
}

// `choose` gets the documents of a period and its name, or all of them and no name.
function timeline(numbers, choose) {
  const dated = numbers.filter((number) => site.dayOf[number]);
  if (!dated.length) return null;
  const span = monthOf(dated[0]) - monthOf(dated.at(-1)) + 1;
  const years = Math.ceil(span / 12 / MOST_BARS);
  const months = [1, 3].find((each) => span <= each * MOST_BARS) ?? 12 * years;
  const periodOf = (number) => Math.floor(monthOf(number) / months);
  const periods = grouped(dated, periodOf);
  const tallest = Math.max(...[...periods.values()].map((some) => some.length));
  const last = periodOf(dated[0]);
  const first = Math.min(periodOf(dated.at(-1)), last - FEWEST_BARS + 1);

  const bars = Array.from({ length: last - first + 1 }, (_, at) => {
    const some = periods.get(first + at);
    if (!some) return h("span", {});
    const name = periodName(first + at, months);
    const title = `${name}: ${counted(some.length, "document")}`;
    const fill = h("i", {});
    fill.style.height = `${(100 * some.length) / tallest}%`;
    const bar = h("button", { title, ariaLabel: title, ariaPressed: "false" }, fill);
    bar.onclick = () => {
      const pressed = bar.ariaPressed !== "true";
      for (const each of bars) if (each.ariaPressed) each.ariaPressed = pressed && each === bar;
      choose(pressed ? some : numbers, pressed && name);
    };
    return bar;
  });
  const ends = [first, last].map((period) => quiet(periodName(period, months)));
  return h("figure", { className: "timeline" }, h("div", {}, bars), h("figcaption", {}, ends));
}
