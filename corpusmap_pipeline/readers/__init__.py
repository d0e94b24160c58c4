"""Turns files into records. A format's library is imported when such a file is first read."""

from collections.abc import Iterator
from pathlib import Path

from corpusmap_pipeline.readers.chat import google_takeout, slack_export
from corpusmap_pipeline.readers.completion import Completion
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.formats import read_content
from corpusmap_pipeline.readers.memo import Memo
from corpusmap_pipeline.readers.ranges import pieces
from corpusmap_pipeline.readers.record import Record, Skip, SourceFile

__all__ = ["companions", "pieces", "read"]


def read(file: SourceFile, memo: Memo | None = None) -> Iterator[Record | Skip]:
    """The file's records, and a Skip for whatever cannot be read. A bad file never raises."""
    content, completion = Content.of(file, memo), Completion(file, memo or Memo())
    for item in read_content(content):
        if isinstance(item, Record):
            completion.complete(item)
        yield item


def companions(path: Path) -> list[Path]:
    """The other files and folders that affect how this file is read. None of them is a link."""
    found = [*slack_export.companions(path), *google_takeout.companions(path.parent)]
    return [each for each in found if each != path]
