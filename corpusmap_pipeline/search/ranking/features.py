"""What a question asks for, and which units and passages of the whole map offer each part of it."""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpusmap_pipeline.search import matching, periods, phrases
from corpusmap_pipeline.search.matching import Match, TermCounts, idf
from corpusmap_pipeline.search.name_spotting import Name
from corpusmap_pipeline.search.question import Question
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, among, distinct, highest
from corpusmap_pipeline.search.store.encoder import LENGTH, encoder
from corpusmap_pipeline.search.store.index import CONTAINER, SUBJECT, Index, Postings, merged

MOST_QUOTED = 3


@dataclass(frozen=True)
class Named:
    """Where the map has one of the question's names."""

    name: Name
    terms: list[int]  # its places among the question's terms
    units: Array  # whether each unit has it
    subjects: Array  # the units that are about it
    idf: float
    is_scope: bool  # it has channels or folders of its own, so it says where to look


class QueryFeatures:
    def __init__(self, index: Index, question: Question) -> None:
        self.index, self.question = index, question
        self.names = [_named(index, question, name) for name in question.names]
        if not question.insists_on_phrases:
            self.names += [_quoted(index, phrase) for phrase in question.phrases[:MOST_QUOTED]]
        named = [each.entities for each in question.names]
        # By section: whether somebody whom the question names wrote it.
        self.is_by_named = index.sections.written_by(np.concatenate([np.empty(0, int), *named]))
        terms = range(len(question.terms))
        self.matches = [self._match(at) for at in terms]
        self.counts = TermCounts([self._postings(at) for at in terms])
        self.idfs = idf(index.units, np.array([len(each.units) for each in self.matches]))
        # Scores are divided by this, so that the same weights serve short and long questions.
        self.scale = float(np.linalg.norm(self.idfs)) or 1.0
        self.weights = self.idfs / self.scale
        # The cosine between the question and each passage, if the map has vectors.
        self.similarity: Array | None = None
        self.unit_similarity = np.zeros(index.units, np.float32)
        if index.model and words.WORD.search(question.text):
            vector = encoder(index.model).vector(question.text)
            self.similarity = index.dot_products(vector) / LENGTH**2
            np.maximum.at(self.unit_similarity, index.passages.unit, self.similarity)

    def _names_with(self, term: int) -> list[Named]:
        return [each for each in self.names if term in each.terms and not each.name.is_attribute]

    def _match(self, term: int) -> Match:
        """A term of a name is also found in each unit that has the entity, by whatever name."""
        match = matching.worth(self.index, self.question.postings[term])
        if not (names := self._names_with(term)):
            return match
        worth = np.any([each.units for each in names], axis=0) * TUNING.alias_worth
        worth[match.units] = np.maximum(worth[match.units], match.scores)
        units = np.flatnonzero(worth > 0)
        return Match(units, worth[units])

    def _postings(self, term: int) -> Postings:
        """And so it is in each passage that names the entity."""
        parts, named = [self.question.postings[term]], self.index.passages.of_entity
        for each in self._names_with(term):
            passages = named.values[named.places(each.name.entities)[0]]
            parts.append(Postings(passages, np.ones(len(passages), np.uint8)))
        return merged(parts) if len(parts) > 1 else parts[0]

    @cached_property
    def passage_weights(self) -> Array:
        """The terms' weights by their rarity among passages."""
        holding = np.array([len(each.passages) for each in self.counts.postings])
        idfs = idf(len(self.index.passages), holding)
        return idfs / (np.linalg.norm(idfs) or 1.0)

    @cached_property
    def passage_scores(self) -> Array:
        """For every passage, the weights of the terms that it holds."""
        return self.counts.summed(self.passage_weights, len(self.index.passages))

    @cached_property
    def term_of_token(self) -> Array:
        """The place of each possible token among the question's terms, or -1."""
        places = np.full(2**16, -1, np.int16)
        for at, term in enumerate(self.question.terms):
            places[[each % 2**16 for each in self.index.terms(term)]] = at
        return places

    def adjacency(self, tokens: Array, owners: Array, count: int, weights: Array) -> Array:
        """For each owner of tokens, the weight of the question's pairs of terms that it has."""
        asked, terms = np.array(self.question.places(self.question.text), int), len(weights)
        worth = np.zeros((terms, terms))
        worth[asked[:-1], asked[1:]] = np.minimum(weights[asked[:-1]], weights[asked[1:]])
        term = self.term_of_token.take(tokens)
        at = np.flatnonzero((term[:-1] >= 0) & (term[1:] >= 0) & (owners[:-1] == owners[1:]))
        pairs = distinct((owners[at] * terms + term[at]) * terms + term[at + 1])
        owner, pair = np.divmod(pairs, worth.size or 1)
        return np.bincount(owner, worth.ravel()[pair], count)

    def in_period(self, first: Array, last: Array) -> Array:
        """1 for dates within the question's period, and less the further outside they lie."""
        if not (period := self.question.period):
            return np.zeros(len(first))
        start, end = periods.in_days(np.array(period))
        outside = np.maximum(start - periods.in_days(last), periods.in_days(first) - end)
        slack = min(TUNING.date_slack * (end - start + 1), TUNING.most_slack_days)
        return np.exp(-np.maximum(outside, 0) / slack) * (first > 0)

    def rough_scores(self, allowed: Array) -> Array:
        """BM25 and the names: cheap enough for every unit, and good enough to choose candidates."""
        index, scores = self.index, np.zeros(self.index.units)
        for weight, (units, worth) in zip(self.weights, self.matches, strict=True):
            scores[units] += weight * worth
        for each in self.names:
            scores[each.units] += each.idf / self.scale * (0.3 + each.is_scope)
            scores[each.subjects] += each.idf / self.scale * 0.5
        similar = highest(self.unit_similarity * allowed, TUNING.similar)
        scores[similar] += self.unit_similarity[similar]
        if self.question.period:
            scores += 0.3 * self.in_period(index.first_day, index.last_day) * (scores > 0)
        return scores * allowed

    def followed(self, entities: Array) -> Array:
        """Whether each is worth following. The question's own entities lead to nothing new."""
        own = [each.name.entities for each in self.names if not each.name.is_attribute]
        return ~among(np.sort(np.concatenate([entities[:0], *own])), entities)


def _named(index: Index, question: Question, name: Name) -> Named:
    """An attribute only says who is meant: nothing is about it."""
    units = index.units_with(name.entities)
    places, _ = index.entity_units.places(name.entities[: 0 if name.is_attribute else None])
    roles = index.unit_role[places]
    return Named(
        name,
        question.places(name.surface),
        units,
        subjects=distinct(index.entity_units.values[places[roles == SUBJECT]]),
        idf=float(idf(index.units, int(units.sum()))),
        is_scope=bool((roles == CONTAINER).sum() > TUNING.scope_share * len(roles)),
    )


def _quoted(index: Index, phrase: str) -> Named:
    """A quoted phrase is a name that the map may not know."""
    units, _ = phrases.holding(index, [phrase], np.ones(index.units, bool))
    none = np.empty(0, np.int64)
    rare = float(idf(index.units, int(units.sum()))) * bool(units.any())
    return Named(Name(phrase, none, []), [], units, none, rare, is_scope=False)
