"""YAML: one document, whose short fields are its metadata and whose prose is its evidence."""

from collections.abc import Iterator
from typing import Any

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Section, SectionKind, Skip
from corpusmap_pipeline.readers.records import roster, yaml_tree
from corpusmap_pipeline.readers.records.builder import Records
from corpusmap_pipeline.readers.text.plain import whole_file


def read(content: Content) -> Iterator[Record | Skip]:
    record = whole_file(content, "yaml")
    prose: list[tuple[int, int]] = []
    documents = yaml_tree.parse(record.text, prose)
    if documents is None:
        # A template, or a slip of the keyboard, is still worth searching as text.
        record.readers = access.nobody_if_mentioned(record.text, content.source)
    else:
        records = Records(content.source, "yaml")
        records.annotate(record, _fields(documents))
        if people := roster.find(
            content, documents[0] if len(documents) == 1 else documents, "yaml"
        ):
            _as_roster(record, people, records)
            yield from people.rows(record.readers)
        else:
            starts = [0, *(end for _, end in prose)]
            ends = [*(start for start, _ in prose), len(record.text)]
            record.ignored = [(a, b) for a, b in zip(starts, ends, strict=True) if a < b]
        yield from records.skips()
    record.title = record.title or content.stem
    yield record


def _as_roster(record: Record, people: roster.Roster, records: Records) -> None:
    """Gives each person a section, and takes their fields out of the document's metadata."""
    readers = record.readers
    record.title = record.author = record.date = record.url = ""
    records.annotate(record, people.beside)
    record.readers, end = readers, 0
    for entry in people.entries:
        if isinstance(entry.fields, yaml_tree.Mapping):
            line_start = record.text.rfind("\n", end, entry.fields.start) + 1
            end = max(line_start, end) if line_start or not record.sections else entry.fields.start
            record.sections.append(Section(end, SectionKind.HEADING, (entry.name,)))


def _fields(documents: list[Any]) -> dict[str, Any]:
    """The fields of all the file's documents, or of all the entries of its list, together."""
    entries = [each for one in documents for each in (one if isinstance(one, list) else [one])]
    if len(entries) == 1 and isinstance(entries[0], dict):
        return entries[0]
    fields: dict[str, list[Any]] = {}
    for entry in entries:
        for name, value in entry.items() if isinstance(entry, dict) else [("items", entry)]:
            # Held in a list of its own, one entry's readers never admit them to the others.
            fields.setdefault(name, []).append([value])
    return fields
