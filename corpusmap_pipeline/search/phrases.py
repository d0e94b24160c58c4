"""Finds the units that hold quoted phrases, whatever their letter case and punctuation."""

import re
from functools import reduce

import numpy as np
import regex

from corpusmap_pipeline.names.keys import fold
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, among
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TITLE

MOST_READ = 8 << 20  # characters
MOST_PASSAGES = 20_000
_WORD = regex.compile(rf"{words.WORD.pattern}(?:\+\+|#)?")
# With short gaps, and with the character before it, to which an accent may belong.
_NOT_ASCII = re.compile(r"(.?[^\0-\x7f]+(?:[\0-\x7f]{1,8}[^\0-\x7f]+)*)")


def holding(index: Index, phrases: list[str], allowed: Array) -> tuple[Array, bool]:
    """Whether each unit has every phrase, and whether all that might were read."""
    terms = list(dict.fromkeys(term for phrase in phrases for term in _indexed(index, phrase)))
    possible, together = allowed.copy(), np.zeros(len(index.passages), np.uint8)
    for passages, _ in index.postings(terms):
        possible &= np.bincount(index.passages.unit[passages], minlength=index.units) > 0
        together[passages] += 1
    # The units with all the terms in one passage are the likeliest, and are read first.
    likely = np.bincount(index.passages.unit[together == len(terms)], minlength=index.units) > 0
    patterns, has, read = [*map(_pattern, phrases)], np.zeros(index.units, bool), 0
    for unit in np.concatenate([np.flatnonzero(possible & each) for each in (likely, ~likely)]):
        if read > MOST_READ:
            return has, False
        text = _plain("\n".join(index.stored(doc, TITLE) for doc in index.docs(unit)))
        has[unit] = all(pattern.search(text) for pattern in patterns)
        read += len(text) + 1000  # opening a unit costs as much as reading a short one
    return has, True


def passages(index: Index, phrase: str) -> Array | None:
    """The passages that have the phrase, or None if too many would have to be read to tell."""
    holding = sorted((each.passages for each in index.postings(_indexed(index, phrase))), key=len)
    if not holding:
        return None
    possible: Array = reduce(lambda few, more: few[among(more, few)], holding)
    if len(possible) > MOST_PASSAGES:
        return None
    pattern = _pattern(phrase)
    return possible[[bool(pattern.search(_plain(text))) for text in index.texts(possible)]]


def _indexed(index: Index, phrase: str) -> list[str]:
    """The words of a phrase that are a stop word in none of the map's languages."""
    each = [words.asked(phrase, code) for code in index.summary.languages]
    # A phrase matches across any punctuation, which a grouped number does not.
    return [w for w in each[0] if not w[0].isdigit() and all(w in other for other in each)]


def _plain(text: str) -> str:
    """A line at a time, since only the few that are not ASCII take long."""
    lines = [text] if text.isascii() else text.split("\n")
    return "\n".join(s.lower() if s.isascii() else _plain_line(s) for s in lines)


def _plain_line(line: str) -> str:
    """A long line often has only a dash or a quotation mark that is not ASCII."""
    return "".join(fold(words.normalize(part)) for part in _NOT_ASCII.split(line))


def _pattern(phrase: str) -> re.Pattern[str]:
    """Words are matched whole, except in scripts that put no space between them."""
    parts = [
        word[0] if word[1] else "{0}(?<![a-z0-9]{0})(?![a-z0-9])".format(re.escape(word[0]))
        for word in _WORD.finditer(_plain(phrase))
    ]
    return re.compile(r"[\W_]*".join(parts))
