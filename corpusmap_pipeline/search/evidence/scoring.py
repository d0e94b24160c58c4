"""Gives each candidate passage its chance of being evidence, in two rounds.

The first round is cheap, and looks at many passages. The second reads the best of them, and those
that they lead to.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.evidence import following, signals
from corpusmap_pipeline.search.evidence.candidates import Candidates, Search
from corpusmap_pipeline.search.matching import weighted
from corpusmap_pipeline.search.ranking import weights
from corpusmap_pipeline.search.ranking.weights import FITTED, TUNING
from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index

LEAST_LOG_ODDS = -60
FIRST: Sequence[Callable[..., Array]] = signals.CHEAP
SECOND: Sequence[Callable[..., Array]] = (*signals.CHEAP, *signals.OF_TEXT, *following.ALL)


class Scored(NamedTuple):
    """Passages in rising order, and their chances."""

    passages: Array
    chances: Array


class Round(NamedTuple):
    found: Candidates
    table: Array  # by signal and candidate


def first_round(search: Search) -> Round:
    return _first(search.first_candidates())


def _first(found: Candidates) -> Round:
    return Round(found, np.array([signal(found) for signal in FIRST], float))


def _first_chances(first: Round) -> Array:
    return _softmax(weighted(weights.of(FIRST, FITTED.first_round), first.table))


def second_round(first: Round) -> Round:
    found, table = again = _first(following.extended(first.found, _first_chances(first)))
    chances = _first_chances(again)
    of_text = [signal(found) for signal in signals.OF_TEXT]
    return Round(found, np.array([*table, *of_text, *(f(found, chances) for f in following.ALL)]))


def score(search: Search) -> Scored:
    first = first_round(search)
    if not len(first.found):
        return Scored(first.found.passages, np.empty(0))
    found, table = second_round(first)
    chances = _softmax(weighted(weights.of(SECOND, FITTED.passages), table))
    # The best units get a share whatever their words, as a second hop may have none of them.
    _, unit = np.unique(found.unit, return_inverse=True)
    rank = search.unit_rank[found.unit]
    shares = TUNING.sure_share * (rank <= TUNING.sure_units) / rank
    return Scored(found.passages, chances * (1 + shares / np.bincount(unit, chances)[unit]))


def _softmax(totals: Array) -> Array:
    odds: Array = np.exp(np.maximum(totals - totals.max(), LEAST_LOG_ODDS))
    return np.asarray(odds / odds.sum())


def together(each: Sequence[tuple[Search, Scored]]) -> Scored:
    """Several wordings share a reply equally, and a passage that serves more than one gains."""
    if len(each) == 1:
        return each[0][1]
    shares = [
        _beside_others(scored, [other for other, _ in each if other is not search])
        for search, scored in each
    ]
    return _summed([scored.passages for _, scored in each], [s / len(each) for s in shares])


def with_sequels(scored: Scored, index: Index) -> Scored:
    """A reader wants what follows a likely passage, even where a label would not ask for it."""
    section, best = index.passages.section, highest(scored.chances, TUNING.followed)
    share = np.full(len(scored.chances), TUNING.sequel_share)
    announces = [text.rstrip().endswith(":") for text in index.texts(scored.passages[best])]
    share[best[announces]] = TUNING.announced_share
    following = np.minimum(scored.passages + 1, len(section) - 1)
    goes_on = (section[following] == section[scored.passages]) & (following > scored.passages)
    shares = (scored.chances * share)[goes_on]
    return _summed([scored.passages, following[goes_on]], [scored.chances, shares])


def _summed(passages: list[Array], chances: list[Array]) -> Scored:
    listed, which = np.unique(np.concatenate(passages), return_inverse=True)
    return Scored(listed, np.bincount(which, np.concatenate(chances), len(listed)))


def _beside_others(scored: Scored, others: list[Search]) -> Array:
    """The wordings are about one matter, so a passage gains by having the others' terms near."""
    if not len(scored.passages):
        return scored.chances
    found = (Candidates(other, scored.passages) for other in others)
    near = [weighted(c.weights / (c.weights.sum() or 1), c.in_wide_context) for c in found]
    totals = TUNING.own_wording * np.log(scored.chances) + TUNING.other_wordings * np.mean(near, 0)
    return _softmax(totals)
