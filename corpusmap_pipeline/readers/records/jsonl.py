"""JSON Lines: a record to a line."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.content import TOO_DEEP, Content, encoding_of, too_large
from corpusmap_pipeline.readers.limits import LIMITS, MB
from corpusmap_pipeline.readers.memo import Memo
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import Records
from corpusmap_pipeline.readers.records.vendors import Raw, vendor_of

_decode = msgspec.json.Decoder().decode
_SAMPLE = 1 * MB
_OPENS_A_BLOCK = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:\[\s*\{|\{[ \t]*\r?\n)")


def read(content: Content) -> Iterator[Record | Skip]:
    if _spans_lines(content):
        from corpusmap_pipeline.readers.records import json_file

        yield from json_file.read(content)
        return
    memo = content.memo or Memo()

    def reread() -> Iterator[Raw]:
        memo.forget_all()
        return _objects(content)

    records = Records(content.source, "jsonl", reread, folder=content.folder(1))
    file = content.file
    start, end, first_line = (file.start, file.end, file.first_line) if file else (0, None, 1)
    blank = True
    for number, line in enumerate(_lines(content, start, end), first_line):
        if line.isspace():
            continue
        blank = is_cut = False
        if content.memo and memo.recalls(line):
            continue
        try:
            value = loads(line)
            if type(value) is dict and value:
                yield from records.read(value)
                continue
            reason = "not a JSON object with fields"
        except UnicodeError:
            reason = "not UTF-8 like the start of the file; set encoding for this source"
            is_cut = not line.rstrip().endswith(b"}")
        except ValueError:
            reason, is_cut = "not valid JSON", True
        except RecursionError:
            reason = TOO_DEEP
        readers = access.nobody_if_mentioned(line.decode("utf-8", "replace"), content.source)
        if is_cut and not line.endswith(b"\n"):
            yield Skip(f"cut short in line {number}", damaged=True, readers=readers)
        else:
            yield Skip(reason, key=f"line {number}", readers=readers)
    if blank and start == 0 and end is None:
        yield Skip("empty file")
    for skip in records.skips():
        memo.forget_all()
        yield skip


def loads(data: bytes | str) -> Any:
    try:
        return _decode(data)
    except msgspec.DecodeError:
        # Exports hold NaN, raw tabs and halved emoji, which only the standard parser accepts.
        text = data if isinstance(data, str) else data.decode()
        return json.loads(text.rstrip().removesuffix(","), strict=False)


def can_be_split(content: Content) -> bool:
    """Whether pieces of the file can be read apart, each at the cost of its own lines."""
    if _transcoding(content) or _spans_lines(content):
        return False
    # A record with parents has the whole file searched for them, which each piece would repeat.
    return not vendor_of(next(_objects(content), {})).parents


def _spans_lines(content: Content) -> bool:
    """Whether the file is a JSON array, or indented JSON, under the name of JSON Lines."""
    return bool(_OPENS_A_BLOCK.match(content.head(256)))


def _transcoding(content: Content) -> str | None:
    """The encoding to read the file in, or None if it is lines of UTF-8 as it stands.

    The file's start decides, so that all its pieces agree.
    """
    head = content.head(_SAMPLE)
    encoding = content.source.encoding or encoding_of(head)
    if b"\r" in head and b"\n" not in head:
        return encoding
    # An ASCII start says nothing against UTF-8, which JSON prescribes.
    if not content.source.encoding and head.isascii() and b"\0" not in head:
        return None
    return None if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig") else encoding


def _lines(content: Content, start: int, end: int | None) -> Iterator[bytes]:
    encoding = None if start else _transcoding(content)
    with content.open() as stream:
        if encoding:
            text = io.TextIOWrapper(stream, encoding, "replace")
            while decoded := text.readline(LIMITS.file_bytes):
                yield decoded.removeprefix("\ufeff").encode("utf-8", "replace")
        else:
            yield from _byte_lines(stream, start, end)


def _byte_lines(stream: IO[bytes], position: int, end: int | None) -> Iterator[bytes]:
    if position:
        stream.seek(position)
    while (end is None or position < end) and (line := stream.readline(LIMITS.file_bytes + 1)):
        position += len(line)
        if len(line) > LIMITS.file_bytes:
            raise too_large(LIMITS.file_bytes, "a line is too long")
        # Files that were joined end to end have a byte order mark at each seam.
        yield line.removeprefix(codecs.BOM_UTF8) or b"\n"


def _objects(content: Content) -> Iterator[Raw]:
    for line in _lines(content, 0, None):
        try:
            value = loads(line)
        except (ValueError, RecursionError):
            continue
        if type(value) is dict:
            yield value
