"""Cuts a large line-oriented file into byte ranges that can be read independently."""

from collections.abc import Callable, Iterator
from typing import IO

from msgspec.structs import replace

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.readers import mail, records
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.formats import recognise
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.recognition import MAILBOX_SEPARATOR
from corpusmap_pipeline.readers.record import SourceFile


def pieces(file: SourceFile) -> list[SourceFile]:
    """The pieces of a large JSONL file or mailbox. Any other file is its own only piece."""
    try:
        if not LIMITS.piece_bytes < file.path.stat().st_size <= LIMITS.streamed_bytes:
            return [file]
        content = Content.of(file)
        if (opens_record := _boundary(content)) is None:
            return [file]
        with content.open() as stream:
            starts = [(0, 1), *_cuts(stream, opens_record)]
    except (OSError, LookupError, Unreadable, CorpusMapError):
        return [file]  # reading it reports the cause
    ends = [start for start, _ in starts[1:]]
    return [
        replace(file, start=start, end=end, first_line=line)
        for (start, line), end in zip(starts, [*ends, None], strict=True)
    ]


def _boundary(content: Content) -> Callable[[bytes], object] | None:
    """A test of whether a record opens at a line, which is given with the start of the next."""
    from corpusmap_pipeline.readers.records import jsonl

    found, content = recognise(content)
    if found is mail.MBOX:
        return MAILBOX_SEPARATOR.match
    return bool if found is records.JSON_LINES and jsonl.can_be_split(content) else None


def _cuts(stream: IO[bytes], opens_record: Callable[[bytes], object]) -> Iterator[tuple[int, int]]:
    """The offset and number of the first line that opens a record after each piece's length."""
    number = 1
    while block := stream.read(LIMITS.piece_bytes):
        number += block.count(b"\n")
        at_line_start = block.endswith(b"\n")
        while line := stream.readline(LIMITS.piece_bytes):
            following = stream.read(100)
            stream.seek(-len(following), 1)
            if at_line_start and opens_record(line + following):
                yield stream.seek(-len(line), 1), number
                break
            at_line_start = line.endswith(b"\n")
            number += at_line_start
