"""JSON: one record, a list of records, or an export's outer object around such a list."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from corpusmap_pipeline.readers import access, restrictions
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.chat import slack
from corpusmap_pipeline.readers.content import TOO_DEEP, Content, Unreadable
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records import jsonl, roster
from corpusmap_pipeline.readers.records.builder import TECHNICAL_FIELDS, Records
from corpusmap_pipeline.readers.records.field_roles import FIELD_NAMES, normalised_name, roles_of
from corpusmap_pipeline.readers.records.flat import Flat
from corpusmap_pipeline.readers.records.inheritance import Inheritance
from corpusmap_pipeline.readers.records.values import is_prose
from corpusmap_pipeline.readers.records.vendors import GENERIC
from corpusmap_pipeline.settings import Fields, Source

_VALUE_START = re.compile(r"[^\s,]")


class _Part(NamedTuple):
    """A list of records within an export, or the fields that stand beside its lists."""

    path: str
    items: list[Any]
    beside: dict[str, Any]
    readers: Readers  # those that its wrappers name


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
        yield Skip(reason, damaged=True, readers=access.nobody_if_mentioned(text, content.source))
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
    fields, inheritance = content.source.fields, Inheritance(lambda: [value])
    if isinstance(value, dict) and (listed := roster.of_mapping(content, value)):
        yield from listed
    elif _is_collection(value, fields):
        yield from _collection(content, value, inheritance)
    else:
        records = Records(content.source, "json", folder=content.folder(1), inheritance=inheritance)
        found = records.read(_inner(value, fields) if isinstance(value, dict) else {"text": value})
        if found and found[0].kind == "document":
            found[0].key = ""
        yield from found
        yield from records.skips()


def _inner(value: dict[str, Any], fields: Fields) -> dict[str, Any]:
    """The record in a reply such as {"ticket": {...}}, unless the settings name its fields."""
    inner, *others = value.values()
    if others or not isinstance(inner, dict) or fields != Fields():
        return value
    roles = roles_of(tuple(inner), fields)
    return inner if roles.title and roles.body else value


def _collection(
    content: Content, value: object, inheritance: Inheritance
) -> Iterator[Record | Skip]:
    parts = list(_parts(value, content.source, None, ""))
    for _, group in groupby(parts, lambda part: repr(part.readers)):
        yield from _read_parts(content, list(group), inheritance)


def _read_parts(
    content: Content, parts: list[_Part], inheritance: Inheritance
) -> Iterator[Record | Skip]:
    """Reads parts with the same readers together, so that users' ids in tickets get names."""
    readers = parts[0].readers
    lists = sorted((part.items for part in parts), key=len)
    objects = [each for items in lists for each in items if isinstance(each, dict)]
    records = Records(
        content.source, "json", lambda: objects, readers, content.folder(1), inheritance
    )
    for path, items, beside, _ in parts:
        for number, each in enumerate(items, 1):
            try:
                if isinstance(each, dict):
                    yield from records.read(each)
                    continue
                reason = "not a JSON object"
            except RecursionError:
                reason = TOO_DEEP
            yield Skip(reason, key=f"item {number}", readers=readers)
        if own_fields := _without_paging(beside):
            for record in records.read(own_fields):
                record.title = record.title or content.stem
                record.key = record.key if record.kind == "row" else f"{path}about"
                yield record
        if any(
            each for name, each in beside.items() if normalised_name(name) in FIELD_NAMES["paging"]
        ):
            records.pass_over(TECHNICAL_FIELDS, readers)
    yield from records.skips()


def _without_paging(fields: dict[str, Any]) -> dict[str, Any]:
    def says_something(name: str, value: object) -> bool:
        values = Flat({name: value}).values
        ends = {normalised_name(path.rpartition(".")[2]) for path, text in values.items() if text}
        return normalised_name(name) not in FIELD_NAMES["paging"] and not ends <= {
            "readers",
            *FIELD_NAMES["paging"],
        }

    return {name: each for name, each in fields.items() if says_something(name, each)}


def _is_collection(value: object, fields: Fields) -> bool:
    """Whether the value is a list of records, or an object that mainly wraps some."""
    if not isinstance(value, dict):
        return _holds_objects(value)
    inner = {name for name, each in value.items() if _holds_objects(each)}
    others = {name: each for name, each in value.items() if name not in inner}
    own = roles_of(tuple(others), fields)
    if own.id or own.key or own.title or own.caption or own.body or own.channel:
        return False
    if any(isinstance(each, str) and is_prose(each) for each in others.values()):
        return False
    if others and any(normalised_name(name) in FIELD_NAMES["addresses"] for name in inner):
        return False  # a record, with its attendees or recipients
    is_usual = any(normalised_name(name) in FIELD_NAMES["collection"] for name in inner)
    is_alone = len(inner) == 1 and not any(isinstance(each, dict) for each in others.values())
    return (is_usual or is_alone) and all(_is_collection(value[name], fields) for name in inner)


def _parts(value: Any, source: Source, readers: Readers, path: str) -> Iterator[_Part]:
    if isinstance(value, list):
        yield _Part(path, value, {}, readers)
        return
    restricting = roles_of(tuple(value), source.fields).readers
    for name in restricting:
        readers = access.intersection(readers, access.groups(value[name]))
    readers = access.intersection(readers, GENERIC.restriction(value))
    inner = {name: each for name, each in value.items() if _holds_objects(each)}
    others = {name: each for name, each in value.items() if name not in inner}
    beside = Flat(others)
    stated = restrictions.stated("\n".join(beside.values.values()), source)
    readers = [] if beside.restricted_within else access.intersection(readers, stated)
    for name, each in inner.items():
        yield from _parts(each, source, readers, f"{path}{name}/")
    yield _Part(path, [], {k: v for k, v in others.items() if k not in restricting}, readers)


def _holds_objects(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_objects, value.values()))
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)
