"""JSON: one record, a list of records, or an export's outer object around such a list."""

import json
import re
from collections.abc import Iterator
from typing import Any

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.chat import slack
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records import jsonl
from corpusmap_pipeline.readers.records.builder import Records
from corpusmap_pipeline.readers.records.fields import USUAL, layout_of, plain
from corpusmap_pipeline.readers.records.flat import Flat
from corpusmap_pipeline.readers.records.values import is_prose
from corpusmap_pipeline.settings import Fields

Readers = list[str] | None
_VALUE_START = re.compile(r"[^\s,]")


def read(content: Content) -> Iterator[Record | Skip]:
    text = content.text()
    if not text.strip():
        raise Unreadable("empty file")
    try:
        value = values(text)
    except json.JSONDecodeError as error:
        if _opens_with_a_record_line(text):  # JSON Lines, where a broken line spoils no other
            yield from jsonl.read(content)
            return
        reason = f"not valid JSON at line {error.lineno}, column {error.colno}"
        yield Skip(reason, damaged=True, readers=access.if_mentioned(text, content.source))
        return
    from_slack = slack.items(content, value)
    yield from _records(content, value) if from_slack is None else from_slack


def _opens_with_a_record_line(text: str) -> bool:
    try:
        return isinstance(jsonl.loads(text.lstrip().partition("\n")[0]), dict)
    except ValueError:
        return False


def values(text: str) -> Any:
    """The file's value. Several, as jq and paged downloads write them, become one list."""
    try:
        return jsonl.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    found: list[Any] = []
    decoder, position = json.JSONDecoder(strict=False), 0
    while start := _VALUE_START.search(text, position):
        value, position = decoder.raw_decode(text, start.start())
        found += value if isinstance(value, list) else [value]
    return found


def _records(content: Content, value: object) -> Iterator[Record | Skip]:
    if value in ([], {}, None):
        raise Unreadable("holds no records")
    if not _is_collection(value, content.source.fields):
        records = Records(content.source, "json")
        found = records.read(value if isinstance(value, dict) else {"text": value})
        if found and found[0].kind == "document":
            found[0].key = ""
        yield from found
        yield from records.skips()
        return
    for listed, readers in _lists(value, content.source.fields, None):
        yield from _listed(content, listed, readers)


def _listed(content: Content, listed: list[Any], readers: Readers) -> Iterator[Record | Skip]:
    objects = [each for each in listed if isinstance(each, dict)]
    records = Records(content.source, "json", lambda: objects, readers, content.folder(1))
    for number, each in enumerate(listed, 1):
        try:
            if isinstance(each, dict):
                yield from records.read(each)
                continue
            reason = "not a JSON object"
        except RecursionError:
            reason = f"nested too deeply: the limit is {LIMITS.nesting} levels"
        yield Skip(reason, key=f"item {number}", readers=readers)
    yield from records.skips()


def _is_collection(value: object, fields: Fields) -> bool:
    """Whether the value is a list of records, or an object that says nothing but wraps some."""
    if not isinstance(value, dict):
        return _holds_objects(value)
    inner = {name for name, each in value.items() if _holds_objects(each)}
    others = {name: each for name, each in value.items() if name not in inner}
    own = layout_of(tuple(others), fields)
    if own.id or own.key or own.title or own.caption or own.body or own.channel:
        return False
    if any(isinstance(each, str) and is_prose(each) for each in others.values()):
        return False
    is_usual = any(plain(name) in USUAL["collection"] for name in inner)
    is_alone = len(inner) == 1 and not any(isinstance(each, dict) for each in others.values())
    return (is_usual or is_alone) and all(_is_collection(value[name], fields) for name in inner)


def _lists(value: Any, fields: Fields, readers: Readers) -> Iterator[tuple[list[Any], Readers]]:
    """A collection's lists of records, each with the readers that its wrappers name."""
    if isinstance(value, list):
        yield value, readers
        return
    restricting = layout_of(tuple(value), fields).readers
    for name in restricting:
        readers = access.both(readers, access.groups(value[name]))
    inner = {name: each for name, each in value.items() if _holds_objects(each)}
    others = {name: each for name, each in value.items() if name not in inner}
    if Flat(others).restricted_within:
        readers = []
    for each in inner.values():
        yield from _lists(each, fields, readers)


def _holds_objects(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_objects, value.values()))
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)
