"""Reads a batch of files into rows of `contents`. This is what a worker runs."""

import re
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache, partial
from operator import attrgetter

import msgspec
from msgspec.structs import replace

from corpusmap_pipeline import readers
from corpusmap_pipeline.digests import hash64, of_code, of_source
from corpusmap_pipeline.readers import secrets, sections, words
from corpusmap_pipeline.readers.memo import Memo
from corpusmap_pipeline.readers.record import Record, Skip, SourceFile
from corpusmap_pipeline.readers.secrets import mask
from corpusmap_pipeline.runs.access import Gate, admits
from corpusmap_pipeline.settings import Workers
from corpusmap_pipeline.stages.documents.limiting import limited
from corpusmap_pipeline.stages.documents.walking import Rule

OPENING_CHARS = 90
# A line of six words or more that is no heading, list of contents, table or markup.
_PROSE = re.compile(r"^[^\S\n]*(?=\w)(?:\S{1,60} +){5}\S", re.MULTILINE)
_LABELS = ("id", "key", "title", "author", "url", "channel", "channel_id", "thread", "message_id")
_labels_of = attrgetter(*_LABELS)


@dataclass
class Reading:
    """What came of one file, or one piece of it."""

    file: str
    # The row of a document that a map holds already is only its `doc`.
    rows: list[tuple[object, ...]] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)
    withheld: list[int] = field(default_factory=list)  # the `fingerprint` of each record
    is_restricted: bool = False  # whether another audience's reading may differ
    entries: list[tuple[object, ...]] = field(default_factory=list)  # rows of that table
    recalled: int = 0  # how many of the rows come from entries that were not parsed again


def read_batch(
    source: str, gate: Gate, limits: Workers | None, files: list[SourceFile]
) -> list[Reading]:
    readings = []
    with limited(limits) if limits else nullcontext() as heartbeat:
        for file in files:
            if heartbeat:
                heartbeat()
                file = replace(file, ocr=replace(file.ocr, heartbeat=heartbeat))
            try:
                readings.append(_read(source, gate, file))
            except MemoryError:
                readings.append(failed(file, "reading it needs more memory than workers.memory_gb"))
    return readings


def failed(file: SourceFile, reason: str) -> Reading:
    return Reading(file.name, skips=[Skip(reason, transient=True)])


def fingerprint(date: str, text: str) -> int:
    """What tells that a withheld record is one that the map holds, wherever it has moved."""
    return hash64(date, text)


def _read(source: str, gate: Gate, file: SourceFile) -> Reading:
    reading, memo = Reading(file.name), Memo(file.seed, file.entries)
    excluded: set[str] = set()
    for found in readers.read(file, memo):
        is_restricted = found.readers is not None or bool(found.member and gate.parent_sources)
        is_excluded = bool(found.member) and gate.excludes(file.name, found.member)
        reading.is_restricted |= is_restricted
        # A chat message's language depends on the messages before it.
        if is_restricted or is_excluded or isinstance(found, Skip) or found.channel:
            memo.forget_entry()
        is_open = not found.member or gate.opens(file.name, found.member)
        is_open = is_open and admits(found.readers, gate.groups)
        if is_excluded:
            if is_open and found.member not in excluded:
                excluded.add(found.member)
                reading.skips.append(Skip(Rule.EXCLUDED.value, by_rule=True, readers=found.readers))
        elif not is_open:
            said = (found.date, found.text) if isinstance(found, Record) else ("", "")
            reading.withheld.append(fingerprint(*said))
        elif isinstance(found, Skip):
            found.key = mask(found.key)
            reading.skips.append(found)
        else:
            memo.note(doc := _doc(gate, file, found), found.language)
            reading.rows.append((doc,) if doc in file.known else _row(doc, source, file, found))
    reading.rows += [(each.doc,) for each in memo.recalled]
    reading.recalled = len(memo.recalled)
    reading.entries = [(*each, file.start) for each in memo.remembered()]
    return reading


def _doc(gate: Gate, file: SourceFile, record: Record) -> int:
    """A digest of the record and its file's name. Renaming the source leaves it the same."""
    if record.readers:  # who else may read it changes nothing in this map
        record = replace(record, readers=[])
    return hash64(_recipe(), gate.salt, file.name, record, [*record.metadata])


@cache
def _recipe() -> int:
    """A digest of all that goes into a row besides its record."""
    return hash64(
        of_source(__file__),
        of_code("readers.secrets"),
        words.lines("secrets"),
        of_source(sections.__file__),
    )


def _row(doc: int, source: str, file: SourceFile, record: Record) -> tuple[object, ...]:
    record, clean = _masked(record)
    text = record.text
    # A file whose name is not UTF-8 cannot be linked to, so it is copied.
    in_place = record.in_place and clean and record.kind == "document" and "\\" not in file.name
    given_id = record.id or (f"{file.name}#{record.key}" if record.key else file.name)
    values = (
        *(source, file.name, given_id, record.key, record.kind, record.format),
        *(" ".join(record.title.split()) if "\n" in record.title else record.title, record.date),
        *(record.author, record.url, record.channel, record.channel_id, record.thread),
        record.message_id,
        msgspec.json.encode(record.metadata).decode(),
        in_place,
        record.readers is not None,
        msgspec.json.encode(record.ignored).decode() if record.ignored else "",
        text.count("\n") + 1,
        len(text),
        _opening(text, record.ignored),
        record.language,
        _sections(record),
        hash64(text),
        msgspec.json.encode(record.ocr).decode() if record.ocr else "",
        "" if record.in_place and record.kind == "document" else _head(record),
        text,
    )
    return doc, *values


def _masked(record: Record) -> tuple[Record, bool]:
    """The record with the secrets in all its parts masked, and whether it held none."""
    fields = secrets.in_fields(record.metadata)
    hide = partial(mask, known=list(fields.values()))
    text = hide(record.text)
    labels = [*_labels_of(record), *record.metadata, *record.metadata.values()]
    for section in record.sections:
        labels += [section.author, *(section.heading or ())]
    joined = "\n".join(labels)
    if text == record.text and not fields and mask(joined) == joined:
        return record, True
    metadata = {
        mask(name): secrets.blank(value) if name in fields else hide(value)
        for name, value in record.metadata.items()
    }
    parts = [
        replace(
            each, author=hide(each.author), heading=each.heading and (*map(hide, each.heading),)
        )
        for each in record.sections
    ]
    own = {name: hide(getattr(record, name)) for name in _LABELS}
    return replace(record, text=text, metadata=metadata, sections=parts, **own), False


def _sections(record: Record) -> str:
    return msgspec.json.encode(sections.placed(record)).decode() if record.sections else ""


def _opening(text: str, ignored: list[tuple[int, int]]) -> str:
    start = 0
    if ignored or "\n" in text[:OPENING_CHARS]:
        lines = (line.start() for line in _PROSE.finditer(text, 0, 20_000))
        start = next((at for at in lines if not any(a <= at < b for a, b in ignored)), 0)
    return " ".join(text[start : start + 2 * OPENING_CHARS].split())[:OPENING_CHARS]


def _head(record: Record) -> str:
    if record.kind == "message" and record.channel:
        return f"{record.date[:16].replace('T', ' ')} {' '.join(record.author.split())}: "
    lines = [f"{'##' if record.kind == 'message' else '#'} {record.title}"] if record.title else []
    lines += [f"{name}: {value.replace(chr(10), ', ')}" for name, value in record.metadata.items()]
    return "".join(f"{line}\n" for line in lines) + "\n" if lines else ""
