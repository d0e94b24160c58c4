"""The entities that join one candidate to another."""

import numpy as np

from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.store.arrays import Array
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
        nth[np.lexsort((starts, owners))] = np.arange(len(owners)) - np.searchsorted(owners, owners)
        prominence = 0.4 + 0.6 * np.isfinite(starts) / (1 + nth / 3)
        self._entities, which, counts = np.unique(entities, return_inverse=True, return_counts=True)
        others = np.maximum(1, index.entity_units.sizes(self._entities) - 1)
        self._idf = 1 - np.log(others) / np.log(max(2, index.units))
        shared = counts[which] > 1
        self._owner, self._entity = owners[shared], which[shared]
        self._is_subject, self._prominence = (roles == SUBJECT)[shared], prominence[shared]

    def explaining(self, source: int) -> Array:
        """For each unit, the strongest entity that `source` mentions and that it is about."""
        strengths = self._strengths(source, ~self._is_subject, self._idf)
        return self._strongest(strengths * self._is_subject)

    def sharing(self, source: int) -> Array:
        """For each unit, the strongest entity that it has in common with `source`."""
        return self._strongest(self._strengths(source, True, self._idf**2))

    def between(self, sources: Array, target: int) -> int | None:
        """The entity that best explains how `target` was reached."""
        strengths = np.max([self._strengths(each, True, self._idf) for each in sources], axis=0)
        strengths *= (self._owner == target) * (1 + self._is_subject)
        return (
            int(self._entities[self._entity[strengths.argmax()]])
            if strengths.max(initial=0) >= WORTH_NAMING
            else None
        )

    def _strengths(self, source: int, usable: Array | bool, idf: Array) -> Array:
        """For each link, how strongly `source` leads to its entity."""
        own = (self._owner == source) & usable
        prominence = np.zeros(len(idf))
        prominence[self._entity[own]] = self._prominence[own]
        strengths: Array = (prominence * idf)[self._entity]
        return strengths

    def _strongest(self, strengths: Array) -> Array:
        best, some = np.zeros(self._count), np.flatnonzero(strengths)
        np.maximum.at(best, self._owner[some], strengths[some])
        return best
