"""The fields at the top of a text file: front matter, or a block of "Name: value" lines."""

import re
from typing import Any, NamedTuple

from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.records.field_roles import FIELD_NAMES, normalised_name
from corpusmap_pipeline.readers.text.turns import has_given_name

_FENCE = re.compile(r"\s*(---|\+\+\+)[ \t]*\n")
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*$\n?", re.MULTILINE),
}
_FIELD = re.compile(
    r":?([^\W\d][\w-]{0,60}(?: [\w-]{1,20}){0,2}) ?:(?!//)(.*(?:\n[ \t]+\S.*)*)(?:\n|\Z)"
)
_NAME = re.compile(r"^[ \t\"']{0,8}([\w-]{1,60})[\"']? ?[:=]", re.MULTILINE)
_ITEM = re.compile(r"\n[ \t]+[-*] ")
_TITLE = re.compile(r"\s{0,9}# .{1,300}\n")
_BLANK = re.compile(r"(?:[ \t]*\n)*")
_KNOWN = {"readers"}.union(
    *(FIELD_NAMES[part] for part in ("key", "title", "date", "author", "addresses", "header"))
)


class Header(NamedTuple):
    fields: dict[str, Any]
    spans: list[tuple[int, int]]  # where those fields stand
    end: int
    unparsed: str = ""  # what belongs to the header but could not be understood


def header_of(text: str) -> Header | None:
    if fence := _FENCE.match(text, 0, LIMITS.header_chars):
        return _front_matter(text, fence)
    if (title := _TITLE.match(text)) and (block := _block(text, title.end())):
        return block._replace(end=0)  # the title is still to be read
    return _block(text, 0)


def _front_matter(text: str, fence: re.Match[str]) -> Header:
    closing = _CLOSING[fence[1]].search(text, fence.end(), LIMITS.header_chars)
    if closing is None:
        return Header({}, [], 0, _field_names(text))
    inner = text[fence.end() : closing.start()]
    fields = _toml(inner) if fence[1] == "+++" else _yaml(inner)
    if fields is not None:
        return Header(fields, [(0, closing.end())], closing.end())
    # "title: Plan: phase 2" is not YAML, but its meaning is plain.
    if block := _block(text[: closing.start()], fence.end()):
        return Header(block.fields, block.spans, closing.end(), inner)
    return Header({}, [], closing.end(), inner)


def _toml(text: str) -> dict[str, Any] | None:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _yaml(text: str) -> dict[str, Any] | None:
    from corpusmap_pipeline.readers.records import yaml_tree

    match yaml_tree.parse(text):
        case []:
            return {}
        case [dict() as fields]:
            return fields
    return None


def _block(text: str, start: int) -> Header | None:
    """Reads "Name: value" lines. One name must be usual in headers, since prose has colons too."""
    fields: dict[str, list[str]] = {}
    spans: list[tuple[int, int]] = []
    blank = _BLANK.match(text, start, LIMITS.header_chars)
    end = blank.end() if blank else start
    while line := _FIELD.match(text, end, LIMITS.header_chars):
        items = (" ".join(item.split()) for item in _ITEM.split(line[2]))
        name, value, end = line[1], "\n".join(filter(None, items)), line.end()
        if has_given_name(name) and normalised_name(name) not in _KNOWN:  # the first speaker's turn
            end = line.start()
            break
        if (
            normalised_name(name) in FIELD_NAMES["body"]
        ):  # a ticket's "Description:" is its evidence
            continue
        fields.setdefault(name, []).append(value)
        joined = spans and spans[-1][1] == line.start()
        spans.append((spans.pop()[0] if joined else line.start(), end))
    if not any(normalised_name(name) in _KNOWN for name in fields):
        return None
    # A malformed line ends the block early, perhaps before a restriction.
    rest = (
        text[end : LIMITS.header_chars].partition("\n\n")[0] if text[end : end + 1] != "\n" else ""
    )
    joined_values = {name: "\n".join(values) for name, values in fields.items()}
    return Header(joined_values, spans, end, _field_names(rest))


def _field_names(text: str) -> str:
    return " ".join(_NAME.findall(text))
