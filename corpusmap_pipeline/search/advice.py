"""The last line of a reply: whether a list is complete, and how to get what is left out."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from corpusmap_pipeline.search import categories, cues, fields, periods, phrases, reported, rows
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.evidence.candidates import Candidates
from corpusmap_pipeline.search.filters import Filters, as_list, counted
from corpusmap_pipeline.search.request import Request
from corpusmap_pipeline.search.results import Results
from corpusmap_pipeline.search.rows import Grain
from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TEXT
from corpusmap_pipeline.search.wordings import Wording

SAMPLED, HINT_TERMS = 6, 2  # the best passages, and how many of the terms that they share are used
MOST_COUNTED = 50_000  # documents of a map in which a question's conditions are counted
_LISTING_CUES = frozenset({Cue.ALL, Cue.COUNT, Cue.LATEST, Cue.HISTORY})


def of_list(request: Request, results: Results, noun: Grain, is_exact: bool) -> str:
    shown, total = len(results.hits), counted(results.total, noun)
    if not results.total:
        return "Nothing matches."
    if not is_exact:
        return f"Incomplete: no {noun} has every word, so these are the nearest."
    if results.is_complete:
        return f"Complete: {total}{' with every word' * request.is_asked}."
    which, more = "most relevant " * request.is_asked, request.offset + shown
    if more >= results.total:
        return f"End of the list: the last {shown} of {total}."
    return f"Incomplete: {shown} {which}of {total}. Narrow it, or go on with --offset {more}."


def in_text_only(index: Index, only: Filters, listed: Array) -> str:
    """A caveat, where documents fail a condition but their text has its value.

    A field that is filled in settles the matter. A title does not, and nor does a missing field.
    """
    for at, (name, operator, value) in enumerate(only.conditions):
        if operator == "!=" or not fields.is_free_text(index, name):
            continue
        if (passages := phrases.passages(index, value)) is None:
            continue
        passages = passages[index.passages.kind[passages] == TEXT]
        others = replace(only, where=[c for n, c in enumerate(as_list(only.where)) if n != at])
        passages = passages[others.allowed(index).sections[index.passages.section[passages]]]
        docs = np.setdiff1d(index.doc_of(passages), listed)
        unlisted = {*fields.records(index, docs).tolist()} - {
            *fields.records(index, listed).tolist()
        }
        if count := sum(name == "title" or not fields.value(index, doc, name) for doc in unlisted):
            return f' Not listed: {counted(count, "document")} with "{value}" only in the text.'
    return ""


def how_to_list(index: Index, request: Request, wordings: list[Wording]) -> str:
    """For a question that wants all, a count or the latest: the matches' count and command."""
    wording, *others = wordings  # whoever gives several is writing keywords, and no question
    if others or not (wording.question.cues & _LISTING_CUES and len(wording.passages.passages)):
        return ""
    for listing in _lists(index, request.filters, wording):
        grain = rows.grain(listing)
        if count := reported.scope(index, listing).matches(index, grain):
            having = ["words"] * listing.is_asked + ["fields"] * bool(listing.filters.where)
            what = f"{counted(count, grain)} with these {' and '.join(having)}"
            return f"To list all {what}: {_command(listing)}"
    return ""


def _lists(index: Index, only: Filters, wording: Wording) -> Iterator[Request]:
    """The lists that may hold what a question asks for, the most exact first."""
    asked = wording.question
    text = cues.without(asked.text, _LISTING_CUES)
    order = "newest" if Cue.LATEST in asked.cues else "date"
    wants_all = bool(asked.cues & {Cue.ALL, Cue.COUNT})
    # The count reads each record that may match, which takes too long in a very large map.
    if wants_all and len(index.doc_id) <= MOST_COUNTED:
        undated = periods.without(text, index.summary.months)
        conditions, rest = categories.in_question(index, undated, asked.language)
        if conditions:
            narrowed = replace(only, where=["".join(each) for each in conditions])
            if asked.period and not (only.since or only.until):
                since, until = periods.as_options(asked.period)
                narrowed = replace(narrowed, since=since, until=until)
            yield Request([_keywords(wording, rest)], narrowed, sort=order)
    words = _keywords(wording, cues.without(text, frozenset({Cue.RECORD})))
    # A list has the words, so it would give the opposite of a question that denies them.
    if words and Cue.NOT not in asked.cues:
        shown = ["title"] * (wants_all and Cue.RECORD in asked.cues)
        yield Request([words], only, sort=order, fields=shown)


def _keywords(wording: Wording, text: str) -> str:
    """Of the question's terms in the text, the rarest that most of the best passages have."""
    asked, (passages, chances) = wording.question, wording.passages
    best = Candidates(wording.search, np.sort(passages[highest(chances, SAMPLED)]))
    shares = (best.in_context | best.in_fields).mean(axis=1)
    is_kept = (shares >= 0.5) & np.isin(np.arange(len(shares)), asked.places(text))
    terms = np.sort(highest(best.weights * shares * is_kept, HINT_TERMS)).tolist()
    return " ".join(asked.terms[term] for term in terms)


def _command(listing: Request) -> str:
    chosen = {**vars(listing.filters), "fields": listing.fields, "sort": listing.sort}
    given = ((name, each) for name, values in chosen.items() for each in as_list(values))
    options = [part for name, value in given for part in (f"--{name}", value)]
    return shlex.join(["corpusmap", "search", *filter(None, listing.wordings), *options])
