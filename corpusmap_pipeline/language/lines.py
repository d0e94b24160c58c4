"""Searches for patterns that can match only at the start of a line.

`re` tries such a pattern at every character, which takes several times as long.
"""

import re
from collections.abc import Iterator


def finditer(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> Iterator[re.Match[str]]:
    """Like the pattern's own `finditer`. It must open with `^`, and never match an empty string."""
    match, find = pattern.match, text.find
    end = len(text) if end is None else end
    while True:
        if found := match(text, start, end):
            yield found
            start = found.end() - 1
        if not (start := find("\n", start, end) + 1):
            return


def search(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> re.Match[str] | None:
    return next(finditer(pattern, text, start, end), None)
