"""Gives each candidate passage its chance of being evidence."""

from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.evidence import candidates, signals
from corpusmap_pipeline.search.evidence.candidates import Candidates
from corpusmap_pipeline.search.matching import Scores, weighted
from corpusmap_pipeline.search.ranking import weights
from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.ranking.weights import FITTED, TUNING
from corpusmap_pipeline.search.store.arrays import Array

LEAST_LOG_ODDS = -60


class Scored(NamedTuple):
    """Passages in rising order, and their chances."""

    passages: Array
    chances: Array


def table(found: Candidates) -> Array:
    """By signal and candidate."""
    return np.array([signal(found) for signal in signals.ALL], float)


def score(query: QueryFeatures, units: Scores, allowed: Array) -> Scored:
    found = candidates.choose(query, units, allowed)
    if not len(found):
        return Scored(found.passages, np.empty(0))
    totals = weighted(weights.of(signals.ALL, FITTED.passages), table(found))
    odds = np.exp(np.maximum(totals - totals.max(), LEAST_LOG_ODDS))
    # The best units get a share whatever their words, as a second hop may have none of them.
    _, unit = np.unique(found.unit, return_inverse=True)
    shares = (
        (found.unit_rank <= TUNING.sure_units) / found.unit_rank / np.bincount(unit, odds)[unit]
    )
    return Scored(found.passages, odds * (1 / odds.sum() + TUNING.sure_share * shares))


def together(each: list[Scored]) -> Scored:
    """Several wordings share a reply, and a passage that serves more than one gains."""
    passages, which = np.unique(np.concatenate([one.passages for one in each]), return_inverse=True)
    chances = np.bincount(which, np.concatenate([one.chances for one in each]), len(passages))
    return Scored(passages, chances)


def with_sequels(scored: Scored, section: Array) -> Scored:
    """What follows a likely passage in its section often holds the reason or the outcome."""
    each = [scored]
    for step in range(1, TUNING.sequels + 1):
        following = np.minimum(scored.passages + step, len(section) - 1)
        goes_on = (section[following] == section[scored.passages]) & (following > scored.passages)
        each.append(Scored(following[goes_on], scored.chances[goes_on] * TUNING.sequel_share**step))
    return together(each)
