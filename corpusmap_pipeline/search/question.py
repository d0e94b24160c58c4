"""Reads a question: its terms, its quoted phrases, and the names that the map knows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.search import spelling
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index, Postings

LONGEST_QUESTION = 2000  # characters; the start of a pasted document says enough of it
LONGEST_NAME = 12  # words, or characters of an unspaced script
MOST_ALIASES = 6  # of an entity, that are looked for in text
MOST_TERMS = 64
ENOUGH_POSTINGS = 1_500_000
_MARKS = re.compile("[+#]+")  # that end "C++" and "C#"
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

    @property
    def insists_on_phrases(self) -> bool:
        """In a real question, quotation marks set off a title or a term, and rule nothing out."""
        return bool(self.phrases) and not self.text.endswith(("?", "？"))


def read(index: Index, text: str) -> Question:
    text = " ".join(text[:LONGEST_QUESTION].encode("utf-8", "replace").decode().split())
    quoted = [phrase for phrase in _QUOTED.findall(text) if words.WORD.search(phrase)]
    whole = index.entity_by_key[keys.key(text)] if text else ()
    respelt = {} if len(whole) else spelling.corrections(index, _QUOTED.sub(" | ", text))
    for wrong, right in respelt.items():
        text = re.sub(
            rf"(?<![a-zA-Z0-9]){re.escape(wrong)}(?![a-zA-Z0-9])", right.replace("\\", " "), text
        )
    names = (
        [Name(text, np.asarray(whole, np.int64), words.asked(text))]
        if len(whole)
        else list(_names(index, text))
    )
    terms = _affordable(index, list(dict.fromkeys(words.asked(text))))
    return Question(text, terms, index.postings(terms), names, quoted, respelt)


def _affordable(index: Index, terms: list[str]) -> list[str]:
    """In a huge map the commonest terms take the most time and say the least, so they go first."""
    counts = index.frequencies(terms)
    rarest = highest(1 / np.where(counts, counts, np.inf), MOST_TERMS)
    before = np.cumsum(counts[rarest]) - counts[rarest]
    return [terms[at] for at in sorted(rarest[before < ENOUGH_POSTINGS])]


def _names(index: Index, text: str) -> Iterator[Name]:
    """The longest known names, from the left."""
    spans = [
        span
        for word in words.WORD.finditer(text)
        for span in ([(at, at + 1) for at in range(*word.span())] if word[1] else [word.span()])
    ]
    at, seen, uncased = 0, set(), text[1:].islower()
    while at < len(spans):
        for last in range(min(at + LONGEST_NAME, len(spans)) - 1, at - 1, -1):
            surface = text[spans[at][0] : spans[last][1]]
            marks = _MARKS.match(text, spans[last][1])
            if name := _name(index, surface + marks[0] if marks else surface, uncased):
                if (meaning := name.entities.tobytes()) not in seen:
                    seen.add(meaning)
                    yield name
                at = last
                break
        at += 1


def _name(index: Index, surface: str, uncased: bool) -> Name | None:
    key = keys.key(surface)
    entities = index.entity_by_key[key]
    holders = max(
        (index.entity_by_attribute[each] for each in dict.fromkeys([key, lexicon.singular(key)])),
        key=len,
    )
    if is_attribute := len(holders) > 0:
        entities = np.concatenate([entities, holders])
    if not len(entities) or not (terms := words.asked(surface)):
        return None
    # "the" is folded out of keys, and is no part of what the reader meant.
    surface = surface.removeprefix("the ")
    if surface.islower() and not is_attribute:
        is_everyday = all(map(lexicon.is_common, surface.split()))
        if not len(index.entity_by_distinctive_key[key]) and (is_everyday or not uncased):
            return None
    return Name(surface, np.asarray(entities, np.int64), terms, is_attribute)
