"""One published state of the index.

A *unit* is what an agent opens: a document, or a conversation with its messages as documents.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.names.roles import ROLES
from corpusmap_pipeline.search.store.arrays import (
    Array,
    Lists,
    Lookup,
    Strings,
    distinct,
    load,
    numbers,
    offsets,
    ranges,
)
from corpusmap_pipeline.search.store.segment import HEAD, TEXT, Segment
from corpusmap_pipeline.storage.manifest import MapFolder

# Entries of the manifest.
GRAPH, SEGMENTS = "search_graph", "search_segments"
SUBJECT, MENTION, CONTAINER = map(ROLES.index, ("subject", "mention", "container"))
NOWHERE = 2**32 - 1  # the start of a link that no text shows


class Postings(NamedTuple):
    """The passages that hold a term, in rising order, and how often each does."""

    passages: Array
    counts: Array


class Links(NamedTuple):
    """The entities of some units, in order of unit and then of entity."""

    owners: Array  # the place of each link's unit among those units
    entities: Array
    roles: Array  # the closest that the entity has there
    starts: Array  # rises with the place where the unit first names it


class Index:
    def __init__(self, folder: MapFolder) -> None:
        manifest = folder.manifest()
        self.root, files, self.model = folder.root, manifest.files, manifest.notes.search_model
        if GRAPH not in files:
            raise CorpusMapError(f"{folder.root} has no search index yet; run corpusmap build")
        self.segments = [Segment(folder.data / name) for name in files[SEGMENTS]]
        self._first_passage = offsets(np.array([len(each.text) for each in self.segments]))
        arrays = load(folder.data / files[GRAPH][0])

        self.doc_id, self.doc_by_id = Strings(arrays, "doc_id"), Lookup(arrays, "doc_by_id")
        self.doc_unit, self.doc_line = arrays["doc.unit"], arrays["doc.line"]
        self.doc_passage, self.doc_passages = arrays["doc.passage"], arrays["doc.passages"]
        self.passage_unit = arrays["passage.unit"]

        self.unit_doc, self.unit_length = arrays["unit.doc"], arrays["unit.length"]
        self.path, self.unit_by_path = Strings(arrays, "path"), Lookup(arrays, "unit_by_path")
        self.title, self.is_conversation = Strings(arrays, "title"), arrays["unit.is_conversation"]
        self.first_day, self.last_day = arrays["unit.first_day"], arrays["unit.last_day"]
        self.sources, self.unit_source = Strings(arrays, "source"), arrays["unit.source"]
        self.units = len(self.unit_length)

        self.name, self.type = Strings(arrays, "name"), Strings(arrays, "type")
        self.qualifier, self.page = Strings(arrays, "qualifier"), Strings(arrays, "page")
        self.is_listed, self.is_document = arrays["entity.is_listed"], arrays["entity.is_document"]
        self.organisation = Strings(arrays, "organisation")
        self._alias, self._first_alias = Strings(arrays, "alias"), arrays["entity.alias"]
        self.entity_by_key = Lookup(arrays, "entity_by_key")
        self.entity_by_distinctive_key = Lookup(arrays, "entity_by_distinctive_key")
        self.entity_by_attribute = Lookup(arrays, "entity_by_attribute")
        self.entity_by_page = Lookup(arrays, "entity_by_page")
        self.entity_by_id = Lookup(arrays, "entity_by_id")

        self.entity_units, self.unit_role = (
            Lists(arrays, "entity_units"),
            arrays["entity_units.role"],
        )
        self.doc_entities, self.doc_role = (
            Lists(arrays, "doc_entities"),
            arrays["doc_entities.role"],
        )
        self._doc_start = arrays["doc_entities.start"]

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

    def likeness(self, vector: Array) -> Array:
        """For each unit, the greatest product of a passage's vector with this one, or 0."""
        best = np.zeros(self.units, np.float32)
        for segment, first in zip(self.segments, self._first_passage, strict=False):
            vectors = Lists(segment.arrays, "vector")
            products = vectors.values.reshape(-1, len(vector)) @ vector.astype(np.float32)
            passages = first + np.flatnonzero(np.diff(vectors.at))
            np.maximum.at(best, self.passage_unit[passages], products)
        return best

    def docs(self, unit: int) -> range:
        return range(self.unit_doc[unit], self.unit_doc[unit + 1])

    def aliases(self, entity: int) -> list[str]:
        return [self._alias[row] for row in range(*self._first_alias[entity : entity + 2])]

    def docs_of(self, units: Array) -> tuple[Array, Array]:
        """These units' documents, and for each the place of its unit in `units`."""
        return ranges(self.unit_doc[units], self.unit_doc[units + 1])

    def links(self, units: Array) -> Links:
        docs, owners = self.docs_of(units)
        places, doc = self.doc_entities.places(docs)
        pairs = owners[doc] << 32 | self.doc_entities.values[places]
        order = np.argsort(pairs)
        first = np.flatnonzero(np.diff(pairs[order], prepend=-1))
        start = self._doc_start[places]
        starts = np.where(start == NOWHERE, np.inf, doc << 32 | start)
        roles, starts = (
            np.minimum.reduceat(each[order], first) for each in (self.doc_role[places], starts)
        )
        owners, entities = np.divmod(pairs[order[first]], 2**32)
        return Links(owners, entities, roles, starts)

    def units_with(self, entities: Array) -> Array:
        """Whether each unit has any of these entities."""
        places, _ = self.entity_units.places(entities)
        has = np.zeros(self.units, bool)
        has[self.entity_units.values[places]] = True
        return has

    def tokens(self, passages: Array) -> tuple[Array, Array]:
        """These passages' tokens in order, and for each the place of its passage in `passages`."""
        homes = self._first_passage.searchsorted(passages, "right") - 1
        tokens, owners = [np.empty(0, np.uint16)], [np.empty(0, np.int64)]
        for home in distinct(homes):
            here, stored = np.flatnonzero(homes == home), self.segments[home].tokens
            places, owner = stored.places(passages[here] - self._first_passage[home])
            tokens.append(stored.values[places])
            owners.append(here[owner])
        order = np.argsort(owner := np.concatenate(owners), kind="stable")
        return np.concatenate(tokens)[order], owner[order]

    def passages(self, docs: Array) -> tuple[Array, Array]:
        """These documents' passages, and for each the place of its document in `docs`."""
        return ranges(self.doc_passage[docs], self.doc_passage[docs] + self.doc_passages[docs])

    def stored(self, doc: int, first: int = TEXT, end: int | None = None) -> str:
        """A run of a document's passages; by default, all of its text."""
        number = int(self._first_passage.searchsorted(self.doc_passage[doc], "right")) - 1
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
