"""A mailbox, one message at a time. The standard `mailbox` cannot start within a file."""

import re
from collections.abc import Iterator

from corpusmap_pipeline.readers.content import Content, Unreadable, too_large
from corpusmap_pipeline.readers.formats import ENVELOPE, guarded
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.mail import eml
from corpusmap_pipeline.readers.record import Record, Skip

_ESCAPED_FROM = re.compile(rb"\n>(>*From )")


def read(content: Content) -> Iterator[Record | Skip]:
    line = 0
    for line, data in _messages(content):
        for item in guarded("a mail", _parse(content, data)):
            item.key = item.key or f"line {line}"
            yield item
    if not line and not (content.file and content.file.start):
        raise Unreadable('holds no messages: each needs a "From " line that ends in a line feed')


def _parse(content: Content, data: bytearray) -> Iterator[Record | Skip]:
    if len(data) > LIMITS.file_bytes:
        raise too_large(LIMITS.file_bytes)
    # Each message has an allowance of its own, so that pieces read the same as the whole.
    own = Content(content.name, content.source, content.open, depth=content.depth)
    yield from eml.parse(own if content.file else content, _ESCAPED_FROM.sub(rb"\n\1", bytes(data)))


def _messages(content: Content) -> Iterator[tuple[int, bytearray]]:
    """Each message with the number of its first line."""
    file = content.file
    position, end, number = (file.start, file.end, file.first_line) if file else (0, None, 1)
    first_line, message = number, bytearray()
    at_line_start = True
    with content.open() as stream:
        if position:
            stream.seek(position)
        while (end is None or position < end) and (line := stream.readline(LIMITS.piece_bytes)):
            position += len(line)
            if at_line_start and line.startswith(b"From ") and ENVELOPE.match(line):
                if message.strip():
                    yield first_line, message
                first_line, message = number, bytearray()
            elif len(message) <= LIMITS.file_bytes:
                message += line
            at_line_start = line.endswith(b"\n")
            number += at_line_start
    if message.strip():
        yield first_line, message
