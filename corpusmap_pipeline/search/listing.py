"""Lists and histories: one line for each record, message or section that matches."""

import re
import shlex

import numpy as np
from msgspec.structs import replace

from corpusmap_pipeline.search import fields, rows
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.evidence.candidates import Candidates
from corpusmap_pipeline.search.filters import Allowed, as_list, counted
from corpusmap_pipeline.search.quoting import Quoter
from corpusmap_pipeline.search.request import Request
from corpusmap_pipeline.search.results import Hit, Results, clipped
from corpusmap_pipeline.search.rows import Grain, Matcher, Rows
from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.wordings import Wording

ADVICE_CHARS = 100  # kept free for the last line
LONGEST_VALUE = 300  # characters of a field
OPENING_CHARS = 160  # of a row's quotation, where no words were asked for
LENGTHENED = 3  # rows, and the passages that the best of them gains
SAMPLED, HINT_TERMS = 6, 2  # the best passages, and how many of the terms that they share are used
_LISTING_CUES = {Cue.ALL, Cue.COUNT, Cue.LATEST, Cue.HISTORY}


def fill(
    index: Index, request: Request, allowed: Allowed, wordings: list[Wording], results: Results
) -> Results:
    for name in request.fields:
        fields.check(index, name)
    asked = [each for each in wordings if each.question.text]
    grain = _grain(request)
    matcher = Matcher(index, allowed, grain)
    matching = matcher.with_every_word(asked)
    is_exact = bool(matching.any()) or not asked
    found = matcher.rows(matching, asked) if is_exact else rows.nearest(index, asked)
    day = index.sections.day[index.passages.section[found.passages]].astype(np.int64)
    # Undated rows come last in either order.
    by_date = np.where(day > 0, day, 2**31) if request.sort == "date" else -day
    order = _by_relevance(index, found) if asked else np.argsort(by_date, kind="stable")

    room = request.room - len(str(results)) - ADVICE_CHARS
    hits = _fitting(Quoter(index), request, found, order[request.offset :][: request.k], room)
    shown = sorted(hits, key=lambda row: (by_date[row], row)) if request.sort else list(hits)
    ranked = [replace(hits[row], rank=n) for n, row in enumerate(shown, request.offset + 1)]
    is_complete = is_exact and len(ranked) == len(order)
    results = replace(results, hits=ranked, total=len(order), is_complete=is_complete)
    return replace(results, advice=_advice(request, results, grain, is_exact))


def _grain(request: Request) -> Grain:
    only = request.filters
    if request.fields and {*request.fields} <= {"title", "path"} and not (only.by or only.where):
        return Grain.FILE  # a thread's messages would all give the same line
    is_about_text = request.is_asked or only.entity or only.by
    return Grain.SECTION if is_about_text and not (request.fields or only.where) else Grain.DOCUMENT


def _by_relevance(index: Index, found: Rows) -> Array:
    """Each unit's best row comes before any unit's second."""
    unit = index.passages.unit[found.passages]
    nth = np.empty(len(unit), int)
    nth[np.lexsort((-found.scores, unit))] = np.arange(len(unit)) - unit.searchsorted(unit)
    return np.lexsort((-found.scores, nth > 0))


def _fitting(
    quoter: Quoter, request: Request, found: Rows, order: Array, room: int
) -> dict[int, Hit]:
    hits: dict[int, Hit] = {}
    for row in order.tolist():
        hit = _hit(quoter, request, found, row, passages=1)
        if len(hit.row()) >= room and hits:
            break
        hits[row], room = hit, room - len(hit.row()) - 1
    # What somebody said on a matter often takes more than a sentence.
    is_a_history = request.sort and len(hits) > LENGTHENED
    best = list(hits)[: LENGTHENED * (request.is_asked and not is_a_history)]
    for nth, row in enumerate(best):
        longer = _hit(quoter, request, found, row, passages=1 + LENGTHENED - nth)
        if (left := room - len(longer.row()) + len(hits[row].row())) >= 0:
            hits[row], room = longer, left
    return hits


def _hit(quoter: Quoter, request: Request, found: Rows, row: int, passages: int) -> Hit:
    index, first = quoter.index, int(found.passages[row])
    section = index.passages.section[first]
    end, doc = min(first + passages, index.sections.spans.end[section]), index.sections.doc[section]
    hit = quoter.hit(0, found.scores[row], range(first, end))
    # A condition that does not give its field's value has it printed.
    tested = (re.match(r"([^=~!]+?)\s*(?:!=|~)", each) for each in as_list(request.filters.where))
    names = request.fields or [each[1].strip() for each in tested if each]
    values = {name: fields.one_line(fields.value(index, doc, name)) for name in names}
    (excerpt,) = hit.excerpts
    text = excerpt.text if request.is_asked else clipped(excerpt.text, OPENING_CHARS)
    return replace(
        hit,
        doc_ids=[index.doc_id[doc]],
        excerpts=[replace(excerpt, text="" if request.fields else text)],
        fields={name: clipped(value, LONGEST_VALUE) or "-" for name, value in values.items()},
    )


def _advice(request: Request, results: Results, noun: Grain, is_exact: bool) -> str:
    shown, total = len(results.hits), counted(results.total, noun)
    if not results.total:
        return "Nothing matches."
    if not is_exact:
        return f"Incomplete: no {noun} has every word, so these are the nearest. Use fewer words."
    if results.is_complete:
        return f"Complete: {total}{' with every word' * request.is_asked}."
    which, more = "most relevant " * request.is_asked, request.offset + shown
    rest = f" Narrow it, or go on with --offset {more}." if more < results.total else ""
    return f"Incomplete: {shown} {which}of {total}.{rest}"


def hint(index: Index, request: Request, allowed: Allowed, wording: Wording) -> str:
    """For a question that wants all, a count or the latest: the matches' count and command."""
    asked, (passages, chances) = wording.question, wording.passages
    if not (asked.cues & _LISTING_CUES and len(passages)):
        return ""
    best = Candidates(wording.query, np.sort(passages[highest(chances, SAMPLED)]), wording.units)
    shares = (best.in_context | best.in_fields).mean(axis=1)
    terms = np.sort(highest(best.weights * shares * (shares >= 0.5), HINT_TERMS)).tolist()
    if not terms:
        return ""
    only, words = request.filters, " ".join(asked.terms[term] for term in terms)
    shorter = Wording(index, words, allowed, request.strategy)
    matcher = Matcher(index, allowed, Grain.SECTION)
    if not (count := matcher.count(shorter)):
        return ""
    given = ((name, each) for name, values in vars(only).items() for each in as_list(values))
    options = [part for name, value in given for part in (f"--{name}", value)]
    order = "newest" if Cue.LATEST in asked.cues else "date"
    command = shlex.join(["corpusmap", "search", words, *options, "--sort", order])
    return f"To list all {counted(count, 'section')} with these words: {command}"
