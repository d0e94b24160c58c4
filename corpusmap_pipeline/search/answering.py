"""The default reply: the passages likeliest to answer, grouped by document."""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
from msgspec.structs import replace

from corpusmap_pipeline.search import advice, fields, page_lines
from corpusmap_pipeline.search.evidence import candidates
from corpusmap_pipeline.search.evidence.scoring import Scored
from corpusmap_pipeline.search.evidence.selection import Choice, Selection, least_worth
from corpusmap_pipeline.search.filters import Allowed
from corpusmap_pipeline.search.quoting import Quoter
from corpusmap_pipeline.search.request import Request
from corpusmap_pipeline.search.results import Hit, Results
from corpusmap_pipeline.search.store.arrays import Array, highest, ranges
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.wordings import Wording, evidence

BASELINE_HITS = 10
COUNT_CHARS = 60  # kept free for the line that counts the hits


def fill(
    index: Index,
    request: Request,
    allowed: Allowed,
    wordings: list[Wording],
    results: Results,
    having: Mapping[str, Array],
) -> Results:
    """`having` says, for each name of the question, which units have it."""
    if not results.total:
        return replace(results, advice="Nothing matches.")
    questions = [each.question for each in wordings]
    quoter = Quoter(index, questions)
    bridges = {unit: index.name[e] for each in wordings for unit, e in each.units.bridges.items()}

    @cache
    def telling(passage: int) -> dict[str, str]:
        excerpt, doc = quoter.excerpt(passage, passage + 1), int(index.doc_of(np.array(passage)))
        unit = index.doc_unit[doc]
        shown = index.path[unit], index.title[unit], excerpt.author, excerpt.date, excerpt.text
        is_message = index.is_conversation[unit]
        return {} if is_message else fields.telling(index, doc, questions, " ".join(shown))

    def hit(choice: Choice) -> Hit:
        found = quoter.hit(choice.rank, choice.score, choice.passages)
        quoted = " ".join(each.text for each in found.excerpts)
        bridge = bridges.get(choice.unit, "")
        needs_reason = bool(bridge) and not any(each.places(quoted) for each in questions)
        return replace(
            found,
            fields=fields.not_in(telling(choice.passages[0]), quoted),
            copies=[index.path[unit] for unit in choice.copies],
            bridge=bridge * needs_reason,
        )

    def completed(choice: Choice) -> Hit:
        found, bridge = hit(choice), bridges.get(choice.unit, "")
        # An entity that the reply does not show elsewhere explains nothing to its reader.
        others = (hit(each) for each in chosen if each is not choice and found.bridge)
        is_shown = any(bridge in e.entities for each in others for e in each.excerpts)
        via = [name for name, has in having.items() if has[choice.unit]] + [bridge]
        doc_ids = [index.doc_id[doc] for doc in index.docs(choice.unit)]
        via = list(dict.fromkeys(filter(None, via)))
        return replace(found, doc_ids=doc_ids, via=via, bridge=found.bridge * is_shown)

    def size_of(choice: Choice) -> int:
        return len(str(hit(choice))) + 1

    if request.strategy == "map":
        scored, k = evidence(wordings), request.k
        hint = advice.how_to_list(index, request, wordings)
    else:  # a baseline's order is its own
        scored, k, hint = Scored(np.empty(0, int), np.empty(0)), request.k or BASELINE_HITS, ""
    room = request.room - len(str(results)) - len(hint) - COUNT_CHARS
    least = least_worth(request.room, sum(len(each.terms) for each in questions))
    selection = Selection(index, size_of, room, k, request.offset, least)
    chosen = selection.fill(scored, _by_unit(index, allowed, wordings))
    hits = [*map(completed, chosen)]
    shown = f"{hits[0].rank} to {hits[-1].rank}" if request.offset and hits else len(hits)
    count = f"{shown} of {results.total:,} matching documents."
    names = page_lines.not_in(results.names, hits)
    return replace(results, names=names, hits=hits, advice=f"{count} {hint}".strip())


def _by_unit(
    index: Index, allowed: Allowed, wordings: list[Wording]
) -> Iterator[tuple[int, float]]:
    """Every matching unit's best passage and its score, the best unit first."""
    scores = np.max([each.units.of_units for each in wordings], axis=0)
    for unit in highest(scores, index.units):
        passages, _ = ranges(*index.doc_text.take(np.array(index.docs(unit))))
        passages = passages[allowed.sections[index.passages.section[passages]]]
        if len(passages):
            rough = np.max([candidates.rough_scores(w.query, passages) for w in wordings], axis=0)
            yield int(passages[rough.argmax()]), float(scores[unit])
