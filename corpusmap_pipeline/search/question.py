"""Reads a question: its terms, its quoted phrases, and the names that the map knows."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index, Postings

LONGEST_QUESTION = 2000  # characters; the start of a pasted document says enough of it
LONGEST_NAME = 12  # words, or characters of an unspaced script
SHORTEST_MISSPELLING = 5
MOST_RESPELT = 4
MOST_ALIASES = 6  # of an entity, that are looked for in text
MOST_TERMS = 64
ENOUGH_POSTINGS = 1_500_000
_QUOTED = re.compile(r'["“„«「]([^"“”„«»「」]+)["”“»」]')


@dataclass(frozen=True)
class Name:
    """A span of the question, and the entities that it may stand for."""

    surface: str
    entities: Array
    terms: list[str]
    is_attribute: bool = False  # a role or an office, which stands for all who have it


@dataclass(frozen=True)
class Question:
    text: str
    terms: list[str]  # each once; only those that the map holds
    postings: list[Postings]  # of each term
    names: list[Name]
    phrases: list[str]
    respelt: dict[str, str]


def read(index: Index, text: str) -> Question:
    text = " ".join(text[:LONGEST_QUESTION].encode("utf-8", "replace").decode().split())
    phrases = [phrase for phrase in _QUOTED.findall(text) if words.WORD.search(phrase)]
    # Within a real question, quotation marks set off a title or a term and rule nothing out.
    phrases = [] if text.endswith(("?", "？")) else phrases
    respelt = dict(_respellings(index, _QUOTED.sub(" ", text)))
    text = words.WORD.sub(lambda word: respelt.get(word[0], word[0]), text)
    names = list(_names(index, text))
    terms = _affordable(index, list(dict.fromkeys(words.asked(text))))
    return Question(text, terms, index.postings(terms), names, phrases, respelt)


def _affordable(index: Index, terms: list[str]) -> list[str]:
    """In a huge map the commonest terms take the most time and say the least, so they go first."""
    counts = index.frequencies(terms)
    rarest = highest(1 / np.where(counts, counts, np.inf), MOST_TERMS)
    before = np.cumsum(counts[rarest]) - counts[rarest]
    return [terms[at] for at in sorted(rarest[before < ENOUGH_POSTINGS])]


def _respellings(index: Index, text: str) -> Iterator[tuple[str, str]]:
    """A word that the map lacks is read as the commonest one that is a single slip away."""
    long = [
        word
        for word in dict.fromkeys(each[0] for each in words.WORD.finditer(text))
        if word.isascii() and word.isalpha() and SHORTEST_MISSPELLING <= len(word) <= 30
        if words.stem(word) and not lexicon.is_common(word.lower())
    ]
    found = index.frequencies([*map(words.stem, long)])
    unknown = [w for w, n in zip(long, found, strict=True) if not (n or _is_name(index, w))]
    for word in unknown[:MOST_RESPELT]:
        slips = sorted(set(_slips(word)), key=lambda slip: (len(slip), slip))
        counts = index.frequencies([*map(words.stem, slips)])
        if names := [slip for slip in slips if _is_name(index, slip)]:
            yield word, names[0]
        elif counts.any():
            yield word, slips[counts.argmax()]


def _is_name(index: Index, word: str) -> bool:
    return len(index.entity_by_key[word.lower()]) > 0


def _slips(word: str) -> Iterator[str]:
    """The first letter is seldom the wrong one."""
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in string.ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


def _names(index: Index, text: str) -> Iterator[Name]:
    """The longest known names, from the left."""
    spans = [
        span
        for word in words.WORD.finditer(text)
        for span in ([(at, at + 1) for at in range(*word.span())] if word[1] else [word.span()])
    ]
    at, seen = 0, set()
    while at < len(spans):
        for last in range(min(at + LONGEST_NAME, len(spans)) - 1, at - 1, -1):
            surface = text[spans[at][0] : spans[last][1]]
            marks = re.match(r"[+#]*", text[spans[last][1] :])
            if name := _name(index, surface + marks[0] if marks else surface, text.islower()):
                if (meaning := name.entities.tobytes()) not in seen:
                    seen.add(meaning)
                    yield name
                at = last
                break
        at += 1


def _name(index: Index, surface: str, uncased: bool) -> Name | None:
    key = keys.key(surface)
    entities, is_attribute = index.entity_by_key[key], False
    if not (len(entities) and index.is_listed[entities].any()):
        for spelling in key, lexicon.singular(key):
            if len(holders := index.entity_by_attribute[spelling]):
                entities, is_attribute = holders, True
                break
    if not len(entities) or not (terms := words.asked(surface)):
        return None
    # "the" is folded out of keys, and is no part of what the reader meant.
    surface = surface.removeprefix("the ")
    if surface.islower() and not is_attribute:
        is_everyday = all(map(lexicon.is_common, surface.split()))
        if not len(index.entity_by_distinctive_key[key]) and (is_everyday or not uncased):
            return None
    return Name(surface, np.asarray(entities, np.int64), terms, is_attribute)
