"""Which rows a list has, and the passage that each quotes."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search import fields, phrases
from corpusmap_pipeline.search.evidence import candidates
from corpusmap_pipeline.search.filters import Allowed
from corpusmap_pipeline.search.request import Request
from corpusmap_pipeline.search.store.arrays import Array, among, highest, ranges
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.outline import COMMENT, Spans
from corpusmap_pipeline.search.store.segment import FRONT_MATTER, HEADING, IGNORED, TEXT
from corpusmap_pipeline.search.wordings import Wording, evidence

OPENING_PASSAGES = 4  # of a section, among which a row that no word chooses finds its quotation
NEAREST = 12  # rows, where nothing has every word
RANKED = 100  # puts the passages that got a close look above those that did not


class Grain(StrEnum):
    """What a row stands for."""

    SECTION = "section"  # the text under one heading, or a message
    DOCUMENT = "document"  # or a message
    FILE = "file"  # a document, or a whole conversation


def grain(request: Request) -> Grain:
    only = request.filters
    if request.fields and {*request.fields} <= {"title", "path"} and not (only.by or only.where):
        return Grain.FILE  # a thread's messages would all give the same line
    is_about_text = request.is_asked or only.entity or only.by
    return Grain.SECTION if is_about_text and not (request.fields or only.where) else Grain.DOCUMENT


class Rows(NamedTuple):
    """For each row, in reading order: the best passage to quote, and how well it matches."""

    passages: Array
    scores: Array


class Matcher:
    """Each mask is by section."""

    def __init__(self, index: Index, allowed: Allowed, grain: Grain) -> None:
        self.index, self.allowed, self.by_doc = index, allowed, grain != Grain.SECTION
        sections = index.sections
        self.unit = index.doc_unit[sections.doc]
        by_grain = {Grain.SECTION: sections.topic, Grain.DOCUMENT: sections.doc}
        self._row = by_grain.get(grain, self.unit)

    def row_of(self, passages: Array) -> Array:
        rows: Array = self._row[self.index.passages.section[passages]]
        return rows

    def _holding(self, passages: Array) -> Array:
        """The rows that have one of these passages. A title or a field serves all of its rows."""
        index, sections = self.index, self.index.sections
        kind, section = index.passages.kind[passages], index.passages.section[passages]
        is_label = (kind < TEXT) | (kind == FRONT_MATTER)
        is_own = (kind == HEADING) | ((kind == TEXT) & self.allowed.sections[section])
        docs, topics = np.zeros(len(index.doc_id), bool), np.zeros(len(sections.heading), bool)
        docs[sections.doc[section[is_label | (is_own & self.by_doc)]]] = True
        topics[sections.topic[section[is_own]]] = True
        return np.asarray(docs[sections.doc] | topics[sections.topic])

    def _mentions(self, entities: Array) -> Array:
        named = self.index.passages.of_entity
        return np.sort(named.values[named.places(entities)[0]])

    def _with_terms(self, wording: Wording) -> Array:
        """The allowed sections whose row has all the wording's terms and phrases."""
        found: Array = self.allowed.sections & wording.allowed_units[self.unit]
        asked, day = wording.question, self.index.sections.day
        # A date is matched by a section of that date, as well as by one that spells it.
        spelt = np.full(len(found), asked.date_words <= set(asked.terms))
        for term, postings in zip(asked.terms, wording.query.counts.postings, strict=True):
            narrowed = spelt if term in asked.date_words else found
            narrowed &= self._holding(postings.passages)
        if asked.period:
            found &= spelt | ((day >= asked.period.first) & (day <= asked.period.last))
        for phrase in wording.question.phrases if wording.has_phrases else ():
            if (holding := phrases.passages(self.index, phrase)) is not None:
                found &= self._holding(holding)
        return found

    def with_every_word(self, asked: list[Wording]) -> Array:
        found: Array = np.full(len(self.unit), not asked) & self.allowed.sections
        for each in asked:
            if (
                each.question.terms or each.has_phrases or each.question.period
            ) and not each.question.absent:
                found |= self._with_terms(each)
        return found

    def count(self, asked: list[Wording]) -> int:
        """How many rows a list of these wordings has."""
        found = self.rows(self.with_every_word(asked), asked, as_evidence=False)
        return len((one_to_a_record(self.index, found) if self.by_doc else found).passages)

    def rows(self, matching: Array, asked: list[Wording], as_evidence: bool) -> Rows:
        """Passages are scored by their chance of being evidence, or else by their words alone."""
        index, sections, entities = self.index, self.index.sections, self.allowed.entities
        chosen = np.flatnonzero(matching)
        first, end = sections.spans.take(chosen)
        passages, owner = ranges(
            first, end if asked or entities else np.minimum(end, first + OPENING_PASSAGES)
        )
        section, kind = chosen[owner], index.passages.kind[passages]
        scores = -2.0 * (kind != TEXT)
        # Whether the passage itself has a word, and each of the entities.
        is_own = np.full(len(passages), not asked)
        for each in asked:
            is_own |= each.query.passage_scores[passages] > 0
        if asked:
            scores += np.max([candidates.rough_scores(w.query, passages) for w in asked], axis=0)
        else:  # a row opens with its first words, but a comment does not stand for its record
            is_blank = index.passages.length(Spans(passages, passages + 1)) == 0
            scores -= 0.5 * (is_blank | (sections.kind[section] == COMMENT))
        if asked and as_evidence:
            likely, chances = evidence(asked)
            places = np.flatnonzero(among(likely, passages))
            scores[places] = RANKED + np.log(chances[likely.searchsorted(passages[places])])
        for meant in entities:
            has = among(self._mentions(meant), passages) | sections.written_by(meant)[section]
            scores, is_own = scores + has, is_own & (has | bool(asked))
        row = self._row[section]
        # What matches only by a title or a thread's subject is one row, not one for each part.
        unit, has_own = self.unit[section], np.bincount(row, is_own & (kind != IGNORED))[row] > 0
        kept = has_own | (np.bincount(unit, has_own)[unit] == 0)
        if asked or entities:
            row = np.where(has_own, row, row[unit.searchsorted(unit)])
            passages, row, scores = passages[kept], row[kept], scores[kept]
        return _best_of_each(passages, row, scores)


def _best_of_each(passages: Array, row: Array, scores: Array) -> Rows:
    order = np.lexsort((-scores, row))
    best = order[np.diff(row[order], prepend=-1) > 0]
    return Rows(passages[best], scores[best])


def one_to_a_record(index: Index, found: Rows) -> Rows:
    """A README and the file with its fields make one row. The better match stands for both."""
    docs = index.doc_of(found.passages)
    records = fields.records(index, docs)
    rows = _best_of_each(found.passages, records, found.scores + 1e-3 * (records == docs))
    order = np.argsort(rows.passages)
    return Rows(rows.passages[order], rows.scores[order])


def nearest(matcher: Matcher, asked: list[Wording]) -> Rows:
    """The rows that the default reply would quote."""
    passages, chances = evidence(asked)
    rows = _best_of_each(passages, matcher.row_of(passages), np.log(chances))
    best = np.sort(highest(np.exp(rows.scores), NEAREST))
    return Rows(rows.passages[best], RANKED + rows.scores[best])
