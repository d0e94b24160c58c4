"""A close look at the candidates' text. In each table the last axis runs over the candidates."""

import re
from functools import cached_property

import numpy as np

from corpusmap_pipeline.search.matching import bm25_tf
from corpusmap_pipeline.search.ranking.bridges import Bridges
from corpusmap_pipeline.search.ranking.needs import QueryFeatures
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, among, numbers, values_at
from corpusmap_pipeline.search.store.segment import TEXT, TITLE

USUAL_PASSAGE = 65  # terms
_CLAUSE_END = re.compile(r"[,;:?.!] |[，；：？。！、]")


class Pool:
    def __init__(self, needs: QueryFeatures, units: Array) -> None:
        self.needs, self.units, self.weights = needs, units, needs.weights
        index, names = needs.index, needs.names
        # By term: BM25's worth of it in the whole unit.
        self.worth = self._table([values_at(*each, units) for each in needs.matches])
        # By name: whether the unit has it, and whether the unit is about it.
        self.named = self._table([each.units[units] for each in names])
        self.about = self._table([among(each.subjects, units) for each in names])
        self.bridges = Bridges(needs, units)

        docs, doc_owner = index.docs_of(units)
        passages, doc = index.passages(docs)
        nth, owner = passages - index.doc_passage[docs][doc], doc_owner[doc]
        found = self._found(passages)
        titles = np.flatnonzero((nth == TITLE) & (docs == index.unit_doc[units][doc_owner])[doc])
        body = self._best(np.flatnonzero(nth >= TEXT), owner, found)
        # By term: whether the title has it.
        self.in_title = self._table([among(at, titles) for at, _ in found])
        self.title_tokens, self.title_owner = index.tokens(passages[titles])

        self.tokens, passage = index.tokens(passages[body])
        self.token_owner = owner[body][passage]
        self.first_passage = np.searchsorted(owner[body], np.arange(len(units)))
        counts = np.reshape([values_at(at, n, body) for at, n in found], (-1, len(body)))
        length = np.bincount(passage, minlength=len(body)) / USUAL_PASSAGE
        # By term and passage: its worth there. The title counts as part of every passage.
        self.in_passage = bm25_tf(counts + self.in_title[:, owner[body]], length, k1=0.6, b=0.4)

    def _table(self, rows: list[Array]) -> Array:
        return np.array(rows, float).reshape(-1, len(self.units))

    def _found(self, passages: Array) -> list[tuple[Array, Array]]:
        """For each term, the places in `passages` that hold it, in order, and how often."""
        place = np.zeros(len(self.needs.index.passage_unit), np.int32)
        place[passages] = np.arange(1, len(passages) + 1)
        found = []
        for holding, counts in self.needs.question.postings:
            here = np.flatnonzero(at := place[holding])
            here = here[np.argsort(at[here])]
            found.append((at[here] - 1, counts[here]))
        return found

    def _best(self, body: Array, owner: Array, found: list[tuple[Array, Array]]) -> Array:
        """Of each unit, its first passage and those that match best."""
        scores = np.zeros(len(owner))
        for weight, (at, _) in zip(self.weights, found, strict=True):
            scores[at] += weight
        first = np.searchsorted(owner[body], owner[body])
        scores[body[first]] = np.inf
        ranked = body[np.lexsort((-scores[body], owner[body]))]
        return np.sort(ranked[np.arange(len(body)) - first < TUNING.passages])

    def _by_passage(self, weights: Array) -> Array:
        # Not `@`, which wakes BLAS's threads: on a busy machine that takes longer than the sums.
        scores: Array = np.einsum("...t,tp->...p", weights, self.in_passage)
        return scores

    def best_passage(self, weights: Array) -> Array:
        """For each row of terms' weights, the score of each unit's best passage."""
        return np.maximum.reduceat(self._by_passage(weights), self.first_passage, axis=-1)

    def sequence(self, text: str) -> list[int]:
        """The question's terms that `text` has, in its order."""
        places = {term: at for at, term in enumerate(self.needs.question.terms)}
        return [places[term] for term in words.asked(text) if term in places]

    @cached_property
    def term_of_token(self) -> Array:
        """The place of each possible token among the question's terms, or -1."""
        places = np.full(2**16, -1, np.int16)
        tokens = numbers(self.needs.question.terms).astype(np.uint16)
        places[tokens] = np.arange(len(tokens))
        return places

    @cached_property
    def in_best_passage(self) -> Array:
        """By term: whether the unit's best passage has it."""
        scores = np.split(self._by_passage(self.weights), self.first_passage[1:])
        best: Array = self.first_passage + np.array([each.argmax() for each in scores])
        return self.in_passage[:, best] > 0

    @cached_property
    def clauses(self) -> Array:
        """By clause of the question: near 1 for the unit that answers it best, and soon near 0."""
        text, most = self.needs.question.text, TUNING.clause_terms
        clauses = [
            terms for each in _CLAUSE_END.split(text) if len(terms := self.sequence(each)) > 1
        ]
        windows = [
            terms[at : at + most]
            for terms in clauses or [self.sequence(text)]
            for at in range(0, max(1, len(terms) - most // 2), most // 2)
        ]
        weights = np.zeros((len(windows), len(self.weights)))
        for row, terms in zip(weights, windows, strict=True):
            row[terms] = self.weights[terms]
        scores = self.best_passage(weights)
        shares: Array = (scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-9)) ** 4
        return shares

    def title_share(self, is_given: Array) -> tuple[Array, Array]:
        """How many of each title's tokens are given, and what share of them that is."""
        given = np.bincount(self.title_owner, is_given, len(self.units))
        return given, given / np.maximum(
            1, np.bincount(self.title_owner, minlength=len(self.units))
        )
