"""Chooses the passages worth a close look, and counts the question's terms in and around each."""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

from functools import cached_property

import numpy as np

from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store.arrays import Array, among, distinct, highest, ranges
from corpusmap_pipeline.search.store.outline import NONE, Spans
from corpusmap_pipeline.search.store.segment import HEAD, PLACE, TEXT

MOST_READ = 200_000  # passages that get a rough score
OPENING = 3  # passages at the start of a document
WIDE = 5  # passages
UNRANKED = 1000  # the rank of any unit beyond the best


class Search:
    """One wording, the ranks that it gives the units, and the sections that may be quoted."""

    def __init__(self, query: QueryFeatures, unit_scores: Array, sections: Array) -> None:
        self.query, self.index, self._sections = query, query.index, sections
        self._unit_scores = unit_scores
        best = highest(unit_scores, UNRANKED - 1)
        self.unit_rank = np.full(len(unit_scores), UNRANKED, np.int16)
        self.unit_rank[best] = np.arange(1, len(best) + 1)
        self._best_units = best[: TUNING.read_units]

    def quotable(self, passages: Array) -> Array:
        """Those that are text, of a matching unit and an allowed section, in rising order."""
        index = self.index
        passages = distinct(passages[(passages >= 0) & (passages < len(index.passages))])
        text = index.doc_text.take(index.doc_of(passages))
        return self._allowed(passages[(passages >= text.first) & (passages < text.end)])

    def _allowed(self, passages: Array) -> Array:
        section = self.index.passages.section.take(passages)
        unit = self.index.passages.unit.take(passages)
        return passages[self._sections.take(section) & (self._unit_scores.take(unit) > 0)]

    def best(self, passages: Array, count: int) -> Array:
        """By a score that is cheap enough for many passages. In rising order."""
        index, query = self.index, self.query
        scores = rough_scores(query, passages)
        if query.question.period:
            day = index.sections.day.take(index.passages.section.take(passages))
            scores += 0.3 * query.in_period(day, day)
        rank = self.unit_rank.take(index.passages.unit.take(passages))
        scores += 10 - 0.15 * np.log(rank)
        return np.sort(passages[highest(scores + self.is_sure(passages), count)])

    def is_sure(self, passages: Array) -> Array:
        """Whether each opens a document of the very best units, and so is a candidate anyway."""
        is_best = self.unit_rank.take(self.index.passages.unit.take(passages)) <= TUNING.sure_units
        return is_best & (self.index.passages.nth.take(passages) < OPENING)

    def first_candidates(self) -> "Candidates":
        """From the best units, and from those that have the best passages."""
        index, held = self.index, self.query.passage_scores
        matching = index.passages.unit[highest(held, TUNING.passages)]
        docs, _ = index.docs_of(distinct(np.concatenate([self._best_units, matching])))
        passages, _ = ranges(*index.doc_text.take(docs))
        if len(passages) > MOST_READ:
            passages = np.sort(passages[highest(held[passages] + 1, MOST_READ)])
        return Candidates(self, self.best(self._allowed(passages), TUNING.first_passages))


def rough_scores(query: QueryFeatures, passages: Array) -> Array:
    """The terms in these passages of text, and in their neighbours, headings and titles."""
    index, held = query.index, query.passage_scores.take  # faster than indexing by int32
    sections, section = index.sections, index.passages.section.take(passages)
    title = index.doc_passage.take(sections.doc.take(section))
    heading = sections.heading.take(sections.topic.take(section))
    return (
        held(passages)
        + 0.25 * (held(passages - 1) + held(passages + 1, mode="clip"))
        + 0.5 * np.maximum(held(title), held(heading) * (heading != NONE))
        + 0.15 * (passages == sections.spans.first.take(section))
        + 0.3 * (index.passages.nth.take(passages) == 0)
        + 0.4 * query.is_by_named.take(section)
        - 1.0 * (index.passages.kind.take(passages) != TEXT)
    )


class Candidates:
    """Passages in rising order. Each table is by term and candidate."""

    def __init__(self, search: Search, passages: Array) -> None:
        self.search, self.passages = search, passages
        self.query, self.index = query, index = search.query, search.index
        self.weights = query.passage_weights
        self.unit, self.section = index.passages.unit[passages], index.passages.section[passages]
        self.doc, self.topic = index.sections.doc[self.section], index.sections.topic[self.section]
        self.spans = Spans(passages, passages + 1)
        self.topics = index.sections.topics.take(self.topic)
        self.docs = index.doc_text.take(self.doc)
        self._previous, self._next = query.counts.nearest(passages)
        self.in_text = self._next == passages
        title = index.doc_passage[self.doc]
        self.in_title = query.counts.held_by(title)
        for each in query.names:  # a record is as good as titled with its own name or id
            self.in_title[each.terms] |= among(each.subjects, self.unit)
        self.in_fields = query.counts.within(Spans(title + PLACE, title + HEAD + 1)) > 0
        self.in_heading = query.counts.held_by(index.sections.heading[self.topic])

    def __len__(self) -> int:
        return len(self.passages)

    @cached_property
    def in_byline(self) -> Array:
        """Whether the term is part of the name of the section's author or speaker."""
        sections, query = self.index.sections, self.query
        bylines, which = np.unique(sections.byline[self.section], return_inverse=True)
        table = np.zeros((len(self.weights), len(bylines)), bool)
        for column, byline in enumerate(sections.bylines.take(bylines)):
            for term in query.question.places(byline):
                table[term, column] = True
        table = table[:, which]
        for each in query.names:
            table[each.terms] |= sections.written_by(each.name.entities)[self.section]
        return table

    def _within(self, reach: int, bounds: Spans) -> Array:
        """Whether a passage within reach, or what a reply prints above them, has the term."""
        first = np.maximum(self.passages - reach, bounds.first)
        end = np.minimum(self.passages + reach + 1, bounds.end)
        nearby = (self._previous >= first) | (self._next < end)
        return nearby | self.in_title | self.in_heading | self.in_byline

    @cached_property
    def in_context(self) -> Array:
        return self._within(1, self.topics)

    @cached_property
    def in_wide_context(self) -> Array:
        return self._within(WIDE, self.docs)

    @cached_property
    def texts(self) -> list[str]:
        return self.index.texts(self.passages)

    @cached_property
    def words(self) -> list[list[str]]:
        return [text.split() for text in self.texts]

    @cached_property
    def tokens(self) -> tuple[Array, Array]:
        return self.index.tokens(self.spans)
