"""The strategies that `map` is measured against: plain BM25, and the paper's two steps."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from corpusmap_pipeline.search import matching
from corpusmap_pipeline.search.matching import Scores
from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index

PAGES_POOLED = 10
_terms = lru_cache(1 << 16)(words.indexed)
_LINK_TARGET = re.compile(r"\]\([^)]*\)")


def bm25(query: QueryFeatures, allowed: Array) -> Scores:
    index, question = query.index, query.question
    scores = np.zeros(index.units)
    for postings in question.postings:
        units, worth = matching.worth(index, postings)
        scores[units] += matching.idf(index.units, len(units)) * worth
    return Scores(scores * allowed, {})


def paper(query: QueryFeatures, allowed: Array) -> Scores:
    """Rank the pages by BM25, pool the documents that the best link to, and rank those by BM25."""
    index = query.index
    if index not in _PAGES:
        _PAGES[index] = _Pages(index)
    return bm25(query, allowed & index.units_with(_PAGES[index].best(query.question.terms)))


class _Pages:
    """The terms of every Entity Page. Only this strategy needs them, so it reads them itself."""

    def __init__(self, index: Index) -> None:
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)
        self.lengths = np.zeros(len(index.page))
        for entity in range(len(index.page)):
            if index.page[entity] and (path := index.root / index.page[entity]).is_file():
                text = _LINK_TARGET.sub(" ", path.read_text("utf-8", "replace"))
                terms = Counter(term for word in text.split() for term in _terms(word))
                self.lengths[entity] = terms.total()
                for term, count in terms.items():
                    self.counts[term][entity] = count

    def best(self, terms: list[str]) -> Array:
        scores, pages = np.zeros(len(self.lengths)), int(np.count_nonzero(self.lengths))
        stems = [words.terms(term, words.ENGLISH)[0] for term in terms]
        for holding in filter(None, map(self.counts.get, stems)):
            entities, counts = np.array(list(holding.items())).T
            length = self.lengths[entities] * pages / self.lengths.sum()
            scores[entities] += matching.idf(pages, len(entities)) * matching.bm25_tf(
                counts, length
            )
        return highest(scores, PAGES_POOLED)


_PAGES: WeakKeyDictionary[Index, _Pages] = WeakKeyDictionary()
