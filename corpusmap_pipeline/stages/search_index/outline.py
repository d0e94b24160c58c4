"""Numbers the passages in reading order, and gives each its section.

A large map has tens of millions of passages, so their arrays are as narrow as they can be, and
only one segment is open at a time.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from corpusmap_pipeline.search.store.arrays import Array, distinct, offsets, ranges
from corpusmap_pipeline.search.store.outline import NONE, SECTION_KINDS
from corpusmap_pipeline.search.store.segment import HEADING, IGNORED, TEXT, Segment
from corpusmap_pipeline.stages.search_index.columns import DAY, lists, pairs, place, strings
from corpusmap_pipeline.storage.keyed import HashIndex
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import AUTHORS, SECTIONS

MOST_COUNTED = 255
PAST_THE_TEXT = 2**32 - 1


def storage(documents: pl.DataFrame, segments: Sequence[Path]) -> dict[str, Array]:
    """Where each document is stored, and the number of its first passage."""
    row, sizes, home, row_there = np.zeros((4, documents.height), np.int32)
    row[:] = np.argsort(docs := documents["doc"].to_numpy())
    docs = docs[row]
    for number, segment in enumerate(map(Segment, segments)):
        here = row[docs.searchsorted(segment.docs)]
        home[here], row_there[here] = number, np.arange(len(here))
        sizes[here] = np.diff(segment.first_passage)
    return {"doc.segment": home, "doc.row": row_there, "doc.passage": offsets(sizes)}


class Outline:
    """Gathers what the segments know of each passage. A *place* is a document and a character."""

    def __init__(self, stored: dict[str, Array], sections: pl.DataFrame, units: pl.Series) -> None:
        self.first, self.sections = stored["doc.passage"], sections
        self._stored, self._units = stored, units.cast(pl.Int32).to_numpy()
        count, docs = self.first[-1], len(self._units)
        # Rising places: a document's title and fields are at 0, and its headings past its text.
        self.places = np.empty(count, np.int64)
        self.kind, self.nth = np.empty((2, count), np.uint8)
        self.section, self.numbers = np.empty((2, count), np.int32)
        self.terms, self.fingerprints = np.empty(count, np.uint32), np.empty(count, np.int64)
        self.doc_texts, self.doc_terms = np.zeros((2, docs), np.int32)
        self.section_texts = np.zeros(sections.height, np.int32)
        self.heading = np.full(sections.height, NONE, np.int32)
        self.holding = np.zeros(2**16)  # by token: the passages that have it

    def arrays(self, segments: Sequence[Path]) -> dict[str, Array]:
        by_storage = np.lexsort((self._stored["doc.row"], self._stored["doc.segment"]))
        docs = passages = 0
        for segment in map(Segment, segments):
            numbers = self._add(segment, by_storage[docs : (docs := docs + len(segment.docs))])
            self.numbers[passages : (passages := passages + len(numbers))] = numbers
        repeats = _repeats(self.fingerprints, self.kind == TEXT)
        del self.fingerprints
        terms_before = np.zeros(len(self.terms) + 1, np.uint32)  # differences survive an overflow
        self.terms.cumsum(dtype=np.uint32, out=terms_before[1:])
        return {
            "stored.passage": self.numbers,
            "doc.text_first": self.first[:-1] + TEXT,
            "doc.text_end": self.first[:-1] + TEXT + self.doc_texts,
            "unit.length": np.bincount(self._units, self.doc_terms).astype(np.float32),
            "token.idf": np.log((len(self.kind) + 1) / (self.holding + 1)).astype(np.float32),
            "passage.kind": self.kind,
            "passage.unit": self._units.repeat(np.diff(self.first)),
            "passage.nth": self.nth,
            "passage.section": self.section,
            "passage.terms_before": terms_before,
            "passage.repeats": repeats,
            **self._section_arrays(),
        }

    def _add(self, segment: Segment, docs: Array) -> Array:
        """Takes in a segment that holds these documents, and gives its passages' numbers."""
        numbers, owner = ranges(self.first[docs], self.first[docs + 1])
        kind, terms = segment.arrays["kind"].copy(), np.diff(segment.tokens.at)
        places = docs[owner].astype(np.int64) << 32 | segment.arrays["start"]
        section = self.sections["place"].to_numpy().searchsorted(places, "right") - 1
        kind[(kind == TEXT) & ~self.sections["is_evidence"].gather(section).to_numpy()] = IGNORED
        is_heading = kind == HEADING
        is_text, before = (kind >= TEXT) & ~is_heading, offsets(kind == TEXT)
        nth = before[:-1] - before[segment.first_passage[owner]]
        self.places[numbers] = np.where(is_heading, places | PAST_THE_TEXT, places)
        self.kind[numbers], self.nth[numbers] = kind, np.minimum(nth, MOST_COUNTED)
        self.section[numbers], self.terms[numbers] = section, terms
        self.fingerprints[numbers] = segment.arrays["fingerprint"]
        self.doc_texts[docs] = np.bincount(owner, is_text)
        self.doc_terms[docs] = np.bincount(owner, terms * ~is_heading)
        np.add.at(self.section_texts, section[is_text], np.int32(1))
        self.heading[section[is_heading]] = numbers[is_heading]
        tokens = segment.terms.astype(np.uint16)
        self.holding += np.bincount(tokens, np.diff(segment.postings.at), 2**16)
        return numbers

    def _section_arrays(self) -> dict[str, Array]:
        doc = (self.sections["place"].to_numpy() >> 32).astype(np.int32)
        starts_doc, before = np.diff(doc, prepend=-1) > 0, offsets(self.section_texts)[:-1]
        first = (self.first[doc] + TEXT + before - before[starts_doc][doc]).astype(np.int32)
        end, starts_topic = first + self.section_texts, starts_doc | (self.heading != NONE)
        opening = np.flatnonzero(starts_topic)
        return {
            **{f"section.{n}": self.sections[n].to_numpy() for n in ("kind", "day", "byline")},
            "section.doc": doc,
            "section.first": first,
            "section.end": end,
            "section.topic": np.cumsum(starts_topic, dtype=np.int32) - 1,
            "topic.first": first[opening],
            "topic.end": end[np.append(opening, len(doc))[1:] - 1],
            "topic.heading": self.heading[opening],
        }


