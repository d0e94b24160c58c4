"""Chooses the few units worth a close look: the best matches, and where their entities lead."""

import numpy as np

from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store.arrays import Array, among, highest
from corpusmap_pipeline.search.store.index import MENTION, SUBJECT

FEW = 5  # units; so few about a name are candidates whatever they score
SHARPNESS = 3.5  # how strongly a walk prefers the units that match


def choose(query: QueryFeatures, rough: Array, allowed: Array) -> Array:
    """In rising order."""
    chosen = np.zeros(query.index.units, bool)
    for named in query.names:
        chosen[named.subjects] |= allowed[named.subjects] & (len(named.subjects) <= FEW)
    best = highest(rough, TUNING.matches)
    chosen[best] = True
    seeds = best[: TUNING.seeds]
    strength = np.exp(SHARPNESS * (rough[seeds] - rough.max(initial=0)))
    # A question that one unit answers word for word is a look-up, and needs no other evidence.
    open_to = allowed & (rough > 0) if _is_look_up(query, seeds) else allowed
    for count in TUNING.hops:
        units, walked = _walk(query, seeds, strength)
        walked *= np.exp(SHARPNESS * rough[units]) * (open_to & ~chosen)[units]
        reached = highest(walked, count)
        chosen[units[reached]] = True
        seeds, strength = units[reached[: TUNING.seeds]], walked[reached[: TUNING.seeds]]
    return np.flatnonzero(chosen)


def _is_look_up(query: QueryFeatures, seeds: Array) -> bool:
    holding = (among(each.units, seeds) for each in query.matches)
    return len(query.matches) < FEW and bool(np.all([*holding], axis=0).any())


def _walk(query: QueryFeatures, seeds: Array, strength: Array) -> tuple[Array, Array]:
    """Step to each entity of a seed, and on to any of its units or to those that are about it."""
    index = query.index
    owners, entities, roles, _ = index.leads(seeds)
    spread = index.entity_units.sizes(entities)
    kept = (roles <= MENTION) & (spread > 1) & (spread <= TUNING.hub) & query.followed(entities)
    entities, which = np.unique(entities[kept], return_inverse=True)
    reaching = np.bincount(which, strength[owners[kept]], len(entities))
    places, entity = index.entity_units.places(entities)
    roles = index.unit_role[places]
    chances = np.zeros(len(places))
    for way in roles <= MENTION, roles == SUBJECT:
        chances += way * (reaching / np.maximum(1, np.bincount(entity, way, len(entities))))[entity]
    walked = np.bincount(index.entity_units.values[places], chances).astype(float)
    units = np.flatnonzero(walked > 0)
    return units, walked[units]
