"""Chooses the passages worth a close look, and counts the question's terms in and around each."""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

from functools import cached_property

import numpy as np

from corpusmap_pipeline.search.matching import Scores
from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store.arrays import Array, among, distinct, highest, ranges
from corpusmap_pipeline.search.store.outline import NONE, Spans
from corpusmap_pipeline.search.store.segment import HEAD, PLACE, TEXT

MOST_READ = 200_000  # passages that get a rough score
OPENING = 3  # passages of each of the best units' documents that are candidates in any case
UNRANKED = 1000  # the rank of any unit beyond the best


def unit_ranks(unit_scores: Array) -> Array:
    """Each unit's rank, from 1."""
    best = highest(unit_scores, UNRANKED - 1)
    ranks = np.full(len(unit_scores), UNRANKED)
    ranks[best] = np.arange(1, len(best) + 1)
    return ranks


def rough_scores(query: QueryFeatures, passages: Array) -> Array:
    """The terms in these passages of text, and in their neighbours, headings and titles."""
    index, held = query.index, query.passage_scores
    section = index.passages.section[passages]
    title = index.doc_passage[index.sections.doc[section]]
    heading = index.sections.heading[index.sections.topic[section]]
    after = np.minimum(passages + 1, len(held) - 1)
    return (
        held[passages]
        + 0.25 * (held[passages - 1] + held[after])
        + 0.5 * np.maximum(held[title], held[heading] * (heading != NONE))
        + 0.15 * (passages == index.sections.spans.first[section])
        + 0.3 * (index.passages.nth[passages] == 0)
        + 0.4 * query.is_by_named[section]
        - 1.0 * (index.passages.kind[passages] != TEXT)
    )


def choose(query: QueryFeatures, units: Scores, allowed: Array) -> "Candidates":
    """`allowed` says which sections may be quoted."""
    index, ranks = query.index, unit_ranks(unit_scores := units.of_units)
    matching = index.passages.unit[highest(query.passage_scores, TUNING.passages)]
    read = distinct(np.concatenate([highest(unit_scores, TUNING.read_units), matching]))
    docs, _ = index.docs_of(read[unit_scores[read] > 0])
    passages, _ = ranges(*index.doc_text.take(docs))
    passages = passages[allowed[index.passages.section[passages]]]
    if len(passages) > MOST_READ:
        passages = np.sort(passages[highest(query.passage_scores[passages] + 1, MOST_READ)])
    section = index.passages.section[passages]
    day = index.sections.day[section]
    scores = rough_scores(query, passages) + 0.3 * query.in_period(day, day)
    rank = ranks[index.passages.unit[passages]]
    scores += 10 - 0.15 * np.log(rank)
    scores += (rank <= TUNING.sure_units) & (index.passages.nth[passages] < OPENING)
    return Candidates(query, np.sort(passages[highest(scores, TUNING.passages)]), units)


class Candidates:
    """Each table is by term and candidate."""

    def __init__(self, query: QueryFeatures, passages: Array, units: Scores) -> None:
        self.query, self.index, self.passages = query, query.index, passages
        self.weights, self.units = query.passage_weights, units
        self.unit = self.index.passages.unit[passages]
        self.section = self.index.passages.section[passages]
        self.doc = self.index.sections.doc[self.section]
        self.topic = self.index.sections.topic[self.section]
        self.spans = Spans(passages, passages + 1)
        self.topics = self.index.sections.topics.take(self.topic)
        self.docs = self.index.doc_text.take(self.doc)
        self.counts = query.counts.at(passages)
        title = self.index.doc_passage[self.doc]
        self.in_title = query.counts.at(title) > 0
        for each in query.names:  # a record is as good as titled with its own name or id
            self.in_title[each.terms] |= among(each.subjects, self.unit)
        self.in_fields = query.counts.within(Spans(title + PLACE, title + HEAD + 1)) > 0
        self.in_heading = query.counts.at(self.index.sections.heading[self.topic]) > 0

    def __len__(self) -> int:
        return len(self.passages)

    @cached_property
    def unit_rank(self) -> Array:
        return unit_ranks(self.units.of_units)[self.unit]

    @cached_property
    def in_byline(self) -> Array:
        """Whether the term is part of the name of the section's author or speaker."""
        sections, query = self.index.sections, self.query
        bylines, which = np.unique(sections.byline[self.section], return_inverse=True)
        table = np.zeros((len(self.weights), len(bylines)), bool)
        for column, byline in enumerate(bylines.tolist()):
            for term in query.question.places(sections.bylines[byline]):
                table[term, column] = True
        table = table[:, which]
        for each in query.names:
            table[each.terms] |= sections.written_by(each.name.entities)[self.section]
        return table

    @cached_property
    def in_context(self) -> Array:
        """Whether the passage, a neighbour, or what a reply prints above them has the term."""
        around = Spans(
            np.maximum(self.passages - 1, self.topics.first),
            np.minimum(self.passages + 2, self.topics.end),
        )
        nearby = self.query.counts.within(around) > 0
        return nearby | self.in_title | self.in_heading | self.in_byline

    @cached_property
    def texts(self) -> list[str]:
        return self.index.texts(self.passages)

    @cached_property
    def tokens(self) -> tuple[Array, Array]:
        return self.index.tokens(self.spans)
