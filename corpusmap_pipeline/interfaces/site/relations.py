"""An entity's neighbours, and where the picture of them puts each."""

from collections import defaultdict
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.storage import sql
from corpusmap_pipeline.storage.manifest import MapFolder

MOST_NEIGHBOURS = 8
SAMPLED_UNITS = 2000
_STATED = """
SELECT a.page, relation, b.page FROM relations
JOIN stored.pages a USING (entity_id) JOIN stored.pages b ON b.entity_id = target_id
WHERE a.page <> b.page GROUP BY ALL
ORDER BY count(DISTINCT doc_id) DESC, max(a.units + b.units) DESC, a.page, relation, b.page
"""


class Relation(NamedTuple):
    page: str  # of the other entity
    name: str  # empty, where the two only share documents
    is_incoming: bool = False  # the other entity is its subject


def stated(folder: MapFolder) -> dict[str, list[Relation]]:
    """By page: the relations that documents state, the most often stated first."""
    with sql.connect(folder) as connection:
        rows = connection.sql(_STATED).fetchall()
    by_page = defaultdict(list)
    for subject, name, target in rows:
        by_page[subject].append(Relation(target, name))
        by_page[target].append(Relation(subject, name, is_incoming=True))
    return dict(by_page)


def neighbours(index: Index, entity: int, known: list[Relation], has_page: Array) -> list[Relation]:
    """The stated relations, and in any room that is left, the entities most often beside it."""
    kinds = defaultdict(list)
    for relation in known:
        kinds[relation.name, relation.is_incoming].append(relation)
    chosen: dict[str, Relation] = {}
    # The kinds take turns, or a hundred tickets would hide their assignee's employer.
    for relation in filter(None, chain.from_iterable(zip_longest(*kinds.values()))):
        if len(chosen) < MOST_NEIGHBOURS and len(index.entity_by_page[relation.page]):
            chosen.setdefault(relation.page, relation)
    if len(chosen) < MOST_NEIGHBOURS:
        for other in _cooccurring(index, entity, has_page):
            chosen.setdefault(index.page[other], Relation(index.page[other], ""))
    return list(chosen.values())[:MOST_NEIGHBOURS]


def _cooccurring(index: Index, entity: int, has_page: Array) -> Array:
    """The entities most often in the same documents, by the cosine of their document sets."""
    units = index.entity_units[entity]
    others = index.links(units[:: len(units) // SAMPLED_UNITS + 1]).entities
    others, shared = np.unique(others[has_page[others] & (others != entity)], return_counts=True)
    scores = (shared > 1) * shared / np.sqrt(index.entity_units.sizes(others))
    best: Array = others[highest(scores, MOST_NEIGHBOURS)]
    return best
