"""The reasons to quote a passage. Each gives a number per candidate, and has a fitted weight."""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

import re

import numpy as np

from corpusmap_pipeline.search import cues
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.evidence.candidates import Candidates
from corpusmap_pipeline.search.matching import bm25_tf, scaled, weighted
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.outline import TURN, Spans
from corpusmap_pipeline.search.store.segment import TEXT

USUAL_TOPIC = 200  # terms
# A digit, or "v" and a digit, that starts a word. With the digit first, the scan is far faster.
_NUMBER = re.compile(r"\d(?:(?<![\w/#=?&%.-].)|(?<=[vV].)(?<![\w/#=?&%.-]..))\d*([.,]\d)?")


# What it has of the question.


def every_word(found: Candidates) -> Array:
    """It has nearly all the terms itself, as what grep finds for a few chosen words does."""
    has = found.in_text | found.in_byline
    return (weighted(found.weights, has) / (found.weights.sum() or 1)) ** 4


def context(found: Candidates) -> Array:
    """It, its neighbours, its title, its heading or its author's name have the terms."""
    return scaled(weighted(found.weights, found.in_context))


def wide_context(found: Candidates) -> Array:
    """They, or the passages a little further away, have the terms."""
    return scaled(weighted(found.weights, found.in_wide_context))


def names(found: Candidates) -> Array:
    """Its context or its document's fields have the names, or its unit has a quoted phrase."""
    has, named = found.in_context | found.in_fields, found.query.names
    idfs = np.array([each.idf for each in named])
    rows = [has[each.terms].all(axis=0) if each.terms else each.units[found.unit] for each in named]
    return weighted(idfs / (idfs.sum() or 1), np.array(rows, float).reshape(len(named), len(found)))


def first_use(found: Candidates) -> Array:
    """It is the first in its document to have the terms, and so likely to introduce the matter."""
    before = found.query.counts.within(Spans(found.docs.first, found.passages))
    return scaled(weighted(found.weights, found.in_text / (1 + before)))


def topic(found: Candidates) -> Array:
    """BM25 of all that stands under its heading."""
    length = found.index.passages.length(found.topics) / USUAL_TOPIC
    worth = bm25_tf(found.query.counts.within(found.topics), length)
    return scaled(weighted(found.weights, worth))


def heading(found: Candidates) -> Array:
    return weighted(found.weights, found.in_heading & ~found.in_title)


def fields(found: Candidates) -> Array:
    """Its document's fields or file name have the terms."""
    return weighted(found.weights, found.in_fields)


def period(found: Candidates) -> Array:
    """It is dated in the period that the question names."""
    day = found.index.sections.day[found.section]
    return found.query.in_period(day, day)


def meaning(found: Candidates) -> Array:
    """It means much the same as the question. This needs the `semantic` extra."""
    similarity = found.query.similarity
    return np.zeros(len(found)) if similarity is None else similarity[found.passages]


def unit_rank(found: Candidates) -> Array:
    """Its document or conversation ranks high, for its words or for the chain that it lies on."""
    return -np.log(found.search.unit_rank[found.unit].astype(float))


# Where it stands.


def recency(found: Candidates) -> Array:
    """It is newer than the other candidates. An undated one counts as neither new nor old."""
    day = found.index.sections.day[found.section]
    dated = np.sort(day[day > 0])
    earlier = (dated.searchsorted(day) + dated.searchsorted(day, "right")) / 2
    return np.where(day > 0, earlier / max(1, len(dated)), 0.5)


def opens_document(found: Candidates) -> Array:
    """A text's first sentences say what it is about."""
    return 1 / (1 + found.index.passages.nth[found.passages] / 2)


def opens_topic(found: Candidates) -> Array:
    return 1 / (1 + found.passages - found.topics.first)


def unit_length(found: Candidates) -> Array:
    """The longer a unit, the more of its passages match by chance."""
    return np.log1p(found.index.unit_length[found.unit]) / 2


def spoken(found: Candidates) -> Array:
    """Speech says less in a line than notes do, unless the question asks for its speaker."""
    return (found.index.sections.kind[found.section] == TURN) & ~found.in_byline.any(axis=0)


def no_evidence(found: Candidates) -> Array:
    """It is quoted mail, a template or front matter."""
    return found.index.passages.kind[found.passages] != TEXT


# What its text is like. These read the text, so only the second round has them.


def proximity(found: Candidates) -> Array:
    """Different terms of the question stand close together in it, and best in their own order."""
    tokens, owners = found.tokens
    term = found.query.term_of_token[tokens]
    at = np.flatnonzero(term >= 0)
    left, right = at[:-1], at[1:]
    worth = np.minimum(found.weights[term[left]], found.weights[term[right]]) / (right - left)
    is_pair = (owners[left] == owners[right]) & (term[left] != term[right])
    worth *= is_pair * np.where(term[left] < term[right], 1, 0.5)
    return np.sqrt(np.bincount(owners[left], worth, len(found)))


def first_person(found: Candidates) -> Array:
    """Its writer speaks of themselves, and the question does not ask for that writer."""
    is_impersonal = [*map(cues.spellings(Cue.SELF).isdisjoint, found.words)]
    return ~np.array(is_impersonal, bool) & ~found.in_byline.any(axis=0)


def prose(found: Candidates) -> Array:
    """It is made of plain words, and is no code, log or list of links."""
    return np.array([sum(map(str.isalpha, each)) / (len(each) + 2) for each in found.words])


def numbers(found: Candidates) -> Array:
    """It gives a figure. A version or an amount with decimals counts double."""
    figures = map(_NUMBER.findall, found.texts)
    return np.array([(bool(each) + any(each)) / 2 for each in figures])


def asks(found: Candidates) -> Array:
    """It asks a question, and so seldom answers one."""
    return np.array(["?" in text and ("? " in text or "?\n" in text) for text in found.texts])


CHEAP = (
    *(every_word, context, wide_context, names, first_use, topic, heading, fields),
    *(period, meaning, unit_rank, recency, opens_document, opens_topic),
    *(unit_length, spoken, no_evidence),
)
OF_TEXT = (proximity, first_person, prose, numbers, asks)
