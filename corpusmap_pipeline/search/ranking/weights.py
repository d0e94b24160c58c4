"""Every tuned number of the ranker."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # What each signal in `signals.OWN` is worth. `benchmarks/search_fit.py` fits these,
    words: float = 8.0
    coverage: float = 4.6
    opening: float = 5.2
    adjacency: float = 8.9
    clause: float = 5.9
    title: float = 9.5
    brevity: float = 4.0
    names: float = 9.7
    subject: float = 9.9
    scope: float = 9.7
    period: float = 8.0
    meaning: float = 10.0
    # those in `signals.ADDED`,
    new_words: float = 9.0
    new_title_words: float = 4.8
    new_clause: float = 5.8
    new_names: float = 7.3
    new_subject: float = 5.0
    explains: float = 7.1
    shares: float = 11.5
    title_named: float = 6.1
    same_scope: float = 4.7
    # and these two: the part of its own score that a unit keeps later in a chain,
    carry: float = 0.2
    # and the logarithm of how much less each longer chain counts.
    discount: float = 4.9

    # The rest are chosen, not fitted.
    matches: int = 100  # candidates taken for their own words and names
    similar: int = 30  # units that count as matches for their meaning alone
    seeds: int = 10  # candidates whose entities are followed
    hops: tuple[int, ...] = (40, 20)  # candidates that each hop adds
    beams: tuple[int, ...] = (12, 6)  # chains of each length that are carried on
    hub: int = 2000  # units; an entity with more leads nowhere in particular
    windows: int = 12  # of each candidate, the best runs of passages that are looked at
    alias_worth: float = 0.45  # of a term, where a unit has its entity under another name
    clause_terms: int = 10
    scope_share: float = 0.1  # of an entity's links, inherited from a channel or a folder
    date_slack: float = 0.3  # of a period's length: how far outside it a date still counts
    most_slack_days: float = 60


TUNING = Tuning()
