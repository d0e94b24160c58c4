"""How well each unit matches each term of a question."""

from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index, Postings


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
    counts = np.bincount(index.passage_unit[postings.passages], postings.counts)
    units = np.flatnonzero(counts)
    return Match(units, bm25_tf(counts[units], index.unit_length[units] / index.mean_length))
