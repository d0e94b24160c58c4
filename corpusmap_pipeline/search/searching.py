"""A search from end to end: read the wordings, rank, and reply with evidence or with a list."""

from itertools import chain, islice

import numpy as np
from msgspec.structs import replace

from corpusmap_pipeline.search import answering, describing, listing, page_lines, reported
from corpusmap_pipeline.search.filters import Filters
from corpusmap_pipeline.search.name_spotting import Name
from corpusmap_pipeline.search.request import Request
from corpusmap_pipeline.search.results import MOST_MEANINGS, Reading, Results
from corpusmap_pipeline.search.store.arrays import highest
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.wordings import STRATEGIES, Wording

__all__ = ["STRATEGIES", "best_docs", "search"]
MOST_ABSENT = 5  # words


def best_docs(index: Index, text: str, k: int, strategy: str, filters: Filters) -> list[int]:
    """The best `k` documents, where each message of a conversation is one."""
    request, allowed = Request([text], filters, k), filters.allowed(index)
    scores = Wording(index, text, allowed, strategy).units.of_units
    if request.is_list and not text.strip():
        scores = (index.last_day + 1.0) * allowed.units
    docs = chain.from_iterable(map(index.docs, highest(scores, k)))
    return list(islice(docs, min(k, len(index.doc_id))))


def search(index: Index, request: Request) -> Results:
    scope = reported.scope(index, request)
    allowed, wordings = scope.allowed, scope.wordings
    named = {
        name.entities.tobytes(): (name, each)
        for each in wordings[::-1] * (request.strategy != "bm25")
        for name in reversed(each.question.names)
    }
    names = list(named.values())[::-1]
    notes = [*allowed.notes, *(note for each in wordings for note in each.notes)]
    absent = dict.fromkeys(w for each in wordings for w in each.question.absent)
    if absent:
        notes.append(f"Not in any document: {', '.join(islice(absent, MOST_ABSENT))}.")
    results = Results(
        question=" | ".join(each.question.text for each in wordings),
        names=[_reading(index, name, None if request.is_list else each) for name, each in names],
        notes=list(dict.fromkeys(notes)),
        hits=[],
        total=0,
        with_all_names=None,
        budget=request.room,
        is_list=request.is_list,
    )
    if request.is_list:
        return listing.fill(index, request, scope, results)
    matching = np.any([each.units.of_units > 0 for each in wordings], axis=0)
    having = {_label(index, name): index.units_with(name.entities) for name, _ in names}
    with_all = int(np.all([matching, *having.values()], axis=0).sum()) if names else None
    results = replace(results, total=int(matching.sum()), with_all_names=with_all)
    return answering.fill(index, request, allowed, wordings, results, having)


def _label(index: Index, name: Name) -> str:
    is_certain = len(name.entities) == 1 and not name.is_attribute
    return index.name[name.entities[0]] if is_certain else name.surface


def _reading(index: Index, name: Name, wording: Wording | None) -> Reading:
    listed = describing.most_cited_first(index, name.entities)[:MOST_MEANINGS]
    entities = [describing.entity(index, each) for each in listed]
    lines = page_lines.answering(wording.query, name) if wording else []
    return Reading(name.surface, entities, len(name.entities), name.is_attribute, lines)
