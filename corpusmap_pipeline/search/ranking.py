"""The `map` strategy."""

import numpy as np

from corpusmap_pipeline.search.arrays import Array
from corpusmap_pipeline.search.index import Index, Postings
from corpusmap_pipeline.search.matching import bm25, rarity, total
from corpusmap_pipeline.search.question import Question


def scores(index: Index, question: Question, postings: list[Postings], allowed: Array) -> Array:
    found = total(index, [bm25(index, each) for each in postings])
    for name in question.names:
        units = np.unique(index.entity_units.values[index.entity_units.places(name.entities)[0]])
        found[units] += rarity(index.units, len(units))
    return found
