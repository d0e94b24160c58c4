"""Lists and histories: one line for each record, message or section that matches."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from corpusmap_pipeline.search import fields
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.evidence import candidates, scoring
from corpusmap_pipeline.search.filters import Allowed, as_list, counted
from corpusmap_pipeline.search.quoting import Quoter
from corpusmap_pipeline.search.request import Request
from corpusmap_pipeline.search.results import Hit, Results, clipped
from corpusmap_pipeline.search.store.arrays import Array, highest, ranges
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.outline import NONE
from corpusmap_pipeline.search.store.segment import FRONT_MATTER, HEADING, IGNORED, TEXT
from corpusmap_pipeline.search.wordings import Wording

ADVICE_CHARS = 160  # kept free for the last line
LONGEST_VALUE = 300  # characters of a field
OPENING_CHARS = 100  # of a row's quotation, where no words were asked for
OPENING_PASSAGES = 4
NEAREST = 12  # rows, where nothing has every word
SAMPLED = 6  # of the best passages, whose common terms make the command that lists the rest


class Rows(NamedTuple):
    """For each row, the best passage to quote and how well it matches."""

    passages: Array
    scores: Array


def fill(
    index: Index, request: Request, allowed: Allowed, wordings: list[Wording], results: Results
) -> Results:
    for name in request.fields:
        fields.check(index, name)
    asked = [each for each in wordings if each.question.text]
    # A row is a whole record where fields are in play, and else the text under one heading.
    by_doc = bool(request.fields or request.filters.where)
    by_doc |= not (asked or allowed.entities or request.filters.by)
    matching = _matching(index, allowed, asked, by_doc)
    is_exact = bool(matching.any()) or not asked
    rows = _rows(index, allowed, asked, matching, by_doc) if is_exact else _nearest(index, asked)
    day = index.sections.day[index.passages.section[rows.passages]].astype(np.int64)
    # Undated rows come last in either order.
    by_date = np.where(day > 0, day, 2**31) if request.sort == "date" else -day
    order = np.argsort(-rows.scores if asked else by_date, kind="stable")

    room, hits = request.room - len(str(results)) - ADVICE_CHARS, {}
    quoter = Quoter(index)
    for row in order[request.offset :][: request.k].tolist():
        hit = _hit(quoter, request, int(rows.passages[row]), rows.scores[row], bool(asked))
        if (room := room - len(hit.row()) - 1) < 0 and hits:
            break
        hits[row] = hit
    if asked and not request.fields:
        _lengthen(quoter, request, rows, hits, room)
    shown = sorted(hits, key=lambda row: (by_date[row], row)) if request.sort else list(hits)
    ranked = [replace(hits[row], rank=n) for n, row in enumerate(shown, request.offset + 1)]
    is_complete = is_exact and len(ranked) == len(order)
    results = replace(results, hits=ranked, total=len(order), is_list=True, is_complete=is_complete)
    noun = "document" if by_doc else "section"
    return replace(results, advice=_advice(request, results, noun, bool(asked), is_exact))


def _advice(request: Request, results: Results, noun: str, is_asked: bool, is_exact: bool) -> str:
    shown, total = len(results.hits), counted(results.total, noun)
    if not results.total:
        return "Nothing matches."
    if not is_exact:
        return f"Incomplete: no {noun} has every word, so these are the nearest. Use fewer words."
    if results.is_complete:
        return f"Complete: {total}{' with every word' * is_asked}."
    which = "most relevant " if is_asked else ""
    more = request.offset + shown
    rest = f" Narrow it, or go on with --offset {more}." if more < results.total else ""
    return f"Incomplete: {shown} {which}of {total}.{rest}"


def _holding(index: Index, passages: Array, by_doc: bool) -> Array:
    """The sections whose row has one of these passages. A title or a field serves all its rows."""
    sections, kind = index.sections, index.passages.kind[passages]
    section = index.passages.section[passages]
    docs = np.zeros(len(index.doc_id), bool)
    docs[
        sections.doc[section[(kind < TEXT) | (kind == FRONT_MATTER) | (by_doc & (kind != IGNORED))]]
    ] = True
    topics = np.zeros(len(sections.heading), bool)
    topics[sections.topic[section[(kind == TEXT) | (kind == HEADING)]]] = True
    return np.asarray(docs[sections.doc] | topics[sections.topic])


def _with_terms(
    index: Index, allowed: Allowed, wording: Wording, terms: Sequence[int], by_doc: bool
) -> Array:
    """The allowed sections whose row has all these terms, in text that is itself allowed."""
    found: Array = allowed.sections & wording.allowed_units[index.doc_unit[index.sections.doc]]
    for term in terms:
        passages = wording.query.counts.postings[term].passages
        is_label = (index.passages.kind[passages] < TEXT) | (
            index.passages.kind[passages] == HEADING
        )
        usable = is_label | allowed.sections[index.passages.section[passages]]
        found &= _holding(index, passages[usable], by_doc)
    return found


def _matching(index: Index, allowed: Allowed, asked: list[Wording], by_doc: bool) -> Array:
    """The sections that have every word of some wording."""
    found = np.full(len(index.sections), not asked) & allowed.sections
    for each in asked:
        terms = range(len(each.question.terms))
        if (terms or each.has_phrases) and not any(map(str.isalpha, each.question.absent)):
            found |= _with_terms(index, allowed, each, terms, by_doc)
    for entities in allowed.entities:
        named = index.passages.of_entity
        found &= _naming(index, entities, named.values[named.places(entities)[0]], by_doc)
    return found


def _naming(index: Index, entities: Array, passages: Array, by_doc: bool) -> Array:
    """The sections whose row names the entity or is by it; all, where no span of a unit does."""
    found = _holding(index, passages, by_doc) | np.isin(index.sections.author, entities)
    unit = index.doc_unit[index.sections.doc]
    return np.asarray(found | (np.bincount(unit[found], minlength=index.units) == 0)[unit])


def _rows(
    index: Index, allowed: Allowed, asked: list[Wording], matching: Array, by_doc: bool
) -> Rows:
    sections = index.sections
    chosen = np.flatnonzero(matching)
    first, end = sections.spans.take(chosen)
    is_ranked = bool(asked or allowed.entities)  # if not, a row quotes its opening
    passages, owner = ranges(first, end if is_ranked else np.minimum(end, first + OPENING_PASSAGES))
    scores = -2.0 * (index.passages.kind[passages] != TEXT)
    if asked:
        scores += np.max([candidates.rough_scores(each.query, passages) for each in asked], axis=0)
        likely = scoring.together([each.passages for each in asked])
        places = np.flatnonzero(np.isin(passages, likely.passages))
        scores[places] = 100 + np.log(
            likely.chances[likely.passages.searchsorted(passages[places])]
        )
    for entities in allowed.entities:
        named = index.passages.of_entity
        scores += np.isin(passages, named.values[named.places(entities)[0]])
    row = (sections.doc if by_doc else sections.topic)[chosen][owner]
    if not (by_doc or asked):  # a title that names the entity does not make a row of each heading
        row = _merged_without_mention(index, passages, row, scores)
    return _best_of_each(passages, row, scores)


def _merged_without_mention(index: Index, passages: Array, row: Array, scores: Array) -> Array:
    """Rows that neither name the entity nor have an author join the first of their document."""
    section = index.passages.section[passages]
    has_own = np.bincount(row, (scores > 0) | (index.sections.author[section] != NONE)) > 0
    doc = index.sections.doc[section]
    return np.where(has_own[row], row, row[doc.searchsorted(doc)])


def _best_of_each(passages: Array, row: Array, scores: Array) -> Rows:
    order = np.lexsort((-scores, row))
    best = order[np.diff(row[order], prepend=-1) > 0]
    return Rows(passages[best], scores[best])


def _nearest(index: Index, asked: list[Wording]) -> Rows:
    passages, chances = scoring.together([each.passages for each in asked])
    rows = _best_of_each(passages, index.sections.topic[index.passages.section[passages]], chances)
    best = np.sort(highest(rows.scores, NEAREST))
    return Rows(rows.passages[best], rows.scores[best])


def _hit(
    quoter: Quoter, request: Request, passage: int, score: float, is_asked: bool, reach: int = 0
) -> Hit:
    index = quoter.index
    section = index.passages.section[passage]
    end = min(passage + 1 + reach, index.sections.spans.end[section])
    doc, hit = index.sections.doc[section], quoter.hit(0, score, range(passage, end))
    names = request.fields or [_field_of(each) for each in as_list(request.filters.where)]
    values = {name: fields.value(index, doc, name) for name in names if name}
    shown = {name: clipped(fields.one_line(text), LONGEST_VALUE) for name, text in values.items()}
    (excerpt,) = hit.excerpts
    text = excerpt.text if is_asked else clipped(excerpt.text, OPENING_CHARS * (1 + (not shown)))
    excerpt = replace(excerpt, text="" if request.fields else text)
    shown = {name: text or "-" for name, text in shown.items()}
    return replace(hit, doc_ids=[index.doc_id[doc]], excerpts=[excerpt], fields=shown)


def _field_of(condition: str) -> str:
    """The field that a condition tests, unless it also gives the value."""
    return next(
        (condition.partition(mark)[0].strip() for mark in ("!=", "~") if mark in condition), ""
    )


def _lengthen(
    quoter: Quoter, request: Request, rows: Rows, hits: dict[int, Hit], room: int
) -> None:
    """The best rows of a short list also quote the sentences that follow."""
    for row, hit in list(hits.items())[:SAMPLED]:
        longer = _hit(quoter, request, int(rows.passages[row]), hit.score, True, reach=1)
        if (room := room - len(longer.row()) + len(hit.row())) < 0:
            break
        hits[row] = longer


def hint(index: Index, request: Request, allowed: Allowed, wording: Wording) -> str:
    """For a question that wants all, a count or the latest: the matches' count and command."""
    asked, (passages, chances) = wording.question, wording.passages
    if not (asked.cues & {Cue.ALL, Cue.COUNT, Cue.LATEST, Cue.HISTORY} and len(passages)):
        return ""
    best = np.sort(passages[highest(chances, SAMPLED)])
    found = candidates.Candidates(wording.query, best, wording.units)
    shares = (found.in_context | found.in_fields).mean(axis=1)
    terms = np.sort(highest(found.weights * (shares > 0.6), 3)).tolist()
    matching = _with_terms(index, allowed, wording, terms, by_doc=False)
    count = len(np.unique(index.sections.topic[matching]))
    if not (terms and count):
        return ""
    only = request.filters
    given = [("entity", each) for each in as_list(only.entity)]
    given += [("source", only.source), ("since", only.since), ("until", only.until)]
    options = [part for name, value in given if value for part in (f"--{name}", value)]
    order = "newest" if Cue.LATEST in asked.cues else "date"
    words = " ".join(asked.terms[term] for term in terms)
    command = shlex.join(["corpusmap", "search", words, *options, "--sort", order])
    return f"To list all {counted(count, 'section')} with these words: {command}"
