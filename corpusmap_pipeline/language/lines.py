"""Searches for patterns that can match only at the start of a line.

`re` tries such a pattern at every character, which takes several times as long.
"""

import re
from collections.abc import Iterator
from functools import cache


def finditer(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> Iterator[re.Match[str]]:
    """Like the pattern's own `finditer`. It must open with `^`, and never match an empty string."""
    end = len(text) if end is None else end
    while True:
        if found := pattern.match(text, start, end):
            yield found
            start = text.find("\n", found.end() - 1, end) + 1
        else:
            line_break = _break_before(pattern.pattern, pattern.flags).search(text, start, end)
            start = line_break.end() if line_break else 0
        if not start:
            return


def search(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> re.Match[str] | None:
    return next(finditer(pattern, text, start, end), None)


@cache
def _break_before(shape: str, flags: int) -> re.Pattern[str]:
    """The line break before a match. `re` skips quickly to a literal that opens a pattern."""
    return re.compile(rf"\n(?={shape})", flags)
