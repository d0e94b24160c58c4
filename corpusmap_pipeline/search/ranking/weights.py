"""Every tuned number of the rankers. `benchmarks/search_fit.py` writes the fitted ones."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from corpusmap_pipeline.search.store.arrays import Array

FITTED_FILE = Path(__file__).with_name("weights.json")


class Fitted(msgspec.Struct):
    """What each signal is worth, by the name of its function."""

    # Also `carry`, the part of its own score that a unit keeps later in a chain,
    # and `discount`, the logarithm of how much less each longer chain counts.
    units: dict[str, float]
    first_round: dict[str, float]  # of the passages
    passages: dict[str, float]


def of(signals: Iterable[Callable[..., Array]], fitted: Mapping[str, float]) -> Array:
    return np.array([fitted.get(signal.__name__, 0.0) for signal in signals])


@dataclass
class Tuning:
    """The numbers that are chosen, not fitted."""

    matches: int = 100  # candidate units taken for their own words and names
    similar: int = 30  # units that count as matches for their meaning alone
    seeds: int = 10  # candidates whose entities are followed
    hops: tuple[int, ...] = (40, 20)  # candidates that each hop adds
    beams: tuple[int, ...] = (12, 6)  # chains of each length that are carried on
    hub: int = 2000  # units; an entity with more leads nowhere in particular
    windows: int = 12  # of each candidate, the best runs of passages that are looked at
    alias_worth: float = 0.45  # of a term, where a unit has its entity under another name
    clause_terms: int = 10
    scope_share: float = 0.1  # of an entity's links, inherited from a channel or a folder
    days: float = 7  # what counts as the same time
    date_slack: float = 0.3  # of a period's length: how far outside it a date still counts
    most_slack_days: float = 60

    read_units: int = 80  # the best units, whose passages are all candidates at first
    sure_units: int = 3  # the best units, whose openings are candidates whatever their words
    first_passages: int = 1200  # candidates in the first round
    passages: int = 300  # of those, the ones that go on to the second
    followed: int = 15  # of those, the ones whose neighbours join them
    sure_share: float = 0.04  # of the chance, which the best unit gets besides its passages' own
    sequel_share: float = 0.15  # of a passage's chance, which the next one gains
    announced_share: float = 1.0  # or, if it ends with a colon
    own_wording: float = 0.75  # with several wordings, what a passage keeps of its log odds
    other_wordings: float = 3.0  # and what it gains if all their terms are near it
    overhead: int = 300  # characters added to a passage's cost, so that scraps do not win
    least_worth: float = 0.025  # of a passage that is quoted, where the budget is small
    small_budget: int = 1800  # with a larger one, the least worth falls as the cube of it
    least_in_look_up: float = 0.015  # the least worth for a question of a word or two
    brief_share: float = 0.6  # of a list's room, the most that its rows take before any is whole
    least_further: float = 0.005  # the chance of a passage that is added to a row


TUNING = Tuning()
FITTED = msgspec.json.decode(FITTED_FILE.read_bytes(), type=Fitted)
