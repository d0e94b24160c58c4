"""BM25's parts, and the counts of a question's terms in units and in ranges of passages."""

from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.store.arrays import Array, distinct, offsets
from corpusmap_pipeline.search.store.index import Index, Postings
from corpusmap_pipeline.search.store.outline import Spans

BLOCK = 2**32  # the keys kept for each term; no map has so many passages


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
    """Counts some terms in any ranges of passages. Each table is by term and range or passage."""

    def __init__(self, postings: list[Postings]) -> None:
        self.postings = postings
        # One sorted array has all the postings, each term's in a block of keys of its own.
        # The keys at its ends stand for no passage, so that any other has neighbours.
        self._blocks = BLOCK * np.arange(len(postings))[:, None]
        keys = (block + each.passages for block, each in zip(self._blocks, postings, strict=True))
        self._keys = np.concatenate([[-BLOCK], *keys, [BLOCK * len(postings)]])
        counts = (each.counts for each in postings)
        self._before = offsets(np.concatenate([np.zeros(1, np.uint8), *counts]))

    def _places(self, passages: Array) -> Array:
        """Of each term's first posting at or after each passage."""
        once = distinct(passages)  # many candidates share a title or a heading
        places: Array = self._keys.searchsorted(self._blocks + once)
        return places.take(once.searchsorted(passages), axis=1)

    def within(self, spans: Spans) -> Array:
        first, end = (self._before.take(self._places(each)) for each in spans)
        return np.subtract(end, first).astype(np.float32)

    def held_by(self, passages: Array) -> Array:
        """Whether the passage has the term. A passage of -1 holds nothing."""
        is_held: Array = self._keys.take(self._places(passages)) == self._blocks + passages
        return is_held

    def nearest(self, passages: Array) -> tuple[Array, Array]:
        """The last passage with the term before each, and the first from it on.

        Where there is none, the number lies beyond every passage on that side.
        """
        places = self._places(passages)
        return self._keys.take(places - 1) - self._blocks, self._keys.take(places) - self._blocks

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
