"""The last line of a reply: whether a list is complete, and how to get what is left out."""

import shlex
from dataclasses import replace

import numpy as np

from corpusmap_pipeline.search import fields, phrases
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.evidence.candidates import Candidates
from corpusmap_pipeline.search.filters import Allowed, Filters, as_list, counted
from corpusmap_pipeline.search.request import Request
from corpusmap_pipeline.search.results import Results
from corpusmap_pipeline.search.rows import Grain, Matcher
from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TEXT
from corpusmap_pipeline.search.wordings import Wording

SAMPLED, HINT_TERMS = 6, 2  # the best passages, and how many of the terms that they share are used
_LISTING_CUES = {Cue.ALL, Cue.COUNT, Cue.LATEST, Cue.HISTORY}


def of_list(request: Request, results: Results, noun: Grain, is_exact: bool) -> str:
    shown, total = len(results.hits), counted(results.total, noun)
    if not results.total:
        return "Nothing matches."
    if not is_exact:
        return f"Incomplete: no {noun} has every word, so these are the nearest."
    if results.is_complete:
        return f"Complete: {total}{' with every word' * request.is_asked}."
    which, more = "most relevant " * request.is_asked, request.offset + shown
    rest = f" Narrow it, or go on with --offset {more}." if more < results.total else ""
    return f"Incomplete: {shown} {which}of {total}.{rest}"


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


def how_to_list(index: Index, request: Request, allowed: Allowed, wordings: list[Wording]) -> str:
    """For a question that wants all, a count or the latest: the matches' count and command."""
    wording, *others = wordings  # whoever gives several is writing keywords, and no question
    asked, (passages, chances) = wording.question, wording.passages
    if others or not (asked.cues & _LISTING_CUES and len(passages)):
        return ""
    best = Candidates(wording.search, np.sort(passages[highest(chances, SAMPLED)]))
    shares = (best.in_context | best.in_fields).mean(axis=1)
    terms = np.sort(highest(best.weights * shares * (shares >= 0.5), HINT_TERMS)).tolist()
    if not terms:
        return ""
    only, words = request.filters, " ".join(asked.terms[term] for term in terms)
    shorter = Wording(index, words, allowed, request.strategy)
    if not (count := Matcher(index, allowed, Grain.SECTION).count([shorter])):
        return ""
    given = ((name, each) for name, values in vars(only).items() for each in as_list(values))
    options = [part for name, value in given for part in (f"--{name}", value)]
    order = "newest" if Cue.LATEST in asked.cues else "date"
    command = shlex.join(["corpusmap", "search", words, *options, "--sort", order])
    return f"To list all {counted(count, 'section')} with these words: {command}"
