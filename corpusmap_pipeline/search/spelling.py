"""Corrects what the map lacks to what it has, where the two are one edit apart."""

import re
import string
from collections.abc import Iterator

import numpy as np

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.search import phrases
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.index import Index

MOST_TRIED = 4  # names, and words, in one question
_LONG_WORD = re.compile(r"(?<![\w@./-])[a-zA-Z]{5,30}(?![\w@/-])")
_FULL_NAME = re.compile(r"\b[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20}){1,3}\b")


def corrections(index: Index, text: str) -> dict[str, str]:
    found = dict(_of_names(index, text))
    for wrong in found:
        text = text.replace(wrong, " ")
    return found | dict(_of_words(index, text))


def _of_names(index: Index, text: str) -> Iterator[tuple[str, str]]:
    """Each word of a misspelt name may well be a word that the map holds."""
    unknown = [
        name for name in dict.fromkeys(_FULL_NAME.findall(text)) if not _is_name(index, name)
    ]
    for name in unknown[:MOST_TRIED]:
        right = _nearest_name(index, name)
        if right and not phrases.holding(index, [name], np.ones(index.units, bool))[0].any():
            yield name, right


def _of_words(index: Index, text: str) -> Iterator[tuple[str, str]]:
    """A name if there is one, else the commonest word."""
    long = [w for w in dict.fromkeys(_LONG_WORD.findall(text)) if not lexicon.is_common(w.lower())]
    counts = index.frequencies([*map(words.stem, long)])
    unknown = [w for w, n in zip(long, counts, strict=True) if not (n or _is_name(index, w))]
    for word in filter(words.stem, unknown[:MOST_TRIED]):
        if right := _nearest_name(index, word):
            yield word, right
        elif (counts := index.frequencies([*map(words.stem, edits := _edits1(word))])).any():
            yield word, edits[counts.argmax()]


def _is_name(index: Index, name: str) -> bool:
    key = keys.key(name)
    return len(index.entity_by_key[key]) + len(index.entity_by_attribute[key]) > 0


def _nearest_name(index: Index, name: str) -> str | None:
    for key in index.entity_by_key.holding(_edits1(keys.key(name))):
        for alias in index.aliases(index.entity_by_key[key][0]):
            if keys.key(alias) == key:
                return alias
    return None


def _edits1(word: str) -> list[str]:
    """The likeliest first. The first letter is seldom the wrong one."""
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    return [
        *(head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-2]),
        *(head + letter + tail for head, tail in cuts for letter in string.ascii_lowercase),
        *(head + tail[1:] for head, tail in cuts[:-1]),
        *(
            head + letter + tail[1:]
            for head, tail in cuts[:-1]
            for letter in string.ascii_lowercase
        ),
    ]
