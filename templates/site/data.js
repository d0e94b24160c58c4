// Loads the export's data. Each file under data/ is a script that calls `receive`.
"use strict";

const loading = new Map();
const waiting = new Map();

function receive(name, value) {
  waiting.get(name)(value);
}

function load(name) {
  if (!loading.has(name)) {
    loading.set(name, new Promise((resolve, reject) => {
      waiting.set(name, resolve);
      const script = document.createElement("script");
      script.src = `data/${name}.js`;
      script.onerror = () => reject(new Error(`data/${name}.js is missing; export the site again.`));
      document.head.append(script);
    }));
  }
  return loading.get(name);
}

// Filled once, by `openSite`. Entities are in order of size and documents newest first.
const site = {};

async function openSite() {
  const index = await load("index");
  site.map = new URL(index.map, location.href);
  site.perFile = index.perFile;
  site.entities = index.entities.map(([page, name, qualifier, type, count, aliases], number) => ({
    page, name, qualifier, type, count, aliases, number,
  }));
  site.byPage = new Map(site.entities.map((entity) => [entity.page, entity]));
  site.byType = grouped(site.entities, (entity) => entity.type);
  site.dayOf = index.days.flatMap(([day, count]) => Array(count).fill(day));
}

async function row(table, number) {
  const size = site.perFile[table];
  return (await load(`${table}-${Math.floor(number / size)}`))[number % size];
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
