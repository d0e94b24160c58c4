"""One published state of a map, with what the site works out from it once."""

import re
from collections import defaultdict
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.site import relations
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.filenames import slug
from corpusmap_pipeline.search import describing, naming, quoting
from corpusmap_pipeline.search.results import clipped
from corpusmap_pipeline.search.store.arrays import Array

TITLE_CHARS = 140
MOST_CACHED = 1 << 16


class Listed(NamedTuple):
    """An entity, as a list shows it."""

    label: str
    type: str
    page: str  # empty, if it has none
    documents: int


class Snapshot:
    def __init__(self, found: Map) -> None:
        self.map, self.index = found, found.index
        # Many pages show the same entity or document.
        self.listed, self.pattern = cache(self._listed), cache(self._pattern)
        self.title = lru_cache(MOST_CACHED)(self._title)
        self.doc_id_at = lru_cache(MOST_CACHED)(self._doc_id_at)

    def _listed(self, entity: int) -> Listed:
        index = self.index
        qualifier = index.qualifier[entity]
        label = index.name[entity] + (qualifier and f" ({qualifier})")
        documents = len(index.entity_units[entity])
        return Listed(label, index.type[entity] or "other", index.page[entity], documents)

    def doc_id(self, unit: int) -> str:
        return self.index.doc_id[self.index.unit_doc[unit]]

    def _doc_id_at(self, path: str) -> str | None:
        """The document that a link in one of the map's files leads to."""
        found = naming.document(self.index, path)
        return self.doc_id(found[0]) if found else None

    def _title(self, unit: int, doc: int | None = None) -> str:
        """A document's title. A chat has none, so its channel and first words stand for one."""
        index, title = self.index, self.index.title[unit]
        if not title or (index.is_conversation[unit] and not index.is_mail(unit)):
            text = index.stored(index.unit_doc[unit] if doc is None else doc)
            title = f"{title} {quoting.plain(text[: 2 * TITLE_CHARS])}".strip()
        return clipped(title or self.doc_id(unit), TITLE_CHARS)

    def text_of(self, page: str) -> str | None:
        """A Markdown file of the map. A build that is under way may have removed it."""
        file = self.index.root / page
        try:
            is_inside = file.resolve().is_relative_to(self.index.root)
            return file.read_text("utf-8", "replace") if is_inside else None
        except FileNotFoundError:
            return None

    def _pattern(self, entity: int) -> re.Pattern[str]:
        """Matches any name of the entity as whole words, the longest first."""
        names = {self.index.name[entity], *self.index.aliases(entity)}
        either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.compile(f"(?<![a-z0-9_])(?:{either})(?![a-z0-9_])", re.IGNORECASE)

    def own_names(self, entity: int) -> list[str]:
        """The names that only this entity has, its main name first. Corrections use these."""
        index, main = self.index, keys.key(self.index.name[entity])
        own = [n for n in index.aliases(entity) if len(index.entity_by_key[keys.key(n)]) == 1]
        return sorted(own, key=lambda name: keys.key(name) != main)

    @cached_property
    def has_page(self) -> Array:
        return np.array([bool(self.index.page[row]) for row in range(len(self.index.page))], bool)

    @cached_property
    def authors(self) -> set[int]:
        return set(np.unique(self.index.sections.author).tolist())

    @cached_property
    def folders(self) -> dict[str, list[int]]:
        """The entities in each type's folder. The largest folders and pages come first."""
        found = defaultdict(list)
        for entity in describing.most_cited_first(self.index, np.flatnonzero(self.has_page)):
            found[self.index.page[entity].split("/")[1]].append(int(entity))
        return dict(sorted(found.items(), key=lambda item: -len(item[1])))

    @cached_property
    def relations(self) -> dict[str, list[relations.Relation]]:
        return relations.stated(self.map.folder)

    @cached_property
    def _by_slug(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for entity in np.flatnonzero(self.has_page).tolist():
            for name in self.index.name[entity], *self.index.aliases(entity):
                found[slug(name)].add(entity)
        return dict(found)

    def successors(self, page_name: str) -> list[int]:
        """The entities that have the name of a page that was merged, renamed or retyped.

        A namesake's page is called after a name and an id, and its successor must have both.
        """
        words, named = page_name.split("-"), self._by_slug
        found = named.get(page_name) or {
            entity
            for cut in range(1, len(words))
            for entity in named.get("-".join(words[cut:]), ())
            if entity in named.get("-".join(words[:cut]), ())
        }
        return sorted(found)
