"""JSON: one record, a list of records, or an export's outer object around such a list."""

import json
from collections.abc import Iterator
from typing import Any

from corpusmap_pipeline.documents.readers import access, jsonl, slack
from corpusmap_pipeline.documents.readers.content import Content, Unreadable
from corpusmap_pipeline.documents.readers.fields import USUAL, layout_of, plain
from corpusmap_pipeline.documents.readers.limits import LIMITS
from corpusmap_pipeline.documents.readers.records import Records
from corpusmap_pipeline.documents.record import Record, Skip
from corpusmap_pipeline.settings import Fields


def read(content: Content) -> Iterator[Record | Skip]:
    text = content.text()
    if not text.strip():
        raise Unreadable("empty file")
    try:
        value = jsonl.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and "\n" not in text[: error.pos].strip():
            yield from jsonl.read(content)
        else:
            reason = f"not valid JSON at line {error.lineno}, column {error.colno}"
            yield Skip(reason, readers=access.if_mentioned(text, content.source))
        return
    from_slack = slack.items(content, value)
    yield from _records(content, value) if from_slack is None else from_slack


def _records(content: Content, value: object) -> Iterator[Record | Skip]:
    listed, readers = _collection(value, content.source.fields)
    if listed is None:
        records = Records(content.source, "json")
        record = records.make(value if isinstance(value, dict) else {"text": value})
        record.key = record.key if record.kind == "row" else ""
        yield record
        yield from records.skips()
        return
    if not listed:
        raise Unreadable("holds no records")
    objects = [each for each in listed if isinstance(each, dict)]
    records = Records(content.source, "json", lambda: objects, readers)
    for number, each in enumerate(listed, 1):
        try:
            if isinstance(each, dict):
                yield records.make(each)
                continue
            reason = "not a JSON object"
        except RecursionError:
            reason = f"nested too deeply: the limit is {LIMITS.nesting} levels"
        yield Skip(reason, key=f"item {number}", readers=readers)
    yield from records.skips()


def _collection(value: object, fields: Fields) -> tuple[list[Any] | None, list[str] | None]:
    """The list of records that the value is or wraps, and the readers that the wrappers name."""
    readers = None
    while isinstance(value, dict):
        inner = [name for name, each in value.items() if _may_hold_records(each)]
        usual = [name for name in inner if plain(name) in USUAL["collection"]]
        own = layout_of(tuple(name for name in value if name not in inner), fields)
        is_record = own.id or own.key or own.title or own.caption or own.body or own.channel
        if is_record or len(usual or inner) != 1:
            return None, None
        for name in layout_of(tuple(value), fields).readers:
            readers = access.both(readers, access.groups(value[name]))
        value = value[(usual or inner)[0]]
    if isinstance(value, list) and (not value or _may_hold_records(value)):
        return value, readers
    return None, None


def _may_hold_records(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_may_hold_records, value.values()))
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)
