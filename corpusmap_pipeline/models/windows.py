"""Cuts a text into windows that a model can read whole, and that leave nothing out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

_WORD = re.compile(r"\S{1,100}")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")


class Window(NamedTuple):
    """A part of a text. Where two overlap, each owns the names that start in its own half."""

    start: int
    end: int
    owned: range


def by_characters(text: str, room: int) -> Iterator[Window]:
    """Cuts windows of at most `room` characters. A run of white space counts as one."""
    words = [word.span() for word in _WORD.finditer(text)]
    return cut(text, words, [end - start + 1 for start, end in words], room, min(room // 4, 300))


def cut(
    text: str, words: Sequence[tuple[int, int]], costs: Sequence[int], room: int, overlap: int
) -> Iterator[Window]:
    """Cuts windows that cost at most `room`. They overlap, except at a paragraph break."""
    totals = list(accumulate(costs, initial=0))
    first = owned_from = 0
    while first < len(words):
        stop = max(bisect_right(totals, totals[first] + room) - 1, first + 1)
        if stop == len(words):
            yield Window(words[first][0], words[-1][1], range(owned_from, len(text)))
            return
        for at in range(stop, (first + stop) // 2, -1):
            if _PARAGRAPH_BREAK.search(text, words[at - 1][1], words[at][0]):
                stop = following = at
                break
        else:
            following = max(bisect_left(totals, totals[stop] - overlap), first + 1)
        middle = max(bisect_left(totals, (totals[following] + totals[stop]) // 2), following)
        owned_to = max(words[middle][0], owned_from)
        yield Window(words[first][0], words[stop - 1][1], range(owned_from, owned_to))
        first, owned_from = following, owned_to
