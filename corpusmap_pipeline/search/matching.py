"""BM25's parts, and the counts of a question's terms in units and in ranges of passages."""

from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.store.arrays import Array, offsets, values_at
from corpusmap_pipeline.search.store.index import Index, Postings
from corpusmap_pipeline.search.store.outline import Spans


class Match(NamedTuple):
    """The units that match something, in rising order, and their scores."""

    units: Array
    scores: Array


class Scores(NamedTuple):
    """What a strategy makes of a question."""

    of_units: Array  # 0 where a unit is no hit
    bridges: dict[int, int]  # for a unit that was reached from another, the entity between them


def idf(among: int, holding: Array | int) -> Array:
    idf: Array = np.log1p((among - np.asarray(holding) + 0.5) / (np.asarray(holding) + 0.5))
    return idf


def bm25_tf(counts: Array, length: Array, k1: float = 1.2, b: float = 0.75) -> Array:
    """BM25's worth of a count, from 0 to 1. `length` is the text's, as a share of the mean."""
    worth: Array = counts / (counts + k1 * (1 - b + b * length))
    return worth


def worth(index: Index, postings: Postings) -> Match:
    counts = np.bincount(index.passages.unit.take(postings.passages), postings.counts)
    units = np.flatnonzero(counts > 0)  # several times faster than on the numbers themselves
    return Match(units, bm25_tf(counts[units], index.unit_length[units] / index.mean_length))


class TermCounts:
    """Counts some terms in any ranges of passages."""

    def __init__(self, postings: list[Postings]) -> None:
        self.postings = postings
        self._before = [offsets(each.counts) for each in postings]

    def within(self, spans: Spans) -> Array:
        """By term and range."""
        counts = np.empty((len(self.postings), len(spans.first)), np.float32)
        for row, (passages, _), before in zip(counts, self.postings, self._before, strict=True):
            row[:] = before[passages.searchsorted(spans.end)]
            row -= before[passages.searchsorted(spans.first)]
        return counts

    def at(self, passages: Array) -> Array:
        """By term and passage. A passage of -1 holds nothing."""
        rows = [values_at(*each, passages) for each in self.postings]
        return np.array(rows, np.float32).reshape(len(rows), len(passages))

    def summed(self, weights: Array, passages: int) -> Array:
        """For every passage, the weights of the terms that it holds."""
        scores = np.zeros(passages, np.float32)
        for weight, each in zip(weights.tolist(), self.postings, strict=True):
            np.add.at(scores, each.passages, np.float32(weight))
        return scores


def weighted(weights: Array, table: Array) -> Array:
    """`weights @ table`, without waking BLAS's threads, which takes longer than the sums."""
    scores: Array = np.einsum("...t,tp->...p", weights, table)
    return scores


def scaled(scores: Array) -> Array:
    """As a share of the best, so that one weight serves any question."""
    shares: Array = scores / max(scores.max(initial=0), 1e-9)
    return shares
