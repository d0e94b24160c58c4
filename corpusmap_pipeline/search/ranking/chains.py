"""Ranks each candidate by its chance of lying on a short chain that answers the question.

A chain is one, two or three units. Its score is the first unit's own, and for each later one what
that adds and how firmly it is joined to those before. A softmax makes the scores of each length
into chances, so a unit that leads to good evidence gains as the evidence does.
"""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

from dataclasses import dataclass

import numpy as np

from corpusmap_pipeline.search.matching import Scores
from corpusmap_pipeline.search.ranking import candidates, signals, weights
from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.ranking.pool import Pool
from corpusmap_pipeline.search.ranking.weights import FITTED, TUNING
from corpusmap_pipeline.search.store.arrays import Array, highest

LEAST_LOG_CHANCE = -300  # keeps the least likely candidate above 0
TRACED = 30  # hits whose bridges are named


@dataclass(frozen=True)
class Step:
    """Some chains, each carried on by every candidate in turn."""

    chains: Array
    parents: Array  # where each chain lies among the chances of the step before
    signals: Array  # by chain, candidate and signal
    chances: Array  # by chain and candidate


def scores(query: QueryFeatures, allowed: Array) -> Scores:
    rough = query.rough_scores(allowed)
    if not rough.any():
        return Scores(rough, {})
    pool = Pool(query, candidates.choose(query, rough, allowed))
    steps = follow(pool)
    shares = np.array(
        [_on_chain(step) * np.exp(-FITTED.units["discount"] * n) for n, step in enumerate(steps)]
    )
    chances = shares.sum(axis=0)
    # What was no candidate comes after all that were.
    rough *= chances.min() / rough.max() / 2
    rough[pool.units] = chances
    bridges, alone = {}, highest(shares[0], TRACED).tolist()
    for rank, hit in enumerate(highest(chances, TRACED).tolist()):
        step = steps[shares[:, hit].argmax()]
        chain = step.chains[step.chances[:, hit].argmax()]
        is_led_to = len(chain) and hit not in alone[: rank + 1]
        if is_led_to and (entity := pool.bridges.between(chain, hit)) is not None:
            bridges[int(pool.units[hit])] = entity
    return Scores(rough, bridges)


def follow(pool: Pool) -> list[Step]:
    own_signals = np.stack([signal(pool) for signal in signals.OWN], axis=-1)
    own = own_signals @ weights.of(signals.OWN, FITTED.units)
    totals = own[None]
    steps = [Step(np.empty((1, 0), int), np.empty(0, int), own_signals[None], _softmax(totals))]
    for width in TUNING.beams[: len(own) - 1]:
        chains, parents = _best_chains(steps[-1].chains, totals, width)
        added = np.stack([signal(pool, chains) for signal in signals.ADDED], axis=-1)
        totals = (
            totals.ravel()[parents, None]
            + FITTED.units["carry"] * own
            + added @ weights.of(signals.ADDED, FITTED.units)
        )
        np.put_along_axis(totals, chains, -np.inf, axis=1)
        steps.append(Step(chains, parents, added, _softmax(totals)))
    return steps


def _best_chains(chains: Array, totals: Array, width: int) -> tuple[Array, Array]:
    """The same units in another order are the same chain."""
    best: dict[frozenset[int], tuple[list[int], int]] = {}
    for at in np.argsort(-totals.ravel(), kind="stable").tolist():
        row, unit = divmod(at, totals.shape[1])
        if len(best) == width or totals[row, unit] == -np.inf:
            break
        best.setdefault(frozenset(chain := [*chains[row], unit]), (chain, at))
    longer, parents = zip(*best.values(), strict=True)
    return np.array(longer), np.array(parents)


def _softmax(totals: Array) -> Array:
    odds = np.exp(np.maximum(totals - totals.max(), LEAST_LOG_CHANCE))
    return odds / odds.sum()


def _on_chain(step: Step) -> Array:
    """Each candidate's chance of being anywhere on the step's chain."""
    chances: Array = step.chances.sum(axis=0)
    np.add.at(chances, step.chains, step.chances.sum(axis=1, keepdims=True))
    return chances
