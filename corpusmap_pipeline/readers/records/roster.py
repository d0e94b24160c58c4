"""A mapping or list of people in YAML or JSON: a row for each, and a document about them all."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Section, SectionKind
from corpusmap_pipeline.readers.records import directory
from corpusmap_pipeline.readers.records.builder import Records
from corpusmap_pipeline.readers.records.field_roles import first, roles_of
from corpusmap_pipeline.readers.records.flat import Flat
from corpusmap_pipeline.readers.records.vendors import GENERIC


class Entry(NamedTuple):
    name: str
    fields: dict[str, Any]
    values: dict[str, str]  # the fields as flat text, with the entry's key in a mapping
    row: Record | None  # None without an address or a login


class Roster(NamedTuple):
    entries: list[Entry]
    beside: dict[str, Any]  # the file's other fields

    def rows(self, readers: Readers) -> Iterator[Record]:
        for row in filter(None, (entry.row for entry in self.entries)):
            row.readers = readers
            yield row


def find(content: Content, value: object, format: str) -> Roster | None:
    """The people that the value lists, itself or under one of its fields."""
    if entries := _entries(content, value, format):
        return Roster(entries, {})
    for name, each in value.items() if isinstance(value, dict) else ():
        if entries := _entries(content, each, format):
            assert isinstance(value, dict)
            return Roster(entries, {key: other for key, other in value.items() if key != name})
    return None


def of_mapping(content: Content, value: dict[str, Any]) -> list[Record]:
    """The rows and the document for a JSON object that holds only a mapping of people."""
    if not all(isinstance(each, dict) for each in value.values()):
        return []
    people = find(content, value, "json")
    if not people or people.beside:
        return []
    record = Record(text="", format="json")
    Records(content.source, "json").annotate(record, value)
    restricted = any(GENERIC.restriction(entry.fields) is not None for entry in people.entries)
    readers = [] if restricted else record.readers
    parts, sections, start = [], [], 0
    for entry in people.entries:
        lines = [f"{name}: {text}" for name, text in entry.values.items() if text]
        parts.append("\n".join([f"## {entry.name}", *lines, "\n"]))
        sections.append(Section(start, SectionKind.HEADING, (entry.name,)))
        start += len(parts[-1])
    text = "".join(parts).rstrip()
    whole = Record(text=text, title=content.stem, format="json", sections=sections, readers=readers)
    return [whole, *people.rows(readers)]


def _entries(content: Content, value: object, format: str) -> list[Entry]:
    """Its entries, if there are several and most are distinct people with an address or login."""
    if isinstance(value, dict):
        keyed = list(value.items())
    else:
        keyed = [("", each) for each in value] if isinstance(value, list) else []
    if len(keyed) < 2 or not all(isinstance(each, dict) for _, each in keyed):
        return []
    entries = [_entry(content, key, fields, format) for key, fields in keyed]
    people = {entry.row.title for entry in entries if entry.row}
    return entries if len(people) * 2 > len(entries) else []


def _entry(content: Content, key: str, fields: dict[str, Any], format: str) -> Entry:
    values = Flat(fields).values
    roles = roles_of(tuple(values), content.source.fields)
    if key:  # a mapping's key is the person's name, or else their id
        is_name = " " in key and not (roles.row_name or roles.last_name)
        field = "name" if is_name else "entry" if roles.row_id else "id"
        values = {field if field not in values else "entry": key} | values
        roles = roles_of(tuple(values), content.source.fields)
    has_account = first(values, roles.row_address) or (
        first(values, roles.login) and directory.is_full_name(first(values, roles.row_name))
    )
    row = directory.row(values, roles) if has_account else None
    if row:
        row.format = format
    return Entry(row.title if row else first(values, roles.row_name) or key, fields, values, row)
