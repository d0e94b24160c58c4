"""One published state of the index.

A *unit* is what an agent opens: a document, or a conversation with its messages as documents.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.search.arrays import (
    Array,
    Lists,
    Lookup,
    Strings,
    load,
    numbers,
    offsets,
    ranges,
)
from corpusmap_pipeline.search.segment import HEAD, TEXT, Segment
from corpusmap_pipeline.storage.manifest import MapFolder

# Entries of the manifest.
GRAPH, SEGMENTS = "search_graph", "search_segments"


class Postings(NamedTuple):
    """The passages that hold a term, in rising order, and how often each does."""

    passages: Array
    counts: Array


class Index:
    def __init__(self, folder: MapFolder) -> None:
        self.root, files = folder.root, folder.manifest().files
        if GRAPH not in files:
            raise CorpusMapError(f"{folder.root} has no search index yet; run corpusmap build")
        self.segments = [Segment(folder.data / name) for name in files[SEGMENTS]]
        self._first_passage = offsets(np.array([len(each.text) for each in self.segments]))
        arrays = load(folder.data / files[GRAPH][0])

        self.doc_id, self.doc_by_id = Strings(arrays, "doc_id"), Lookup(arrays, "doc_by_id")
        self.doc_unit, self.doc_line = arrays["doc.unit"], arrays["doc.line"]
        self.doc_passage, self.doc_passages = arrays["doc.passage"], arrays["doc.passages"]
        self.passage_unit, self.passage_length = arrays["passage.unit"], arrays["passage.length"]
        self.passage_nth = arrays["passage.nth"]

        self.unit_doc, self.unit_length = arrays["unit.doc"], arrays["unit.length"]
        self.path, self.unit_by_path = Strings(arrays, "path"), Lookup(arrays, "unit_by_path")
        self.title, self.is_conversation = Strings(arrays, "title"), arrays["unit.is_conversation"]
        self.first_day, self.last_day = arrays["unit.first_day"], arrays["unit.last_day"]
        self.sources, self.unit_source = Strings(arrays, "source"), arrays["unit.source"]
        self.cites, self.cited_by = Lists(arrays, "cites"), Lists(arrays, "cited_by")
        self.units = len(self.unit_length)

        self.name, self.type = Strings(arrays, "name"), Strings(arrays, "type")
        self.qualifier, self.page = Strings(arrays, "qualifier"), Strings(arrays, "page")
        self.is_listed = arrays["entity.is_listed"]
        self.entity_by_key = Lookup(arrays, "entity_by_key")
        self.entity_by_distinctive_key = Lookup(arrays, "entity_by_distinctive_key")
        self.entity_by_attribute = Lookup(arrays, "entity_by_attribute")
        self.entity_by_page = Lookup(arrays, "entity_by_page")
        self.entity_by_id = Lookup(arrays, "entity_by_id")

        roles = Strings(arrays, "role")
        self.roles = [roles[row] for row in range(len(roles))]
        self.entity_units = Lists(arrays, "entity_units")
        self.link_role, self.link_count = arrays["entity_units.role"], arrays["entity_units.count"]
        self.doc_entities = Lists(arrays, "doc_entities")
        self.doc_entity_role = arrays["doc_entities.role"]

    @cached_property
    def mean_length(self) -> float:
        return max(1.0, float(self.unit_length.sum(dtype=np.float64)) / max(1, self.units))

    def postings(self, terms: list[str]) -> list[Postings]:
        wanted = numbers(terms)
        passages: list[list[Array]] = [[np.empty(0, np.int64)] for _ in terms]
        counts: list[list[Array]] = [[np.empty(0, np.uint8)] for _ in terms]
        for segment, first in zip(self.segments, self._first_passage, strict=False):
            starts, ends = segment.spans(wanted)
            for term in np.flatnonzero(ends > starts):
                span = slice(starts[term], ends[term])
                passages[term].append(segment.postings.values[span] + first)
                counts[term].append(segment.counts[span])
        return [
            Postings(np.concatenate(p), np.concatenate(c))
            for p, c in zip(passages, counts, strict=True)
        ]

    def frequencies(self, terms: list[str]) -> Array:
        """How many passages hold each term."""
        wanted, total = numbers(terms), np.zeros(len(terms), np.int64)
        for segment in self.segments:
            starts, ends = segment.spans(wanted)
            total += ends - starts
        return total

    def docs(self, unit: int) -> range:
        return range(self.unit_doc[unit], self.unit_doc[unit + 1])

    def links(self, unit: int) -> tuple[Array, Array]:
        """A unit's entities, each with the closest role that it has there."""
        at = self.doc_entities.at
        span = slice(at[self.unit_doc[unit]], at[self.unit_doc[unit + 1]])
        closest_first = np.argsort(self.doc_entity_role[span], kind="stable")
        entities, first = np.unique(
            self.doc_entities.values[span][closest_first], return_index=True
        )
        return entities, self.doc_entity_role[span][closest_first][first]

    def passages(self, docs: Array) -> tuple[Array, Array]:
        """These documents' passages, and for each the place of its document in `docs`."""
        return ranges(self.doc_passage[docs], self.doc_passage[docs] + self.doc_passages[docs])

    def stored(self, doc: int, first: int = TEXT, end: int | None = None) -> str:
        """A run of a document's passages; by default, all of its text."""
        number = self._first_passage.searchsorted(self.doc_passage[doc], "right") - 1
        start = int(self.doc_passage[doc] - self._first_passage[number])
        end = int(self.doc_passages[doc]) if end is None else end
        return self.segments[number].text.joined(start + first, start + end)

    def file_text(self, unit: int) -> str:
        """A unit's file, line for line, as the map holds it."""
        text = f"# {self.title[unit].removeprefix('#')}\n\n" if self.is_conversation[unit] else ""
        is_mail = self.is_conversation[unit] and not self.title[unit].startswith("#")
        return text + "".join(
            self.stored(doc, HEAD) + "\n" * bool(is_mail) for doc in self.docs(unit)
        )
