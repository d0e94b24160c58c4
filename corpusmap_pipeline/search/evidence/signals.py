"""The reasons to quote a passage. Each gives a number per candidate, and has a fitted weight."""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

import re

import numpy as np

from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.evidence.candidates import USUAL_PASSAGE, Candidates
from corpusmap_pipeline.search.matching import bm25_tf, weighted
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.segment import TEXT


def _scaled(scores: Array) -> Array:
    """As a share of the best candidate's, so that one weight serves any question."""
    return scores / max(scores.max(initial=0), 1e-9)


def _length(found: Candidates) -> Array:
    return found.index.passages.length(found.spans)


def words(found: Candidates) -> Array:
    """BM25 of the passage itself."""
    worth = bm25_tf(found.counts, _length(found) / USUAL_PASSAGE, k1=0.5, b=0.3)
    return _scaled(weighted(found.weights, worth))


def context(found: Candidates) -> Array:
    """It has the terms, or its title, heading or author's name has them."""
    return _scaled(weighted(found.weights, (found.counts > 0) | found.in_labels))


def neighbours(found: Candidates) -> Array:
    """The same, with the passages before and after it."""
    return _scaled(weighted(found.weights, found.nearby | found.in_labels))


def vicinity(found: Candidates) -> Array:
    return _scaled(weighted(found.weights, found.bm25(found.around(5), 8)))


def section(found: Candidates) -> Array:
    return _scaled(weighted(found.weights, found.bm25(found.sections, 5)))


def topic(found: Candidates) -> Array:
    return _scaled(weighted(found.weights, found.bm25(found.topics, 10)))


def document(found: Candidates) -> Array:
    return _scaled(
        weighted(
            found.query.weights,
            np.maximum(found.bm25(found.docs, 30), 0.6 * (found.in_title | found.in_fields)),
        )
    )


def title(found: Candidates) -> Array:
    return weighted(found.weights, found.in_title)


def heading(found: Candidates) -> Array:
    return weighted(found.weights, found.in_heading & ~found.in_title)


def fields(found: Candidates) -> Array:
    return weighted(found.weights, found.in_fields)


def author(found: Candidates) -> Array:
    """Somebody whom the question names wrote or said it."""
    return found.in_byline.any(axis=0)


def adjacency(found: Candidates) -> Array:
    """Terms that are neighbours in the question are neighbours in it."""
    return found.query.adjacency(*found.tokens, len(found), found.weights)


def unit_rank(found: Candidates) -> Array:
    """Its document or conversation ranks high, for its words or for the chain that leads to it."""
    return -np.log(found.unit_rank)


def unit_chance(found: Candidates) -> Array:
    return np.log(found.unit_score / found.unit_score.max() + 1e-4)


def period(found: Candidates) -> Array:
    """It is dated in the period that the question names."""
    day = found.index.sections.day[found.section]
    return found.query.in_period(day, day)


def opens_document(found: Candidates) -> Array:
    """A text's first sentences say what it is about."""
    return 1 / (1 + found.index.passages.nth[found.passages] / 2)


def opens_section(found: Candidates) -> Array:
    return found.passages == found.sections.first


def opens_topic(found: Candidates) -> Array:
    return 1 / (1 + (found.passages - found.topics.first))


def closes_topic(found: Candidates) -> Array:
    return 1 / (found.topics.end - found.passages)


def length(found: Candidates) -> Array:
    return np.log(np.minimum(_length(found), 2 * USUAL_PASSAGE) + 2)


def doc_length(found: Candidates) -> Array:
    return np.log(found.docs.end - found.docs.first)


def section_length(found: Candidates) -> Array:
    return np.log(found.sections.end - found.sections.first)


def repeated(found: Candidates) -> Array:
    return np.log(found.index.passages.repeats[found.passages].astype(float))


def ignored(found: Candidates) -> Array:
    return found.index.passages.kind[found.passages] != TEXT


def prose(found: Candidates) -> Array:
    return np.array(
        [len(re.findall(r" [a-zäöü]+(?= )", t)) / (len(t.split()) + 2) for t in found.texts]
    )


def digits(found: Candidates) -> Array:
    return np.array([bool(re.search(r"\d", re.sub(r"http\S+", "", t))) for t in found.texts])


def asks(found: Candidates) -> Array:
    return np.array([bool(re.search(r"\?(\s|$)", t)) for t in found.texts])


def entities(found: Candidates) -> Array:
    return np.log1p(found.index.passages.entities.sizes(found.passages))


def names(found: Candidates) -> Array:
    has = (found.counts > 0) | found.in_byline
    rows = [has[each.terms].all(axis=0) * each.idf for each in found.query.names if each.terms]
    return _scaled(np.sum([np.zeros(len(found)), *rows], axis=0))


def best_in_unit(found: Candidates) -> Array:
    s = words(found) + context(found)
    best = np.zeros(found.index.units)
    np.maximum.at(best, found.unit, s)
    return s >= best[found.unit]


def first_match(found: Candidates) -> Array:
    from corpusmap_pipeline.search.store.outline import Spans

    before = found.query.counts.within(Spans(found.docs.first, found.passages))
    return _scaled(weighted(found.weights, (found.counts > 0) / (1 + before)))


def thread_start(found: Candidates) -> Array:
    return found.doc == found.index.unit_doc[found.unit]


def recent(found: Candidates) -> Array:
    day = found.index.sections.day[found.section]
    return np.sort(day).searchsorted(day) / len(day) * (Cue.LATEST in found.query.question.cues)


def meaning(found: Candidates) -> Array:
    """It means much the same as the question. This needs the `semantic` extra."""
    similarity = found.query.similarity
    return np.zeros(len(found)) if similarity is None else similarity[found.passages]


ALL = (
    words,
    context,
    neighbours,
    vicinity,
    section,
    topic,
    document,
    title,
    heading,
    fields,
    author,
    adjacency,
    unit_rank,
    unit_chance,
    period,
    opens_document,
    opens_section,
    opens_topic,
    closes_topic,
    length,
    doc_length,
    section_length,
    repeated,
    ignored,
    prose,
    digits,
    asks,
    entities,
    names,
    best_in_unit,
    first_match,
    thread_start,
    recent,
    meaning,
)
