"""Follows the likeliest passages to others: those beside them, and those with their entities.

The evidence for a second hop, a reason or an outcome often has none of the question's words.
Each signal takes the candidates, and the chances that their own signals gave them.
"""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.evidence.candidates import Candidates
from corpusmap_pipeline.search.matching import scaled, weighted
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store.arrays import Array, distinct, highest, values_at
from corpusmap_pipeline.search.store.outline import NONE

SEEDS = 5  # the best passages, whose entities are followed
BESIDE = np.array([-1, 1, 2, 3])
MOST_MENTIONS = 3000  # passages; an entity with more leads nowhere in particular
COMMON = 3.0  # the idf below which a word that two passages share means nothing


class Leads(NamedTuple):
    """Entities of some candidates, other than the question's."""

    owners: Array  # places among those candidates
    entities: Array
    rarity: Array  # from 0 to 1


def _leads(found: Candidates, passages: Array) -> Leads:
    index = found.index
    places, owners = index.passages.entities.places(passages)
    entities = index.passages.entities.values[places]
    kept = found.query.followed(entities)
    spread = np.maximum(1, index.entity_units.sizes(entities[kept]))
    return Leads(owners[kept], entities[kept], 1 - np.log(spread) / np.log(index.units + 1))


def extended(found: Candidates, chances: Array) -> Candidates:
    """The best candidates, and the passages that the very best lead to."""
    index, search, best = found.index, found.search, highest(chances, TUNING.passages)
    seeds, mentions = best[:SEEDS], index.passages.of_entity
    entities = distinct(_leads(found, found.passages[seeds]).entities)
    places, _ = mentions.places(entities[mentions.sizes(entities) <= MOST_MENTIONS])
    reached = [
        found.passages[best],
        found.passages[search.is_sure(found.passages)],
        (found.passages[best[: TUNING.followed], None] + BESIDE).ravel(),
        search.best(search.quotable(mentions.values[places]), TUNING.passages // 4),
    ]
    return Candidates(search, search.quotable(np.concatenate(reached)))


def _strengths(chances: Array) -> Array:
    return np.sqrt(scaled(chances))


def after_likely(found: Candidates, chances: Array) -> Array:
    """What follows a likely passage under its heading often holds the reason or the outcome."""
    before = [
        values_at(found.passages, _strengths(chances), found.passages - step)
        * (found.passages - step >= found.topics.first)
        / step
        for step in BESIDE[BESIDE > 0].tolist()
    ]
    return np.max(before, axis=0)


def hop(found: Candidates, chances: Array) -> Array:
    """It shares an entity or author with a likely passage elsewhere, and has what that lacks."""
    leads, author = _leads(found, found.passages), found.index.sections.author[found.section]
    best, strengths = np.zeros(len(found)), _strengths(chances)
    for seed in highest(chances, SEEDS).tolist():
        own = np.append(leads.entities[leads.owners == seed], author[seed])
        link = 0.4 * ((author[:, None] == own).any(axis=1) & (author != NONE))
        is_shared = (leads.entities[:, None] == own).any(axis=1)
        np.maximum.at(link, leads.owners[is_shared], leads.rarity[is_shared])
        lacked = weighted(found.weights * ~found.in_context[:, seed], found.in_context)
        joined = strengths[seed] * link * (found.doc != found.doc[seed])
        best = np.maximum(best, 3 * joined * (0.2 + lacked))
    return best


def new_words(found: Candidates, chances: Array) -> Array:
    """Its context has the terms that the likeliest passages lack."""
    covered = found.in_context @ (chances**2 / (chances**2).sum())
    return scaled(weighted(found.weights * (1 - covered), found.in_context))


def feedback(found: Candidates, chances: Array) -> Array:
    """It shares rare words, other than the question's, with likely passages of other units."""
    tokens, owners = found.tokens
    is_new = found.query.term_of_token[tokens] < 0
    owner, token = np.divmod(distinct(owners[is_new] << 16 | tokens[is_new]), 2**16)
    chance = scaled(chances)[owner]
    _, in_unit = np.unique(found.unit[owner].astype(np.int64) << 16 | token, return_inverse=True)
    elsewhere = np.bincount(token, chance)[token] - np.bincount(in_unit, chance)[in_unit]
    idf = np.maximum(0, found.index.token_idf[token] - COMMON) ** 2
    shared = np.bincount(owner, np.sqrt(np.maximum(0, elsewhere)) * idf, len(found))
    return scaled(np.sqrt(shared / np.sqrt(np.bincount(owner, minlength=len(found)) + 10)))


ALL = (after_likely, hop, new_words, feedback)
