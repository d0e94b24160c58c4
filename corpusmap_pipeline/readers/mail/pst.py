"""Outlook's data files, which have to be converted first."""

from collections.abc import Iterator

from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Skip


def read(content: Content) -> Iterator[Record | Skip]:
    yield Skip(
        "an Outlook data file is not read: convert it with `readpst -e -o FOLDER FILE` "
        "(in the package pst-utils or libpst), and add that folder as a source"
    )
