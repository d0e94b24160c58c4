"""The reasons to quote a passage. Each gives a number per candidate, and has a fitted weight."""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

import re

import numpy as np

from corpusmap_pipeline.search import cues
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.evidence.candidates import Candidates
from corpusmap_pipeline.search.matching import bm25_tf, weighted
from corpusmap_pipeline.search.store.arrays import Array, distinct
from corpusmap_pipeline.search.store.outline import NONE, TURN, Spans
from corpusmap_pipeline.search.store.segment import TEXT

USUAL_PASSAGE, USUAL_TOPIC = 20, 200  # terms
NEAR = 3  # passages
COMMON = 3.0  # the idf below which a word that two passages share means nothing
# A digit, or "v" and a digit, that starts a word. With the digit first, the scan is far faster.
_NUMBER = re.compile(r"\d(?:(?<![\w/#=?&%.-].)|(?<=[vV].)(?<![\w/#=?&%.-]..))")


def _scaled(scores: Array) -> Array:
    """As a share of the best candidate's, so that one weight serves any question."""
    return scores / max(scores.max(initial=0), 1e-9)


# What it has of the question.


def words(found: Candidates) -> Array:
    """BM25 of the passage itself."""
    length = found.index.passages.length(found.spans) / USUAL_PASSAGE
    return _scaled(weighted(found.weights, bm25_tf(found.counts, length, k1=0.5, b=0.3)))


def every_word(found: Candidates) -> Array:
    """It has nearly all the terms itself, as what grep finds for a few chosen words does."""
    has = (found.counts > 0) | found.in_byline
    return (weighted(found.weights, has) / (found.weights.sum() or 1)) ** 4


def context(found: Candidates) -> Array:
    """It, its neighbours, its title, its heading or its author's name have the terms."""
    return _scaled(weighted(found.weights, found.in_context))


def rare_words(found: Candidates) -> Array:
    """They have the rarest of the terms."""
    return _scaled(weighted(found.weights**3, found.in_context))


def subject_words(found: Candidates) -> Array:
    """They have the terms that name a subject: a text that uses one soon uses it again."""
    postings = found.query.question.postings
    again = np.array([np.count_nonzero(np.diff(each.passages) <= NEAR) for each in postings])
    burstiness = (again + 0.3) / (np.array([len(each.passages) for each in postings]) + 3)
    burstiness[[term for each in found.query.names for term in each.terms]] *= 2
    return _scaled(weighted(burstiness, found.in_context))


def first_use(found: Candidates) -> Array:
    """It is the first in its document to have them, and so likely to introduce the matter."""
    before = found.query.counts.within(Spans(found.docs.first, found.passages))
    return _scaled(weighted(found.weights, (found.counts > 0) / (1 + before)))


def adjacency(found: Candidates) -> Array:
    """Terms that are neighbours in the question are neighbours in it."""
    return found.query.adjacency(*found.tokens, len(found), found.weights)


def topic(found: Candidates) -> Array:
    """BM25 of all that stands under its heading."""
    length = found.index.passages.length(found.topics) / USUAL_TOPIC
    worth = bm25_tf(found.query.counts.within(found.topics), length)
    return _scaled(weighted(found.weights, worth))


def title(found: Candidates) -> Array:
    return weighted(found.weights, found.in_title)


def heading(found: Candidates) -> Array:
    return weighted(found.weights, found.in_heading & ~found.in_title)


def fields(found: Candidates) -> Array:
    """Its document's fields or file name have the terms."""
    return weighted(found.weights, found.in_fields)


def author(found: Candidates) -> Array:
    """Somebody whom the question names wrote or said it."""
    return found.in_byline.sum(axis=0) > 0


def period(found: Candidates) -> Array:
    """It is dated in the period that the question names."""
    day = found.index.sections.day[found.section]
    return found.query.in_period(day, day)


def recency(found: Candidates) -> Array:
    """It is newer than the others, and the question asks how things stand."""
    day = found.index.sections.day[found.section]
    return np.sort(day).searchsorted(day) / len(day) * (Cue.LATEST in found.query.question.cues)


