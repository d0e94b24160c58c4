"""The entities that join one candidate to another."""

import numpy as np

from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.store.arrays import Array, ranges, run_places
from corpusmap_pipeline.search.store.index import MENTION, SUBJECT

WORTH_NAMING = 0.3  # the strength of the weakest bridge that is shown


class Bridges:
    def __init__(self, query: QueryFeatures, units: Array) -> None:
        index, self._count = query.index, len(units)
        links = index.leads(units)
        kept = (links.roles <= MENTION) & query.followed(links.entities)
        owners, entities, roles, starts = (each[kept] for each in links)
        # What a text names first is likeliest to matter in it.
        nth = np.empty(len(owners))
        nth[np.lexsort((starts, owners))] = run_places(owners)
        prominence = 0.4 + 0.6 * np.isfinite(starts) / (1 + nth / 3)
        self._entities, which, counts = np.unique(entities, return_inverse=True, return_counts=True)
        others = np.maximum(1, index.entity_units.sizes(self._entities) - 1)
        self._idf = 1 - np.log(others) / np.log(max(2, index.units))
        shared = counts[which] > 1
        self._owner, self._entity = owners[shared], which[shared]
        self._is_subject, self._prominence = (roles == SUBJECT)[shared], prominence[shared]
        self._every = np.ones(len(self._owner), bool)
        self._first_link = np.searchsorted(self._owner, np.arange(len(units) + 1))

    def explaining(self, sources: Array) -> Array:
        """By source and unit: the strongest entity that the one mentions and the other is about."""
        return self._strongest(
            self._strengths(sources, ~self._is_subject, self._idf), self._is_subject
        )

    def sharing(self, sources: Array) -> Array:
        """By source and unit: the strongest entity that they have in common."""
        return self._strongest(self._strengths(sources, self._every, self._idf**2), self._every)

    def between(self, sources: Array, target: int) -> int | None:
        """The entity that best explains how `target` was reached."""
        links = slice(*self._first_link[target : target + 2])
        entities = self._entity[links]
        strengths = self._strengths(sources, self._every, self._idf).max(axis=0)[entities]
        strengths *= 1 + self._is_subject[links]
        return (
            int(self._entities[entities[strengths.argmax()]])
            if strengths.max(initial=0) >= WORTH_NAMING
            else None
        )

    def _strengths(self, sources: Array, usable: Array, idf: Array) -> Array:
        """By source and entity: how strongly the source's usable links lead to it."""
        strengths = np.zeros((len(sources), len(idf)))
        links, row = ranges(self._first_link[sources], self._first_link[sources + 1])
        strengths[row, self._entity[links]] = self._prominence[links] * usable[links]
        return strengths * idf

    def _strongest(self, strengths: Array, usable: Array) -> Array:
        """By source and unit: the strongest of the entities that the unit's usable links have."""
        best, owners = np.zeros((len(strengths), self._count)), self._owner[usable]
        first = np.flatnonzero(np.diff(owners, prepend=-1))
        reached = np.maximum.reduceat(strengths[:, self._entity[usable]], first, axis=1)
        best[:, owners[first]] = reached
        return best
