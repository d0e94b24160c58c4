"""Corrects what the map lacks to what it has, where the two are one edit apart.

People's names often differ by one letter, so nothing is ever corrected to a person's name.
"""

import re
import string

import numpy as np

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.search import cues, phrases
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import highest
from corpusmap_pipeline.search.store.index import Index

MOST_TRIED = 4  # names, and words, in one question
PASSAGES_READ = 5  # to see whether the map writes a word in lower case
_LONG_WORD = re.compile(r"(?<![\w@./-])[a-zA-Z]{6,30}(?![\w@/-])")
_FULL_NAME = re.compile(r"\b[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20}){1,3}\b")


def corrected(index: Index, text: str, open_part: str, code: str) -> tuple[str, list[str]]:
    """The text with the typos in its `open_part` corrected, and a note on each."""
    respelt, notes = {}, []
    # Each word of a misspelt name may well be a word that the map holds.
    for name in _unknown_names(index, open_part):
        nearest = _nearest_name(index, name)
        if nearest and not phrases.holding(index, [name], np.ones(index.units, bool))[0].any():
            open_part = open_part.replace(name, " ")
            if _may_be_person(index, nearest):
                notes.append(f'No document has "{name}". A similar name is "{nearest}".')
            else:
                respelt[name] = nearest
    for word in _unknown_words(index, open_part, code):
        nearest = _nearest_name(index, word) if word[0].isupper() else None
        if nearest and not _may_be_person(index, nearest):
            respelt[word] = nearest
        elif not nearest and (right := _nearest_word(index, word)):
            respelt[word] = right
    for wrong, right in respelt.items():
        whole_word = rf"(?<![a-zA-Z0-9]){re.escape(wrong)}(?![a-zA-Z0-9])"
        text = re.sub(whole_word, right.replace("\\", " "), text)
        notes.append(f'Read "{wrong}" as "{right}".')
    return text, notes


def _unknown_names(index: Index, text: str) -> list[str]:
    names = dict.fromkeys(_FULL_NAME.findall(text))
    return [name for name in names if not _is_name(index, name)][:MOST_TRIED]


def _unknown_words(index: Index, text: str, code: str) -> list[str]:
    long = [
        word
        for word in dict.fromkeys(_LONG_WORD.findall(text))
        if words.asked(word, code) and not cues.found_in(word)
    ]
    counts = index.frequencies([word.lower() for word in long])
    unknown = [w for w, n in zip(long, counts, strict=True) if not (n or _is_name(index, w))]
    return unknown[:MOST_TRIED]


def _is_name(index: Index, name: str) -> bool:
    key = keys.key(name)
    return len(index.entity_by_key[key]) + len(index.entity_by_attribute[key]) > 0


def _may_be_person(index: Index, name: str) -> bool:
    """A person, or an entity of no type whose name has several words."""
    return any(
        index.type[entity] == "person" or (not index.type[entity] and " " in index.name[entity])
        for entity in index.entity_by_key[keys.key(name)]
    )


def _nearest_name(index: Index, name: str) -> str | None:
    for key in index.entity_by_key.holding(_edits1(keys.key(name))):
        for alias in index.aliases(index.entity_by_key[key][0]):
            if keys.key(alias) == key and alias.count(" ") == name.count(" "):
                return alias
    return None


def _nearest_word(index: Index, word: str) -> str | None:
    """The commonest word one edit away, if the map has it in lower case, as no name is."""
    edits = _edits1(word.lower(), replacing=False)  # that mostly gives another real word
    counts = index.frequencies(edits, index.summary.languages[:1])
    for right in (edits[at] for at in highest(counts, 3).tolist()):
        (postings,) = index.postings([right])
        texts = (index.text(at, at + 1) for at in postings.passages[:PASSAGES_READ])
        stem = words.terms(right, index.summary.languages[0])[0].partition(" ")[2]
        if any(re.search(rf"\b{re.escape(stem[:-1])}", text) for text in texts):
            return str(right)
    return None


def _edits1(word: str, replacing: bool = True) -> list[str]:
    """The likeliest first. The first letter is seldom the wrong one."""
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    letters = string.ascii_lowercase
    return [
        *(head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-2]),
        *(head + letter + tail for head, tail in cuts for letter in letters),
        *(head + tail[1:] for head, tail in cuts[:-1]),
        *(head + letter + tail[1:] for head, tail in cuts[:-1] for letter in letters * replacing),
    ]