def meaning(found: Candidates) -> Array:
    """It means much the same as the question. This needs the `semantic` extra."""
    similarity = found.query.similarity
    return np.zeros(len(found)) if similarity is None else similarity[found.passages]


# What leads to it.


def unit_rank(found: Candidates) -> Array:
    """Its document or conversation ranks high, for its words or for the chain that it lies on."""
    return -np.log(found.unit_rank)


def feedback(found: Candidates) -> Array:
    """It shares rare words, other than the question's, with good matches in other documents."""
    tokens, owners = found.tokens
    is_new = found.query.term_of_token[tokens] < 0
    owner, token = np.divmod(distinct(owners[is_new] << 16 | tokens[is_new]), 2**16)
    odds = np.exp(6 * context(found) + unit_rank(found)) * ~no_evidence(found)
    chance = _scaled(odds)[owner]
    _, in_unit = np.unique(found.unit[owner].astype(np.int64) << 16 | token, return_inverse=True)
    elsewhere = np.bincount(token, chance)[token] - np.bincount(in_unit, chance)[in_unit]
    idf = np.maximum(0, found.index.token_idf[token] - COMMON) ** 2
    shared = np.bincount(owner, np.sqrt(np.maximum(0, elsewhere)) * idf, len(found))
    return _scaled(np.sqrt(shared / np.sqrt(np.bincount(owner, minlength=len(found)) + 10)))


# What kind of text it is.


def opens_document(found: Candidates) -> Array:
    """A text's first sentences say what it is about."""
    return 1 / (1 + found.index.passages.nth[found.passages] / 2)


def opens_topic(found: Candidates) -> Array:
    return 1 / (1 + found.passages - found.topics.first)


def opens_thread(found: Candidates) -> Array:
    """It is no reply."""
    return found.doc == found.index.unit_doc[found.unit]


def conclusion(found: Candidates) -> Array:
    """It is labelled as a decision or a summary, or stands under such a heading."""
    headings = found.index.sections.heading[found.topic]
    listed = distinct(headings[headings != NONE])
    is_conclusion = [
        Cue.CONCLUSION in cues.found_in(path.rpartition(" > ")[2])
        for path in found.index.texts(listed)
    ]
    return np.isin(headings, listed[is_conclusion]) | [*map(cues.is_conclusion, found.texts)]


def document_length(found: Candidates) -> Array:
    """The longer a document, the more of its passages match by chance."""
    return np.log(found.docs.end - found.docs.first)


def spoken(found: Candidates) -> Array:
    """Speech says less in a line than notes do, unless the question asks for its speaker."""
    return (found.index.sections.kind[found.section] == TURN) & ~author(found)


def no_evidence(found: Candidates) -> Array:
    """It is quoted mail, a template or front matter."""
    return found.index.passages.kind[found.passages] != TEXT


def repeated(found: Candidates) -> Array:
    """Other places have the same words, as they have a signature or a notice."""
    return np.log(found.index.passages.repeats[found.passages].astype(float))


def prose(found: Candidates) -> Array:
    """It is made of plain words, and is no code, log or list of links."""
    split = (text.split() for text in found.texts)
    return np.array([sum(map(str.isalpha, each)) / (len(each) + 2) for each in split])


def numbers(found: Candidates) -> Array:
    """It gives a figure, a date or a version."""
    return np.array([bool(_NUMBER.search(text)) for text in found.texts])


def asks(found: Candidates) -> Array:
    """It asks a question, and so seldom answers one."""
    return np.array(["?" in text and ("? " in text or "?\n" in text) for text in found.texts])


ALL = (
    *(words, every_word, context, rare_words, subject_words, first_use, adjacency, topic),
    *(title, heading, fields, author, period, recency, meaning, unit_rank, feedback),
    *(opens_document, opens_topic, opens_thread, conclusion, document_length, spoken),
    *(no_evidence, repeated, prose, numbers, asks),
)
