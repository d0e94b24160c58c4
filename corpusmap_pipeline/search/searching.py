"""A search from end to end: read the question, rank by a strategy, and describe the hits."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.search import baselines, describing, phrases, question
from corpusmap_pipeline.search.filters import Filters
from corpusmap_pipeline.search.matching import Scores
from corpusmap_pipeline.search.question import Name, Question
from corpusmap_pipeline.search.ranking import chains
from corpusmap_pipeline.search.results import MOST_MEANINGS, Hit, Reading, Results
from corpusmap_pipeline.search.snippets import Snippets
from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index

# A strategy scores the units that are allowed.
STRATEGIES: dict[str, Callable[[Index, Question, Array], Scores]] = {
    "map": chains.scores,
    "paper": baselines.paper,
    "bm25": baselines.bm25,
}


@dataclass(frozen=True)
class Ranking:
    """Units are numbered in order of `doc_id`, which therefore decides between equal scores."""

    question: Question
    scores: Scores
    notes: list[str]


def rank(index: Index, text: str, k: int, strategy: str, filters: Filters) -> Ranking:
    if strategy not in STRATEGIES:
        raise CorpusMapError(f'unknown strategy "{strategy}"; {did_you_mean(strategy, STRATEGIES)}')
    if k < 1:
        raise CorpusMapError(f"k is {k}, which asks for nothing; give 1 or more")
    asked, allowed = question.read(index, text), filters.allowed(index)
    notes = [f'Read "{wrong}" as "{right}".' for wrong, right in asked.respelt.items()]
    is_listing = not asked.text and filters != Filters()
    if asked.insists_on_phrases:
        holding, is_complete = phrases.holding(index, asked.phrases, allowed)
        quoted = " and ".join(f'"{each}"' for each in asked.phrases)
        if not is_complete:
            notes.append(f"Not every document was searched for {quoted}; add a word or a filter.")
        if holding.any():
            allowed, is_listing = holding, not asked.terms
        else:
            notes.append(f"No document has {quoted}, so the quotation marks were ignored.")
    if is_listing:  # with nothing to rank by, the newest come first
        return Ranking(asked, Scores((index.last_day + 1.0) / 1e8 * allowed, {}), notes)
    return Ranking(asked, STRATEGIES[strategy](index, asked, allowed), notes)


def best_docs(index: Index, text: str, k: int, strategy: str, filters: Filters) -> list[int]:
    """The best `k` documents, where each message of a conversation is one."""
    units = highest(rank(index, text, k, strategy, filters).scores.of_units, k)
    return list(islice(chain.from_iterable(map(index.docs, units)), min(k, len(index.doc_id))))


def search(
    index: Index, text: str, k: int, strategy: str, filters: Filters, offset: int
) -> Results:
    if offset < 0:
        raise CorpusMapError(f"offset is {offset}, which is before the first hit; give 0 or more")
    ranked = rank(index, text, k, strategy, filters)
    asked, (scores, bridges) = ranked.question, ranked.scores
    names = [] if strategy == "bm25" else asked.names
    having = [index.units_with(name.entities) for name in names]
    snippets = Snippets(index, asked)

    def hit(number: int, unit: int) -> Hit:
        bridge = [index.name[bridges[unit]]] if unit in bridges else []
        lines, snippet = snippets.of(unit, bridge)
        named = [_label(index, name) for name, has in zip(names, having, strict=True) if has[unit]]
        return Hit(
            rank=number,
            score=float(f"{scores[unit]:.4g}"),
            path=index.path[unit],
            lines=lines,
            doc_ids=[index.doc_id[doc] for doc in index.docs(unit)],
            title=index.title[unit],
            date=describing.day(int(index.first_day[unit])),
            source=index.sources[index.unit_source[unit]],
            snippet=describing.annotated(index, snippet),
            via=list(dict.fromkeys(named + bridge)),
        )

    return Results(
        question=asked.text,
        names=[_reading(index, name) for name in names],
        notes=ranked.notes,
        hits=[
            hit(*each)
            for each in enumerate(highest(scores, offset + k)[offset:].tolist(), offset + 1)
        ],
        total=int(np.count_nonzero(scores)),
        with_all_names=int(np.all([scores > 0, *having], axis=0).sum()) if names else None,
    )


def _label(index: Index, name: Name) -> str:
    is_certain = len(name.entities) == 1 and not name.is_attribute
    return index.name[name.entities[0]] if is_certain else name.surface


def _reading(index: Index, name: Name) -> Reading:
    listed = describing.most_cited_first(index, name.entities)[:MOST_MEANINGS]
    entities = [describing.entity(index, each) for each in listed]
    return Reading(name.surface, entities, len(name.entities), name.is_attribute)
