"""How passages make up sections, topics and documents.

A *topic* is a run of sections under one heading, such as an agenda item with its speakers' turns.
Passages are numbered in reading order, so each of these parts is a range of them.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.store.arrays import Array, Lists, Strings

SECTION_KINDS = ("text", "heading", "turn", "comment", "page")
UNDER_HEADING, TURN, COMMENT = map(SECTION_KINDS.index, ("heading", "turn", "comment"))
NONE = -1  # no entity, or no heading


class Spans(NamedTuple):
    """Ranges of passages. Each stops before its end."""

    first: Array
    end: Array

    def take(self, rows: Array) -> "Spans":
        return Spans(self.first.take(rows), self.end.take(rows))


class Passages:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.kind, self.unit = arrays["passage.kind"], arrays["passage.unit"]
        self.section = arrays["passage.section"]
        self.nth = arrays["passage.nth"]  # passages of evidence before it in its document
        self.repeats = arrays["passage.repeats"]  # passages with the same terms, itself included
        self.entities = Lists(arrays, "passage_entities")
        self.of_entity = Lists(arrays, "entity_passages")
        self._terms_before = arrays["passage.terms_before"]

    def __len__(self) -> int:
        return len(self.kind)

    def length(self, spans: Spans) -> Array:
        """The number of terms in each range."""
        length: Array = self._terms_before[spans.end] - self._terms_before[spans.first]
        return length


class Sections:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.doc, self.kind = arrays["section.doc"], arrays["section.kind"]
        self.day = arrays["section.day"]  # as 20260331, with zeros for what is not known
        self.spans = Spans(arrays["section.first"], arrays["section.end"])
        self.author = arrays["section.author"]  # an entity; one of them, if there are several
        self._of_entity = Lists(arrays, "entity_sections")
        self.byline = arrays["section.byline"]  # the row of `bylines` with the author as written
        self.bylines = Strings(arrays, "byline")
        self.topic = arrays["section.topic"]
        self.topics = Spans(arrays["topic.first"], arrays["topic.end"])
        self.heading = arrays["topic.heading"]  # by topic: the passage with its heading path

    def __len__(self) -> int:
        return len(self.doc)

    def of_own_date(self) -> Array:
        """Whether each has the date that its document opens with, if there is one."""
        own = self.day[np.diff(self.doc, prepend=-1) != 0][self.doc]
        return np.asarray((self.day == own) | (own == 0))

    def written_by(self, entities: Array) -> Array:
        """Whether any of these entities wrote or spoke each section."""
        found = np.zeros(len(self), bool)
        found[self._of_entity.values[self._of_entity.places(entities)[0]]] = True
        return found
