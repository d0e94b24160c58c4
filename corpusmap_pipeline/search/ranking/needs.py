"""What a question asks for, and which units of the whole map offer each part of it."""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

from dataclasses import dataclass
from functools import reduce

import numpy as np

from corpusmap_pipeline.search import matching, phrases
from corpusmap_pipeline.search.matching import Match, idf
from corpusmap_pipeline.search.question import MOST_ALIASES, Name, Question
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, among, distinct, highest
from corpusmap_pipeline.search.store.encoder import LENGTH, encoder
from corpusmap_pipeline.search.store.index import CONTAINER, SUBJECT, Index

MOST_QUOTED = 3
COMMONEST_ALIAS = 200_000  # postings


@dataclass(frozen=True)
class Named:
    """Where the map has one of the question's names."""

    name: Name
    units: Array  # whether each unit has it
    subjects: Array  # the units that are about it
    rarity: float
    is_scope: bool  # it has channels or folders of its own, so it says where to look
    renamings: list[Array]  # for each of its other names, the units that give both


class QueryFeatures:
    def __init__(self, index: Index, question: Question) -> None:
        self.index, self.question = index, question
        self.names = [_named(index, name) for name in question.names]
        if not question.insists_on_phrases:
            self.names += [_quoted(index, phrase) for phrase in question.phrases[:MOST_QUOTED]]
        self.matches = [self._match(at) for at in range(len(question.terms))]
        self.rarities = idf(index.units, np.array([len(each.units) for each in self.matches]))
        # Scores are divided by this, so that the same weights serve short and long questions.
        self.scale = float(np.linalg.norm(self.rarities)) or 1.0
        self.weights = self.rarities / self.scale
        # The cosine between the question and each unit's nearest passage, if the map has vectors.
        self.likeness: Array = np.zeros(index.units, np.float32)
        if index.model and words.WORD.search(question.text):
            self.likeness = index.likeness(encoder(index.model).vector(question.text)) / LENGTH**2

    def _match(self, at: int) -> Match:
        """A term of a name is also found wherever the entity is, by whatever name."""
        match, term = (
            matching.worth(self.index, self.question.postings[at]),
            self.question.terms[at],
        )
        holders = [n.units for n in self.names if term in n.name.terms and not n.name.is_attribute]
        if not holders:
            return match
        worth = np.any(holders, axis=0) * TUNING.alias_worth
        worth[match.units] = np.maximum(worth[match.units], match.scores)
        units = np.flatnonzero(worth)
        return Match(units, worth[units])

    def rough_scores(self, allowed: Array) -> Array:
        """BM25 and the names: cheap enough for every unit, and good enough to choose candidates."""
        scores = np.zeros(self.index.units)
        for weight, (units, worth) in zip(self.weights, self.matches, strict=True):
            scores[units] += weight * worth
        for each in self.names:
            scores[each.units] += each.rarity / self.scale * (0.3 + each.is_scope)
            scores[each.subjects] += each.rarity / self.scale * 0.5
        alike = highest(self.likeness * allowed, TUNING.alike)
        scores[alike] += self.likeness[alike]
        return scores * allowed

    def followed(self, entities: Array) -> Array:
        """Whether each is worth following. The question's own entities lead to nothing new."""
        own = [each.name.entities for each in self.names if not each.name.is_attribute]
        return ~among(np.sort(np.concatenate([entities[:0], *own])), entities)


def _named(index: Index, name: Name) -> Named:
    """An attribute only says who is meant: nothing is about it, and it has no other name."""
    units = index.units_with(name.entities)
    places, _ = index.entity_units.places(name.entities[: 0 if name.is_attribute else None])
    roles = index.unit_role[places]
    return Named(
        name,
        units,
        subjects=distinct(index.entity_units.values[places[roles == SUBJECT]]),
        rarity=float(idf(index.units, int(units.sum()))),
        is_scope=bool((roles == CONTAINER).sum() > TUNING.scope_share * len(roles)),
        renamings=_renamings(index, name) if len(name.entities) == 1 and len(roles) else [],
    )


def _quoted(index: Index, phrase: str) -> Named:
    """A quoted phrase is a name that the map may not know."""
    units, _ = phrases.holding(index, [phrase], np.ones(index.units, bool))
    none = np.empty(0, np.int64)
    rare = float(idf(index.units, int(units.sum()))) * bool(units.any())
    return Named(Name(phrase, none, []), units, none, rare, is_scope=False, renamings=[])


def _renamings(index: Index, name: Name) -> list[Array]:
    found = []
    for alias in index.aliases(name.entities[0])[:MOST_ALIASES]:
        terms = words.asked(alias)
        if not terms or set(terms) & set(name.terms):
            continue
        if index.frequencies(terms := terms + name.terms).sum() <= COMMONEST_ALIAS:
            holding = sorted((each.passages for each in index.postings(terms)), key=len)
            both = reduce(lambda a, b: a[among(b, a)], holding)
            found.append(distinct(index.passage_unit[both]))
    return [units for units in found if len(units)]
