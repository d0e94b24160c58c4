"""Takes a title, author and date from a file's properties, which are often a template's."""

import re
from typing import NamedTuple

from corpusmap_pipeline.readers import dates, words
from corpusmap_pipeline.readers.record import Record

_PLACEHOLDERS = words.groups("properties")
_NOBODY = frozenset(_PLACEHOLDERS["author"])
_GENERATORS = tuple(_PLACEHOLDERS["generator"])
_WORD = re.compile(r"[^\W_]+")
_OPENING_CHARS = 3000


class Properties(NamedTuple):
    title: str = ""
    author: str = ""
    saved: str = ""  # ISO 8601
    comment: str = ""


def describe(record: Record, properties: Properties) -> None:
    """A title counts if the opening bears it out, and an author if it is a full name."""
    title = _WORD.findall(properties.title.casefold())
    opening = set(_WORD.findall(record.text[:_OPENING_CHARS].casefold()))
    if sum(map(str.isalpha, title)) > 1 and opening.issuperset(title):
        record.title = " ".join(properties.title.split())
    # Such libraries copy their own template's author and dates into each file.
    if any(name in f"{properties.author} {properties.comment}".lower() for name in _GENERATORS):
        return
    name = _WORD.findall(properties.author.casefold())
    if len(name) > 1 and all(map(str.isalpha, name)) and _NOBODY.isdisjoint(name):
        record.author = record.metadata["author"] = " ".join(properties.author.split())
    if saved := dates.parse(properties.saved):
        record.metadata["saved"] = saved
