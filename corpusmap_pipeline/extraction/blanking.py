"""Hides what is no evidence behind spaces, so that every offset stays as it is."""

import re
from collections.abc import Iterable

# Line breaks that an export left as backslash and n would glue to the next word.
_ESCAPES = re.compile(r"\\(?<!\\\\)\\*+[nrt]")
_COMMENT = re.compile(r"<!--(?:[^<-]++|-(?!->)|<(?!!--))*+-->")
_FENCED = re.compile(r"```(?:[^`]++|`(?!``)){0,2000}+```")
_INDENTED = re.compile(r"(?:(?<!\.\. )::|\.\. code(?:-block)?::.{0,80})\n\n(?:(?: {3}.*)?\n)+")
_VISIBLE = re.compile(r"[^\n]+")


def evidence(text: str, ignored: Iterable[tuple[int, int]]) -> str:
    """The text without what its reader set aside, and without comments."""
    text = blank(text, ignored)
    if "\\" in text:
        text = _ESCAPES.sub(lambda found: "\n".rjust(len(found[0])), text)
    return _without(_COMMENT, text) if "<!--" in text else text


def prose(text: str) -> str:
    """The text without blocks of code, whose names are mostly those of examples."""
    text = _without(_FENCED, text) if "```" in text else text
    return _without(_INDENTED, text) if "::" in text else text


def blank(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], _VISIBLE.sub(lambda m: " " * len(m[0]), text[start:end])]
            done = end
    return "".join([*pieces, text[done:]]) if pieces else text


def _without(pattern: re.Pattern[str], text: str) -> str:
    return blank(text, (match.span() for match in pattern.finditer(text)))
