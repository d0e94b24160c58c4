"""Masks keys, tokens and passwords, keeping the text's length and lines.

One pass looks for the literals that secrets hold or follow. A pattern is tried only where its
literal stands, so ordinary text costs little.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from corpusmap_pipeline.readers.secrets import keys, named, private_keys
from corpusmap_pipeline.readers.secrets.values import Span

# Given a text and the place of a literal in it, a finder gives the secrets that belong to it.
Finder = Callable[[str, int, int], Iterable[Span]]

_FINDERS: dict[str, Finder] = {**named.FINDERS, **keys.FINDERS, **private_keys.FINDERS}
_BY_INDEX = list(_FINDERS.values())
_find = AhoCorasick(
    list(_FINDERS), MatchKind.LeftmostLongest, implementation=Implementation.DFA
).find_matches_as_indexes
_MASKED = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_SHORTEST_REPEATED = 6  # a shorter value stands in ordinary words by chance


def mask(text: str, known: Iterable[str] = ()) -> str:
    """The text with each secret's characters as "*"; the same object if it holds none.

    `known` are values that their field's name gave away. They are masked wherever they stand.
    """
    hits = _find(text) if len(text) >= 8 else []
    if not (hits or known):
        return text
    parts, done = [], 0
    for start, end in sorted([*_secrets(text, hits), *_places(text, known)]):
        if end > done:
            start = max(start, done)
            parts += [text[done:start], blank(text[start:end])]
            done = end
    return "".join([*parts, text[done:]]) if parts else text


def blank(secret: str) -> str:
    return _MASKED.sub("*", secret)


def in_fields(fields: Mapping[str, str]) -> dict[str, str]:
    """The fields whose names show that their values are secrets."""
    return {
        name: value
        for name, value in fields.items()
        if (kind := named.kind_of(name)) and named.is_secret_field(kind, value)
    }


def _secrets(text: str, hits: list[tuple[int, int, int]]) -> Iterator[Span]:
    passed = 0
    for index, start, end in hits:
        if start >= passed:
            for span in _BY_INDEX[index](text, start, end):
                yield span
                passed = span[1] if span[0] <= end else passed


def _places(text: str, values: Iterable[str]) -> Iterator[Span]:
    if wanted := [value for value in values if len(value) >= _SHORTEST_REPEATED]:
        found = AhoCorasick(wanted, MatchKind.LeftmostLongest).find_matches_as_indexes(text)
        yield from ((start, end) for _, start, end in found)
