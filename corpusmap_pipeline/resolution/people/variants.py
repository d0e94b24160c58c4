"""Joins the forms of one full name: "Kate Voss", "Katherine M. Voss", "K. Voss"."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import combinations

import nameparser
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpusmap_pipeline.extraction.spans import CueKind
from corpusmap_pipeline.names import keys, people
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.candidates import Candidate
from corpusmap_pipeline.resolution.clusters import Match
from corpusmap_pipeline.resolution.state import Resolution

LARGEST_BLOCK = 30  # names with one surname; among more, a like name is likely another person
LEAD_OF_A_SPELLING = 4  # times as many documents as its misspelling
LEAD_OF_A_FORM = 10  # times as many documents, for a rival form to be a slip
SHORTEST_MISSPELLING = 8  # letters

_ALIKE = str.maketrans("cy", "ki")

AreTwo = Callable[[str, str], bool]


def of_full_names(state: Resolution, are_two: AreTwo) -> Iterator[Match]:
    """A name joins those that it fits, unless they do not fit each other."""
    blocks = defaultdict(list)
    for name in _full_names(state):
        blocks[keys.key(name.name.removesuffix(" Jr").split()[-1]).replace("e", "")].append(name)
    for block in blocks.values():
        if not 1 < len(block) <= LARGEST_BLOCK:
            continue
        for name in block:
            fitting = [each for each in block if each is not name and _fit(name.name, each.name)]
            most = max((each.docs for each in fitting), default=0)
            fitting = [each for each in fitting if LEAD_OF_A_FORM * each.docs >= most]
            if fitting and all(_fit(a.name, b.name) for a, b in combinations(fitting, 2)):
                other = max(fitting, key=lambda each: each.docs)
                if not ((name.subject and other.subject) or are_two(name.key, other.key)):
                    yield Match(name.key, other.key, Reason.NAME_VARIANT)


def reversed_names(state: Resolution, are_two: AreTwo) -> Iterator[Match]:
    """ "Osei Mira" is Mira Osei where only one of the two words can be a given name."""
    for name in _full_names(state):
        first, *others = name.name.split()
        other = keys.key(f"{others[0]} {first}")
        is_reversed = people.is_given_name(others[0]) and not people.is_given_name(first)
        if (
            not others[1:]
            and other in state.people
            and is_reversed
            and not are_two(name.key, other)
        ):
            yield Match(name.key, other, Reason.NAME_VARIANT)


def misspellings(state: Resolution, are_two: AreTwo) -> Iterator[Match]:
    """A rare full name is a slip for a much used one that is one keystroke away."""
    names = {name.key: name for name in _full_names(state)}
    blocks = defaultdict(list)
    for key, name in names.items():
        if name.docs > LEAD_OF_A_SPELLING:
            blocks[key[:2]].append(key)
    for key, name in names.items():
        if len(key) < SHORTEST_MISSPELLING or name.subject or state.clusters.members(key)[1:]:
            continue
        close = process.extract(key, blocks[key[:2]], scorer=OSA.distance, score_cutoff=1)
        usual = [
            names[each]
            for each, *_ in close
            if names[each].docs >= LEAD_OF_A_SPELLING * max(name.docs, 1)
        ]
        if len(usual) == 1 and not (_are_both_listed(name, usual[0]) or are_two(key, usual[0].key)):
            yield Match(key, usual[0].key, Reason.MISSPELLING)


def misspelt_single_names(state: Resolution) -> Iterator[str]:
    """A rare "Marhta" is one keystroke from a much used name, so it is no further person."""
    words: Counter[str] = Counter()
    for key in state.people:
        for word in state.names[key].name.split():
            words[keys.key(word)] += state.names[key].docs
    usual = [word for word, docs in words.items() if docs >= 2 * LEAD_OF_A_FORM]
    for key in sorted(state.people - state.declared):
        name = state.names[key]
        is_alone = " " not in name.name and not (name.as_handle or state.clusters.members(key)[1:])
        if is_alone and len(key) > 4 and key.isalpha() and not people.is_common_given_name(key):
            close = process.extract(key, usual, scorer=OSA.distance, score_cutoff=1)
            if any(words[each] >= LEAD_OF_A_FORM * words[key] for each, *_ in close):
                yield key


def spellings_of_one_sound(state: Resolution, are_two: AreTwo) -> Iterator[Match]:
    """Minute-takers write a name as they hear it: "Marc Philips" and "Mark Phillips"."""
    by_sound = defaultdict(list)
    for key in sorted(state.people - state.namesakes.keys() - state.declared):
        name = state.names[key]
        if (
            name.by_kind[CueKind.PERSON]
            and len(key) > 5
            and key.isalpha()
            and 4 * name.as_handle <= name.docs
        ):
            sound = key.replace("ph", "f").replace("th", "t").translate(_ALIKE)
            by_sound[keys.undoubled(sound)].append(name)
    for names in by_sound.values():
        usual, *others = sorted(names, key=lambda each: -each.docs)
        for name in others:
            if not (state.clusters.members(name.key)[1:] or are_two(name.key, usual.key)):
                yield Match(name.key, usual.key, Reason.MISSPELLING)


def _are_both_listed(first: Candidate, second: Candidate) -> bool:
    """Daniel and Daniela are two names, as are Olsen and Olson."""
    (given, *_, family), (other_given, *_, other_family) = first.name.split(), second.name.split()
    if keys.key(given) != keys.key(other_given):
        return people.is_given_name(given) and people.is_given_name(other_given)
    return people.is_listed_surname(family) and people.is_listed_surname(other_family)


def _full_names(state: Resolution) -> Iterator[Candidate]:
    for key in sorted(state.people - state.namesakes.keys()):
        name = state.names[key].name
        if " " in name and len(name.split()[-1]) > 1 and not people.is_addressed(name):
            yield state.names[key]


def _fit(first: str, second: str) -> bool:
    """Names that fit share a grouping key, which costs far less than comparing each pair."""
    return not _keys(first).isdisjoint(_keys(second)) and _is_consistent(*sorted((first, second)))


@lru_cache(LARGEST_BLOCK)
def _keys(name: str) -> frozenset[str]:
    return frozenset(_matching().keys(people.parse(name)))


@lru_cache(LARGEST_BLOCK**2)
def _is_consistent(first: str, second: str) -> bool:
    return _matching().check(people.parse(first), people.parse(second)).consistent


@cache
def _matching() -> nameparser.Matching:
    parser = nameparser.Parser()
    return parser.matching(accept=parser.matching().accept | {nameparser.Outcome.FAMILIAR_FORM})
