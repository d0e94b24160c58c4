"""How well each unit matches each term of a question."""

from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.arrays import Array
from corpusmap_pipeline.search.index import Index, Postings


class Match(NamedTuple):
    """The units that match something, in rising order, and their scores."""

    units: Array
    scores: Array


def rarity(among: int, holding: Array | int) -> Array:
    idf: Array = np.log1p((among - np.asarray(holding) + 0.5) / (np.asarray(holding) + 0.5))
    return idf


def saturated(counts: Array, length: Array, k1: float = 1.5, b: float = 0.75) -> Array:
    """BM25's worth of a count, from 0 to 1. `length` is the text's, as a share of the mean."""
    worth: Array = counts / (counts + k1 * (1 - b + b * length))
    return worth


def bm25(index: Index, postings: Postings) -> Match:
    counts = np.bincount(index.passage_unit[postings.passages], postings.counts)
    units = np.flatnonzero(counts)
    worth = saturated(counts[units], index.unit_length[units] / index.mean_length)
    return Match(units, rarity(index.units, len(units)) * worth)


def total(index: Index, matches: list[Match]) -> Array:
    scores = np.zeros(index.units)
    for units, values in matches:
        scores[units] += values
    return scores