def _repeats(fingerprints: Array, is_counted: Array) -> Array:
    """For each passage that counts, how many that count have its fingerprint."""
    repeats = np.ones(len(fingerprints), np.uint8)
    share = fingerprints.astype(np.uint8) % 8  # one share is counted at a time, to bound the memory
    for each in range(8):
        at = np.flatnonzero(is_counted & (share == each))
        alike = HashIndex(fingerprints[at].view(np.uint64)).places
        repeats[at] = np.minimum(np.bincount(alike), MOST_COUNTED).astype(np.uint8).take(alike)
    return repeats


def sections(staging: Staging, documents: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, Array]]:
    """The sections in reading order, and their bylines. Every document has one at its start."""
    listed = staging.scan(SECTIONS).drop_nulls("char_start")
    opened = listed.filter(char_start=0).select("doc")
    whole = documents.lazy().join(opened, on="doc", how="anti")
    kind = pl.col("kind").cast(pl.Enum(SECTION_KINDS), strict=False).to_physical().fill_null(0)
    every = pl.concat(
        [
            listed.join(documents.lazy().select("doc", "row"), on="doc").select(
                "author", "is_evidence", place=place("char_start"), day=DAY, kind=kind
            ),
            whole.select("author", is_evidence=True, place=place(None), day=DAY, kind=0),
        ],
        how="vertical_relaxed",
    ).with_columns(pl.col("kind").cast(pl.UInt8), pl.col("author").fill_null(""))
    found = every.collect(engine="streaming")
    bylines = found["author"].unique().sort()
    numbered = found.with_columns(byline=pl.col("author").cast(pl.Enum(bylines)).to_physical())
    ordered = numbered.drop("author").cast({"byline": pl.UInt32}).sort("place").rechunk()
    return ordered, strings("byline", bylines)


def authors(
    staging: Staging, places: Array, documents: pl.DataFrame, entities: pl.DataFrame
) -> dict[str, Array]:
    """Who wrote each of the sections at these places, and each entity's sections."""
    written = (
        staging.scan(AUTHORS)
        .join(documents.lazy().select("doc", "row"), on="doc")
        .join(entities.lazy().select("entity_id", "entity"), on="entity_id")
        .select("entity", place=place("char_start"))
        .collect(engine="streaming")
        .sort("place")
    )
    section = places.searchsorted(written["place"].to_numpy(), "right") - 1
    entity, first = (
        written["entity"].cast(pl.Int32).to_numpy(),
        np.full(len(places), NONE, np.int32),
    )
    np.minimum.at(first.view(np.uint32), section, entity.view(np.uint32))  # NONE is the highest
    return {
        "section.author": first,
        **lists("entity_sections", distinct(pairs(entity, section)), entities.height),
    }
