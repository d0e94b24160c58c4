"""The strategies that `map` is measured against: plain BM25, and the paper's two steps."""

import re
from collections import Counter, defaultdict
from weakref import WeakKeyDictionary

import numpy as np

from corpusmap_pipeline.search import matching, words
from corpusmap_pipeline.search.arrays import Array
from corpusmap_pipeline.search.index import Index, Postings
from corpusmap_pipeline.search.question import Question

PAGES_POOLED = 10
_LINK_TARGET = re.compile(r"\]\([^)]*\)")


def bm25(index: Index, question: Question, postings: list[Postings], allowed: Array) -> Array:
    return matching.total(index, [matching.bm25(index, each) for each in postings])


def paper(index: Index, question: Question, postings: list[Postings], allowed: Array) -> Array:
    """Rank the pages by BM25, pool the documents that the best link to, and rank those by BM25."""
    if index not in _PAGES:
        _PAGES[index] = _Pages(index)
    places, _ = index.entity_units.places(_PAGES[index].best(question.terms))
    pooled = np.zeros(index.units, bool)
    pooled[index.entity_units.values[places]] = True
    return np.where(pooled, bm25(index, question, postings, allowed), 0)


class _Pages:
    """The terms of every Entity Page. Only this strategy needs them, so it reads them itself."""

    def __init__(self, index: Index) -> None:
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)
        self.lengths = np.zeros(len(index.page))
        for entity in range(len(index.page)):
            if index.page[entity] and (path := index.root / index.page[entity]).is_file():
                text = _LINK_TARGET.sub(" ", path.read_text("utf-8", "replace"))
                terms = Counter(term for word in text.split() for term in words.of_word(word))
                self.lengths[entity] = terms.total()
                for term, count in terms.items():
                    self.counts[term][entity] = count

    def best(self, terms: list[str]) -> Array:
        scores, pages = np.zeros(len(self.lengths)), int(np.count_nonzero(self.lengths))
        for holding in filter(None, map(self.counts.get, terms)):
            entities, counts = np.array(list(holding.items())).T
            length = self.lengths[entities] * pages / self.lengths.sum()
            scores[entities] += matching.rarity(pages, len(entities)) * matching.saturated(
                counts, length
            )
        best = np.argsort(-scores, kind="stable")[:PAGES_POOLED]
        return best[scores[best] > 0]


_PAGES: WeakKeyDictionary[Index, _Pages] = WeakKeyDictionary()
