"""One published state of the index.

A *unit* is what an agent opens: a document, or a conversation with its messages as documents.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np

from corpusmap_pipeline.names.roles import ROLES
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import (
    Array,
    Lists,
    Lookup,
    Strings,
    distinct,
    keep_freed_memory,
    load,
    numbers,
    offsets,
    ranges,
)
from corpusmap_pipeline.search.store.outline import Passages, Sections, Spans
from corpusmap_pipeline.search.store.segment import HEAD, SEARCH_ACCESS, TEXT, Segment
from corpusmap_pipeline.search.store.summary import Summary
from corpusmap_pipeline.storage.manifest import FORMAT, MapFolder

# Entries of the manifest.
GRAPH, SEGMENTS = "search_graph", "search_segments"
SUBJECT, MENTION, CONTAINER = map(ROLES.index, ("subject", "mention", "container"))
NOWHERE = 2**32 - 1  # the start of a link that no text shows
MOST_RELATED = 30  # an entity with more relations leads nowhere in particular
_METADATA = msgspec.json.Decoder(dict[str, str])


class Postings(NamedTuple):
    """The passages that hold a term, in rising order, and how often each does."""

    passages: Array
    counts: Array


def merged(parts: list[Postings]) -> Postings:
    """The passages that any part holds, each with its highest count."""
    if not parts:
        return Postings(np.empty(0, np.int64), np.empty(0, np.uint8))
    listed = np.concatenate([each.passages for each in parts], dtype=np.int32)
    counts = np.concatenate([each.counts for each in parts])
    # Nearly every count is 1, so the passages are sorted alone, and the other counts put in after.
    passages, repeated = distinct(listed), np.flatnonzero(counts > 1)
    highest = np.ones(len(passages), np.uint8)
    np.maximum.at(highest, passages.searchsorted(listed[repeated]), counts[repeated])
    return Postings(passages.astype(np.int64), highest)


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
        if manifest.format < FORMAT:
            raise folder.needs_build("an older version built this map's search index")
        if GRAPH not in files:
            raise folder.needs_build("this map has no search index yet")
        keep_freed_memory()
        data = folder.data
        arrays = {k: v for name in files[GRAPH] for k, v in load(data / name).items()}
        self.summary = msgspec.json.decode(arrays["summary"].data, type=Summary)
        self.segments = [Segment(data / name, SEARCH_ACCESS) for name in files[SEGMENTS]]
        self.token_idf = arrays["token.idf"]
        self.passages, self.sections = Passages(arrays), Sections(arrays)
        # By segment: the number in reading order of each passage that it stores.
        stored_at = offsets(np.array([len(each.text) for each in self.segments]))
        self._numbers = np.split(arrays["stored.passage"], stored_at[1:-1])

        self.doc_id, self.doc_by_id = Strings(arrays, "doc_id"), Lookup(arrays, "doc_by_id")
        self.doc_unit, self.doc_line = arrays["doc.unit"], arrays["doc.line"]
        self.doc_passage = arrays["doc.passage"]  # its title; one more entry ends the last
        self.doc_text = Spans(arrays["doc.text_first"], arrays["doc.text_end"])
        self._doc_segment, self._doc_row = arrays["doc.segment"], arrays["doc.row"]
        self.readmes, self.sidecars = arrays["readme.doc"], arrays["readme.sidecar"]

        self.unit_doc, self.unit_length = arrays["unit.doc"], arrays["unit.length"]
        self.path, self.unit_by_path = Strings(arrays, "path"), Lookup(arrays, "unit_by_path")
        self.title, self.is_conversation = Strings(arrays, "title"), arrays["unit.is_conversation"]
        self.first_day, self.last_day = arrays["unit.first_day"], arrays["unit.last_day"]
        self.sources, self.unit_source = Strings(arrays, "source"), arrays["unit.source"]
        self.in_place = arrays["unit.in_place"]
        self.original = arrays["unit.original"]  # the first unit with the same text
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

        self.related = Lists(arrays, "related")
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

    def terms(self, word: str) -> tuple[int, ...]:
        """The hashes under which the map's languages index a word."""
        return words.variants(word, self.summary.languages)

    def _terms_of(self, asked: list[str], codes: tuple[str, ...] = ()) -> tuple[Array, Array]:
        """These words' terms, and for each the place of its word."""
        terms = [words.variants(word, codes or self.summary.languages) for word in asked]
        owners = np.repeat(np.arange(len(terms)), [len(each) for each in terms])
        return np.fromiter(chain.from_iterable(terms), np.uint64), owners

    def postings(self, asked: list[str]) -> list[Postings]:
        """For each word, the passages that hold it in any form."""
        return self._postings(*self._terms_of(asked), len(asked))

    def compound_postings(self, word: str, code: str) -> Postings:
        """The passages with a longer word of this language that the word is a part of."""
        term = words.terms(word, code)[0]
        terms = numbers({each for segment in self.segments for each in segment.compounds(term)})
        return self._postings(terms, np.zeros(len(terms), int), 1)[0]

    def _postings(self, terms: Array, owners: Array, count: int) -> list[Postings]:
        found: list[list[Postings]] = [[] for _ in range(count)]
        for segment, placed in zip(self.segments, self._numbers, strict=False):
            for term, span in segment.spans(terms):
                passages = placed.take(segment.postings.values[span])
                found[owners[term]].append(Postings(passages, segment.counts[span]))
        return [*map(merged, found)]

    def frequencies(self, asked: list[str], codes: tuple[str, ...] = ()) -> Array:
        """About how many passages hold each word, in these languages or else in any."""
        terms, owners = self._terms_of(asked, codes)
        total = [0] * len(terms)
        for segment in self.segments:
            for term, span in segment.spans(terms):
                total[term] += span.stop - span.start
        return np.bincount(owners, total, len(asked)).astype(np.int64)

    def dot_products(self, vector: Array) -> Array:
        """For each passage, the product of its vector with this one, or 0 if it has none."""
        products = np.zeros(len(self.passages), np.float32)
        for segment, placed in zip(self.segments, self._numbers, strict=False):
            vectors = Lists(segment.arrays, "vector")
            matrix = vectors.values.reshape(-1, len(vector))
            products[placed[np.diff(vectors.at) > 0]] = matrix @ vector.astype(np.float32)
        return products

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

    def leads(self, units: Array) -> Links:
        """Their links, and as mentions the entities that their subjects are related to."""
        own = self.links(units)
        is_source = (own.roles == SUBJECT) & (self.related.sizes(own.entities) <= MOST_RELATED)
        places, link = self.related.places(own.entities[is_source])
        related = Links(
            own.owners[is_source][link],
            self.related.values[places],
            np.full(len(link), MENTION, own.roles.dtype),
            np.full(len(link), np.inf),
        )
        both = Links(*map(np.concatenate, zip(own, related, strict=True)))
        _, first = np.unique(both.owners << 32 | both.entities, return_index=True)
        return Links(*(each[first] for each in both))

    def units_with(self, entities: Array) -> Array:
        """Whether each unit has any of these entities."""
        places, _ = self.entity_units.places(entities)
        has = np.zeros(self.units, bool)
        has[self.entity_units.values[places]] = True
        return has

    def doc_of(self, passages: Array) -> Array:
        docs: Array = self.sections.doc.take(self.passages.section.take(passages))
        return docs

    def _by_segment(self, passages: Array) -> Iterator[tuple[Segment, Array, Array]]:
        """Each segment, the places of the passages in it, and what turns those into its rows."""
        docs = self.doc_of(passages)
        homes = self._doc_segment[docs]
        for home in distinct(homes):
            here, segment = np.flatnonzero(homes == home), self.segments[home]
            first = segment.first_passage[self._doc_row[docs[here]]]
            yield segment, here, first - self.doc_passage[docs[here]]

    def tokens(self, spans: Spans) -> tuple[Array, Array]:
        """The tokens of ranges within documents, and for each the place of its range."""
        # They are gathered by segment, and `gathered` says where each range then lies.
        gathered = Spans(*np.empty((2, len(spans.first)), int))
        pieces, count = [np.empty(0, np.uint16)], 0
        for segment, here, shift in self._by_segment(spans.first):
            first, end = (segment.tokens.at[at + shift] for at in spans.take(here))
            bounds = count + offsets(end - first)
            gathered.first[here], gathered.end[here], count = bounds[:-1], bounds[1:], bounds[-1]
            pieces.append(segment.tokens.values.take(ranges(first, end)[0]))
        places, owners = ranges(*gathered)
        return np.concatenate(pieces).take(places), owners

    def tokens_of(self, passage: int) -> Array:
        doc = self.sections.doc[self.passages.section[passage]]
        segment: Segment = self.segments[self._doc_segment[doc]]
        start = segment.first_passage[self._doc_row[doc]]
        return segment.tokens[start + passage - self.doc_passage[doc]]

    def text(self, first: int, end: int) -> str:
        """The text of a range of passages within one document."""
        doc = self.sections.doc[self.passages.section[first]]
        return self.stored(doc, first - self.doc_passage[doc], end - self.doc_passage[doc])

    def texts(self, passages: Array) -> list[str]:
        texts = np.empty(len(passages), object)
        for segment, here, shift in self._by_segment(passages):
            texts[here] = segment.text.take(passages[here] + shift)
        return [*texts.tolist()]

    def stored(self, doc: int, first: int = TEXT, end: int | None = None) -> str:
        """A run of a document's passages, counted from its title; by default, all of its text."""
        segment: Segment = self.segments[self._doc_segment[doc]]
        start = segment.first_passage[self._doc_row[doc]]
        last = self.doc_text.end[doc] - self.doc_passage[doc] if end is None else end
        return segment.text.joined(start + first, start + last)

    def metadata(self, doc: int) -> dict[str, str]:
        """A README also has the fields of the settings file beside it."""
        own = _METADATA.decode(self.segments[self._doc_segment[doc]].fields[self._doc_row[doc]])
        at = bisect_left(readmes := self.readmes.data, doc)
        has_sidecar = at < len(readmes) and readmes[at] == doc
        return self.metadata(self.sidecars[at]) | own if has_sidecar else own

    def fields_may_contain(self, texts: list[str]) -> Array:
        """By document, as `Strings.may_contain` gives it for the metadata."""
        found = [each.fields.may_contain(texts) for each in self.segments]
        first = offsets(np.array([*map(len, found)]))
        by_doc: Array = np.concatenate(found)[first[self._doc_segment] + self._doc_row]
        by_doc[self.readmes] |= by_doc[self.sidecars]
        return by_doc

    def is_mail(self, unit: int) -> bool:
        return bool(self.is_conversation[unit]) and not self.title[unit].startswith("#")

    def file_text(self, unit: int) -> str:
        """A unit's file, line for line, as the map holds it."""
        text = f"# {self.title[unit].removeprefix('#')}\n\n" if self.is_conversation[unit] else ""
        gap = "\n" * self.is_mail(unit)
        return text + "".join(self.stored(doc, HEAD) + gap for doc in self.docs(unit))
