"""Fills in what every reader may leave out: a record's language, and a date from its path."""

import re

from corpusmap_pipeline.readers.record import Record, SourceFile

_DAY = re.compile(r"(?<!\d)(?:19|20)\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?!\d)")


def complete(record: Record, file: SourceFile) -> None:
    record.language = file.source.language or record.language
    if not (record.date or record.key or record.id):
        found = _DAY.search(file.name.rpartition("/")[2])
        record.date = found[0] if found else ""
