"""Takes a title, author and date from a file's properties, which are often a template's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corpusmap_pipeline.readers import dates, words
from corpusmap_pipeline.readers.record import Record

_PLACEHOLDERS = words.groups("properties")
_NOBODY = frozenset(_PLACEHOLDERS["author"])
_GENERATORS = tuple(_PLACEHOLDERS["generator"])
_WORD = re.compile(r"[^\W_]+")
_AND = re.compile(r";| (?:and|und|et|&) ")
_OPENING_CHARS = 3000


class Properties(NamedTuple):
    title: str = ""
    author: str = ""
    saved: str = ""  # ISO 8601
    comment: str = ""


def describe(record: Record, properties: Properties) -> None:
    """Takes a title that the text's opening repeats, and an author who has a full name."""
    title = _WORD.findall(properties.title.casefold())
    opening = set(_WORD.findall(record.text[:_OPENING_CHARS].casefold()))
    if sum(map(str.isalpha, title)) > 1 and opening.issuperset(title):
        record.title = " ".join(properties.title.split())
    # Such libraries copy their own template's author and dates into each file.
    if any(name in f"{properties.author} {properties.comment}".lower() for name in _GENERATORS):
        return
    if authors := [name for name in _names(properties.author) if _is_full_name(name)]:
        record.author, record.metadata["author"] = authors[0], "\n".join(authors)
    if (saved := dates.parse(properties.saved)) and not dates.is_absurd(saved):
        record.metadata["saved"] = saved


def _names(authors: str) -> Iterator[str]:
    """Splits a list of authors. A comma parts two full names, but not "Aske, Jon"."""
    for group in _AND.split(" ".join(authors.split())):
        parts = [each.strip() for each in group.split(",") if each.strip()]
        yield from parts if all(" " in each for each in parts) else [", ".join(parts)]


def _is_full_name(name: str) -> bool:
    parts = _WORD.findall(name.casefold())
    return 1 < len(parts) < 7 and all(map(str.isalpha, parts)) and _NOBODY.isdisjoint(parts)
