"""Turns the index's numbers into what a reader sees: entities, dates, and ids with their names."""

import re

import numpy as np

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.search.results import Entity
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index

# A handle, or a word with a digit in it.
_ID = re.compile(
    r"(?<![\w/.@-])(?:@\w[\w.-]{0,60}\w|(?=[\w-]{0,40}\d)[^\W\d][\w-]{1,60}\w)(?![\w/@])"
)


def entity(index: Index, row: int, role: str | None = None) -> Entity:
    return Entity(
        index.name[row], index.type[row], index.qualifier[row], index.page[row] or None, role
    )


def most_cited_first(index: Index, entities: Array) -> Array:
    return entities[np.argsort(-index.entity_units.sizes(entities), kind="stable")]


def day(number: int) -> str:
    return (
        f"{number // 10000:04}-{number // 100 % 100:02}-{number % 100:02}".replace("-00", "")
        if number
        else ""
    )


def annotated(index: Index, text: str) -> str:
    """Follow the first use of each id that a directory lists with the name that it stands for."""
    seen: set[int] = set()

    def named(found: re.Match[str]) -> str:
        key = keys.key(found[0])
        entities = index.entity_by_key[key]
        if len(entities) != 1 or not index.is_listed[row := int(entities[0])] or row in seen:
            return found[0]
        seen.add(row)
        name = ", ".join(filter(None, (index.name[row], index.organisation[row])))
        return found[0] if keys.key(index.name[row]) == key else f"{found[0]} [{name}]"

    return _ID.sub(named, text)
