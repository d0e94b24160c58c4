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
    passages: int = 400  # candidates that get a close look
    sure_units: int = 3
    sure_share: float = 0.04  # of the chance, which the best unit gets besides its passages' own
    sequels: int = 3  # passages after a likely one that gain from it
    sequel_share: float = 0.22  # of its chance, for each step
    overhead: int = 300  # characters added to a passage's cost, so that scraps do not win
    least_worth: float = 0.0005  # of a passage that is quoted


TUNING = Tuning()
FITTED = msgspec.json.decode(FITTED_FILE.read_bytes(), type=Fitted)
