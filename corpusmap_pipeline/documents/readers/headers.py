"""The fields at the top of a text file: front matter, or a block of "Name: value" lines."""

import re
import tomllib
from typing import Any, NamedTuple

from corpusmap_pipeline.documents.readers.fields import USUAL, plain
from corpusmap_pipeline.documents.readers.limits import LIMITS

_FENCE = re.compile(r"\s*(---|\+\+\+)[ \t]*\n")
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*$\n?", re.MULTILINE),
}
_FIELD = re.compile(
    r":?([^\W\d][\w-]{0,60}(?: [\w-]{1,20}){0,2}) ?:(?!//)(.*(?:\n[ \t]+\S.*)*)(?:\n|\Z)"
)
_BLANK = re.compile(r"(?:[ \t]*\n)*")
_KNOWN = {"readers"}.union(
    *(USUAL[part] for part in ("key", "title", "date", "author", "addresses", "header"))
)


class Header(NamedTuple):
    fields: dict[str, Any] | None  # None if it cannot be parsed
    end: int


def header_of(text: str) -> Header | None:
    if fence := _FENCE.match(text, 0, LIMITS.header_chars):
        return _front_matter(text, fence)
    return _block(text)


def _front_matter(text: str, fence: re.Match[str]) -> Header:
    closing = _CLOSING[fence[1]].search(text, fence.end(), LIMITS.header_chars)
    if closing is None:
        blank = text.find("\n\n", fence.end())
        return Header(None, len(text) if blank < 0 else blank)
    inner = text[fence.end() : closing.start()]
    if fence[1] == "+++":
        try:
            return Header(tomllib.loads(inner), closing.end())
        except (tomllib.TOMLDecodeError, RecursionError):
            return Header(None, closing.end())
    from corpusmap_pipeline.documents.readers import yaml_tree

    match yaml_tree.parse(inner):
        case []:
            return Header({}, closing.end())
        case [dict() as fields]:
            return Header(fields, closing.end())
    return Header(None, closing.end())


def _block(text: str) -> Header | None:
    """A sentence can hold a colon too, so a block needs a name that is usual in headers."""
    fields: dict[str, str] = {}
    blank = _BLANK.match(text, 0, LIMITS.header_chars)
    end = blank.end() if blank else 0
    while line := _FIELD.match(text, end, LIMITS.header_chars):
        name, value = line[1], " ".join(line[2].split())
        fields[name] = f"{fields[name]}\n{value}" if name in fields else value
        end = line.end()
        if len(fields[name]) > 100_000:
            return None
    return Header(fields, end) if any(plain(name) in _KNOWN for name in fields) else None
