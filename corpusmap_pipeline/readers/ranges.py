"""Cuts a large line-oriented file into byte ranges that can be read independently."""

from collections.abc import Callable, Iterator
from typing import IO

from msgspec.structs import replace

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.formats import ENVELOPE, format_of, recognise
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import SourceFile


def pieces(file: SourceFile) -> list[SourceFile]:
    """The pieces of a large JSONL file or mailbox. Any other file is its own only piece."""
    found = format_of(file.name)
    if found and not found.streamed:
        return [file]
    try:
        if not LIMITS.piece_bytes < file.path.stat().st_size <= LIMITS.streamed_bytes:
            return [file]
        content = Content.of(file)
        if (opens_record := _boundary(content)) is None:
            return [file]
        with content.open() as stream:
            starts = [(0, 1), *_cuts(stream, opens_record)]
    except (OSError, LookupError, Unreadable):
        return [file]  # reading it reports the cause
    ends = [start for start, _ in starts[1:]]
    return [
        replace(file, start=start, end=end, first_line=line)
        for (start, line), end in zip(starts, [*ends, None], strict=True)
    ]


def _boundary(content: Content) -> Callable[[bytes], object] | None:
    """The test of whether a line opens a record, if the content can be cut."""
    from corpusmap_pipeline.readers.records.jsonl import spans_lines, transcoding

    found = recognise(content)
    if found and found.module == "mail.mbox":
        return ENVELOPE.match
    if (
        found
        and found.module == "records.jsonl"
        and not (transcoding(content) or spans_lines(content))
    ):
        return bool
    return None


def _cuts(stream: IO[bytes], opens_record: Callable[[bytes], object]) -> Iterator[tuple[int, int]]:
    """The offset and number of the first line that opens a record after each piece's length."""
    number = 1
    while block := stream.read(LIMITS.piece_bytes):
        number += block.count(b"\n")
        at_line_start = block.endswith(b"\n")
        while line := stream.readline(LIMITS.piece_bytes):
            if at_line_start and opens_record(line):
                yield stream.seek(-len(line), 1), number
                break
            at_line_start = line.endswith(b"\n")
            number += at_line_start
