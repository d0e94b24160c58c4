"""A search from end to end: read the question, rank by a strategy, and describe the hits."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.search import baselines, describing, question, ranking, snippets
from corpusmap_pipeline.search.arrays import Array
from corpusmap_pipeline.search.filters import Filters, linked
from corpusmap_pipeline.search.index import Index, Postings
from corpusmap_pipeline.search.matching import rarity
from corpusmap_pipeline.search.question import Name, Question
from corpusmap_pipeline.search.results import MOST_MEANINGS, Hit, Reading, Results

# Gives each unit a score, which is 0 where it does not match.
Strategy = Callable[[Index, Question, list[Postings], Array], Array]
STRATEGIES: dict[str, Strategy] = {
    "map": ranking.scores,
    "paper": baselines.paper,
    "bm25": baselines.bm25,
}


@dataclass(frozen=True)
class Ranking:
    question: Question
    postings: list[Postings]
    scores: Array

    def best(self, count: int) -> Array:
        """Equal scores go by `doc_id`, in whose order units are numbered."""
        units = np.flatnonzero(self.scores > 0)
        if len(units) > count:
            units = units[self.scores[units] >= np.partition(self.scores[units], -count)[-count]]
        return units[np.argsort(-self.scores[units], kind="stable")[:count]]


def rank(index: Index, text: str, k: int, strategy: str, filters: Filters) -> Ranking:
    if strategy not in STRATEGIES:
        raise CorpusMapError(f'unknown strategy "{strategy}"; {did_you_mean(strategy, STRATEGIES)}')
    if k < 1:
        raise CorpusMapError(f"k is {k}, which asks for nothing; give 1 or more")
    asked, allowed = question.read(index, text), filters.allowed(index)
    postings = index.postings(asked.terms)
    scores = STRATEGIES[strategy](index, asked, postings, allowed)
    return Ranking(asked, postings, np.where(allowed, scores, 0))


def doc_ids(index: Index, text: str, k: int, strategy: str, filters: Filters) -> list[str]:
    """The best `k` documents, where each message of a conversation is one."""
    units = rank(index, text, k, strategy, filters).best(k)
    return [index.doc_id[doc] for doc in islice(chain.from_iterable(map(index.docs, units)), k)]


def search(
    index: Index, text: str, k: int, strategy: str, filters: Filters, offset: int
) -> Results:
    if offset < 0:
        raise CorpusMapError(f"offset is {offset}, which is before the first hit; give 0 or more")
    ranked = rank(index, text, k, strategy, filters)
    asked, matching = ranked.question, ranked.scores > 0
    names = [] if strategy == "bm25" else asked.names
    having = [linked(index, name.entities) for name in names]
    postings = dict(zip(asked.terms, ranked.postings, strict=True))
    passages = len(index.passage_unit)
    worth = {term: float(rarity(passages, len(each.passages))) for term, each in postings.items()}

    def hit(number: int, unit: int) -> Hit:
        lines, snippet = snippets.best_part(index, unit, postings, worth)
        return Hit(
            rank=number,
            score=round(float(ranked.scores[unit]), 4),
            path=index.path[unit],
            lines=lines,
            doc_ids=[index.doc_id[doc] for doc in index.docs(unit)],
            title=index.title[unit],
            date=describing.day(int(index.first_day[unit])),
            source=index.sources[index.unit_source[unit]],
            snippet=describing.annotated(index, snippet),
            via=[_label(index, name) for name, has in zip(names, having, strict=True) if has[unit]],
        )

    return Results(
        question=text[: question.LONGEST_QUESTION].encode("utf-8", "replace").decode(),
        names=[_reading(index, name) for name in names],
        notes=[f'Read "{wrong}" as "{right}".' for wrong, right in asked.respelt.items()],
        hits=[hit(*each) for each in enumerate(ranked.best(offset + k)[offset:], offset + 1)],
        total=int(matching.sum()),
        with_all_names=int(np.all([matching, *having], axis=0).sum()) if names else None,
    )


def _label(index: Index, name: Name) -> str:
    return (
        index.name[name.entities[0]]
        if len(name.entities) == 1 and not name.is_attribute
        else name.surface
    )


def _reading(index: Index, name: Name) -> Reading:
    listed = describing.most_cited_first(index, name.entities)[:MOST_MEANINGS]
    entities = [describing.entity(index, each) for each in listed]
    return Reading(name.surface, entities, len(name.entities), name.is_attribute)
