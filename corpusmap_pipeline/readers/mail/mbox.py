"""A mailbox, one message at a time. The standard `mailbox` cannot start within a file."""

import codecs
import io
import re
from collections.abc import Iterator

from msgspec.structs import replace

from corpusmap_pipeline.readers.content import Content, UnpackBudget, Unreadable, too_large
from corpusmap_pipeline.readers.formats import guarded
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.mail import discarded, eml
from corpusmap_pipeline.readers.recognition import MAILBOX_SEPARATOR, normalised
from corpusmap_pipeline.readers.record import Record, Skip

_ESCAPED_FROM = re.compile(rb"\n>(>*From )")


def read(content: Content) -> Iterator[Record | Skip]:
    line = 0
    reason = discarded.by_path(content, is_mailbox=True)
    for line, data in _messages(content):
        if content.memo and not reason and content.memo.recalls(data):
            continue
        items = [Skip(reason, by_rule=True)] if reason else guarded("a mail", _parse(content, data))
        for item in items:
            item.key = item.key or f"line {line}"
            yield item
    if not line and not (content.file and content.file.start):
        raise Unreadable("holds no messages")


def _parse(content: Content, data: bytearray) -> Iterator[Record | Skip]:
    if len(data) > LIMITS.file_bytes:
        raise too_large(LIMITS.file_bytes)
    # Each message has a budget of its own, so that pieces read the same as the whole.
    own = replace(content, unpack_budget=UnpackBudget())
    yield from eml.parse(own if content.file else content, _ESCAPED_FROM.sub(rb"\n\1", bytes(data)))


def _messages(content: Content) -> Iterator[tuple[int, bytearray]]:
    """Each message with the number of its first line."""
    file = content.file
    position, end, number = (file.start, file.end, file.first_line) if file else (0, None, 1)
    first_line, message = number, bytearray()
    at_line_start = True
    head = content.head(4096)
    is_resaved = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or (
        b"\r" in head and b"\n" not in head
    )
    with io.BytesIO(normalised(content.data())) if is_resaved else content.open() as stream:
        if position:
            stream.seek(position)
        line = stream.readline(LIMITS.piece_bytes)
        while line and (end is None or position < end):
            following = stream.readline(LIMITS.piece_bytes)
            position += len(line)
            if at_line_start and line[:5] == b"From " and MAILBOX_SEPARATOR.match(line + following):
                if message.strip():
                    yield first_line, message
                first_line, message = number, bytearray()
            if len(message) <= LIMITS.file_bytes:
                message += line if message else line.removeprefix(codecs.BOM_UTF8)
            at_line_start = line.endswith(b"\n")
            number += at_line_start
            line = following
    if message.strip():
        yield first_line, message
