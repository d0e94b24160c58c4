"""Finds the names in a question that the map knows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index

LONGEST_NAME = 12  # words, or characters of an unspaced script
# Of the passages with its words, the share in which a name in lower case must be that name.
LEAST_NAME_SHARE = 0.4
_MARKS = re.compile("[+#]+")  # that end "C++" and "C#"


@dataclass(frozen=True)
class Name:
    """A span of the question, and the entities that it may stand for."""

    surface: str
    entities: Array
    terms: list[str]
    is_attribute: bool = False  # a role or an office, which stands for all who have it


def whole(index: Index, text: str, code: str) -> Name | None:
    """The text as one name, in any letter case and however common its words."""
    entities = index.entity_by_key[keys.key(text)] if words.WORD.search(text) else ()
    if not len(entities):
        return None
    return Name(text, np.asarray(entities, np.int64), words.asked(text, code))


def within(index: Index, text: str, code: str) -> Iterator[Name]:
    """The longest known names, from the left."""
    spans = [
        span
        for word in words.WORD.finditer(text)
        for span in ([(at, at + 1) for at in range(*word.span())] if word[1] else [word.span()])
    ]
    ends = [marks.end() if (marks := _MARKS.match(text, end)) else end for _, end in spans]
    surfaces = [
        [text[start:end] for end in ends[at : at + LONGEST_NAME]]
        for at, (start, _) in enumerate(spans)
    ]
    known = _known(index, [keys.key(each) for row in surfaces for each in row])
    at, seen = 0, set()
    while at < len(spans):
        for last, surface in reversed([*enumerate(surfaces[at], at)]):
            if keys.key(surface) in known and (name := _name(index, surface, code)):
                if (meaning := name.entities.tobytes()) not in seen:
                    seen.add(meaning)
                    yield name
                at = last
                break
        at += 1


def _known(index: Index, asked: list[str]) -> set[str]:
    """The keys that may stand for something. Looking them all up at once is much faster."""
    attributes = index.entity_by_attribute.holding(
        [*asked, *(k[:-1] for k in asked if k[-1:] == "s")]
    )
    return {*index.entity_by_key.holding(asked), *attributes, *(f"{each}s" for each in attributes)}


def _name(index: Index, surface: str, code: str) -> Name | None:
    key = keys.key(surface)
    entities = index.entity_by_key[key]
    forms = dict.fromkeys([key, key.removesuffix("s")])
    holders = max((index.entity_by_attribute[each] for each in forms), key=len)
    if is_attribute := len(holders) > 0:
        entities = np.concatenate([entities, holders])
    if not len(entities) or not (terms := words.asked(surface, code)):
        return None
    # "the" is folded out of keys, and is no part of what the reader meant.
    name = Name(surface.removeprefix("the "), np.asarray(entities, np.int64), terms, is_attribute)
    if name.surface.islower() and not is_attribute and not _is_usually_name(index, key, name):
        return None
    return name


def _is_usually_name(index: Index, key: str, name: Name) -> bool:
    if len(index.entity_by_distinctive_key[key]):
        return True
    named = index.passages.of_entity.sizes(name.entities).sum()
    return bool(named >= LEAST_NAME_SHARE * index.frequencies(name.terms).min())
