"""A close look at the candidate units. In each table the last axis runs over the candidates."""

import re
from functools import cached_property

import numpy as np

from corpusmap_pipeline.search.matching import bm25_tf, weighted
from corpusmap_pipeline.search.ranking.bridges import Bridges
from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store.arrays import Array, among, ranges, run_places, values_at
from corpusmap_pipeline.search.store.outline import Spans

WINDOW = 4  # passages
USUAL_WINDOW = 65  # terms
_CLAUSE_END = re.compile(r"[,;:?.!] |[，；：？。！、]")


class Pool:
    def __init__(self, query: QueryFeatures, units: Array) -> None:
        self.query, self.units, self.weights = query, units, query.weights
        index, names = query.index, query.names
        # By term: BM25's worth of it in the whole unit.
        self.worth = self._table([values_at(*each, units) for each in query.matches])
        # By name: whether the unit has it, and whether the unit is about it.
        self.named = self._table([each.units[units] for each in names])
        self.about = self._table([among(each.subjects, units) for each in names])
        self.bridges = Bridges(query, units)

        titles = index.doc_passage[index.unit_doc[units]]
        # By term: whether the title has it.
        self.in_title = query.counts.held_by(titles).astype(float)
        self.title_tokens, self.title_owner = index.tokens(Spans(titles, titles + 1))

        windows, owner = self._best_windows()
        self.tokens, window = index.tokens(windows)
        self._window_owner, self.token_owner = owner, owner.take(window)
        self.first_window = np.searchsorted(owner, np.arange(len(units)))
        counts = query.counts.within(windows) + self.in_title[:, owner]
        # By term and window: its worth there. The title counts as part of every window.
        self.in_window = bm25_tf(counts, index.passages.length(windows) / USUAL_WINDOW, 0.6, 0.4)

    def _table(self, rows: list[Array]) -> Array:
        return np.array(rows, float).reshape(-1, len(self.units))

    def _best_windows(self) -> tuple[Spans, Array]:
        """Of each unit, its first few passages, and the runs of passages that match best."""
        docs, doc_owner = self.query.index.docs_of(self.units)
        first, end = self.query.index.doc_text.take(docs)
        nth, doc = ranges(np.zeros_like(first), -((first - end) // WINDOW))
        starts, owner = first[doc] + nth * WINDOW, doc_owner[doc]
        ends = np.minimum(starts + WINDOW, end[doc])
        held = self.query.passage_scores
        scores = sum(held[np.minimum(starts + at, ends - 1)] for at in range(WINDOW))
        place = run_places(owner)
        scores = np.where(place == 0, np.inf, scores)
        # A late window without a term loses to all before it, and so need not be sorted.
        kept = np.flatnonzero((scores > 0) | (place < TUNING.windows))
        ranked = kept[np.lexsort((-scores[kept], owner[kept]))]
        best = np.sort(ranked[run_places(owner[kept]) < TUNING.windows])
        return Spans(starts[best], ends[best]), owner[best]

    def best_window(self, weights: Array) -> Array:
        """For each row of terms' weights, the score of each unit's best window."""
        return np.maximum.reduceat(weighted(weights, self.in_window), self.first_window, axis=-1)

    @cached_property
    def in_best_window(self) -> Array:
        """By term: whether the unit's best window has it."""
        scores = weighted(self.weights, self.in_window)
        best: Array = np.lexsort((-scores, self._window_owner))[self.first_window]
        return self.in_window[:, best] > 0

    @cached_property
    def clauses(self) -> Array:
        """By clause of the question: near 1 for the unit that answers it best, and soon near 0."""
        text, most = self.query.question.text, TUNING.clause_terms
        clauses = [
            terms
            for each in _CLAUSE_END.split(text)
            if len(terms := self.query.question.places(each)) > 1
        ]
        windows = [
            terms[at : at + most]
            for terms in clauses or [self.query.question.places(text)]
            for at in range(0, max(1, len(terms) - most // 2), most // 2)
        ]
        weights = np.zeros((len(windows), len(self.weights)))
        for row, terms in zip(weights, windows, strict=True):
            row[terms] = self.weights[terms]
        scores = self.best_window(weights)
        shares: Array = (scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-9)) ** 4
        return shares

    def title_share(self, is_given: Array) -> tuple[Array, Array]:
        """How many of each title's tokens are given, and what share of them that is."""
        first = self.title_owner.searchsorted(np.arange(len(self.units) + 1))
        before = np.zeros((*is_given.shape[:-1], is_given.shape[-1] + 1))
        is_given.cumsum(axis=-1, out=before[..., 1:])
        given = np.diff(before[..., first])
        return given, given / np.maximum(1, np.diff(first))
