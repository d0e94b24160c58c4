"""The page headers and comments of Excel's binary formats, which calamine does not read.

Record numbers and layouts are those of Microsoft's [MS-XLS] and [MS-XLSB].
"""

import io
import struct
from collections.abc import Iterator
from typing import NamedTuple

from olefile import OleFileIO

from corpusmap_pipeline.readers.office.numerals import numeral


class Note(NamedTuple):
    """A comment on a cell, or a text box."""

    cell: str  # such as "B3"; "" for a text box
    text: str
    author: str = ""
    date: str = ""


_BOF, _EOF, _SHEET, _CONTINUE = 0x0809, 0x000A, 0x0085, 0x003C
_HEADER, _FOOTER, _OTHER_HEADERS = 0x0014, 0x0015, 0x089C
_OBJECT, _OBJECT_TEXT, _NOTE = 0x005D, 0x01B6, 0x001C
_EXCEL_97 = b"\0\6"

_XLSB_SHEET, _XLSB_HEADERS = 156, 479
_XLSB_AUTHOR, _XLSB_COMMENT, _XLSB_COMMENT_TEXT = 632, 635, 637
_NO_STRING = 0xFFFFFFFF


def of_xls(data: bytes) -> Iterator[tuple[list[Note], list[str]]]:
    """The notes, and the page headers and footers, of each sheet in the workbook's order."""
    with OleFileIO(io.BytesIO(data)) as file:
        stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    for kind, body in _xls_records(stream, 0):
        if kind == _SHEET:
            records = _xls_records(stream, int.from_bytes(body[:4], "little"))
            yield _xls_sheet(records) if stream[4:6] == _EXCEL_97 else _excel_95_sheet(records)


def _xls_records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """The records of the part that starts at this offset. A chart is a part within a sheet's."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        depth += (kind == _BOF) - (kind == _EOF)
        if depth <= 0:
            return
        yield kind, stream[at + 4 : (at := at + 4 + size)]


def _xls_sheet(records: Iterator[tuple[int, bytes]]) -> tuple[list[Note], list[str]]:
    headers: list[str] = []
    texts: dict[int, str] = {}  # by the id of the comment's or text box's object
    comments: dict[int, tuple[str, str]] = {}  # likewise: the cell and the author
    current = missing = 0
    for kind, body in records:
        if kind in (_HEADER, _FOOTER):
            headers += _xls_strings(body)
        elif kind == _OTHER_HEADERS:  # those of the first page and of even pages
            headers += _xls_strings(body[38:])
        elif kind == _OBJECT:
            current = int.from_bytes(body[6:8], "little")
        elif kind == _OBJECT_TEXT:
            missing = int.from_bytes(body[10:12], "little")
        elif kind == _CONTINUE and missing and body:
            part = body[1:].decode("utf-16-le" if body[0] & 1 else "latin-1", "replace")
            texts[current] = texts.get(current, "") + part
            missing = max(missing - ((len(body) - 1) >> (body[0] & 1)), 0)
        elif kind == _NOTE:
            row, column, _, owner = struct.unpack_from("<4H", body)
            comments[owner] = _cell_name(row, column), next(_xls_strings(body[8:]), "")
    notes = ((text, *comments.get(owner, ("", ""))) for owner, text in texts.items())
    return [Note(cell, text, author) for text, cell, author in notes], headers


def _excel_95_sheet(records: Iterator[tuple[int, bytes]]) -> tuple[list[Note], list[str]]:
    notes, headers = [], []
    for kind, body in records:
        if kind in (_HEADER, _FOOTER):
            headers.append(body[1:].decode("cp1252", "replace"))
        elif kind == _NOTE:
            notes.append(Note("", body[6:].decode("cp1252", "replace")))
    return notes, headers


def _xls_strings(data: bytes) -> Iterator[str]:
    """Strings end to end. Each has a length, and a flag for two bytes to a character."""
    while len(data) >= 3:
        is_wide = data[2] & 1
        end = 3 + (int.from_bytes(data[:2], "little") << is_wide)
        yield data[3:end].decode("utf-16-le" if is_wide else "latin-1", "replace")
        data = data[end:]


def xlsb_sheets(workbook: bytes) -> Iterator[tuple[str, str]]:
    """The id of the relationship that leads to each sheet, and the sheet's name."""
    for kind, body in _xlsb_records(workbook):
        if kind == _XLSB_SHEET:
            link, name, *_ = _xlsb_strings(body[8:])
            yield link, name


def xlsb_headers(sheet: bytes) -> Iterator[str]:
    for kind, body in _xlsb_records(sheet):
        if kind == _XLSB_HEADERS:
            yield from _xlsb_strings(body[2:])


def xlsb_comments(part: bytes) -> Iterator[Note]:
    authors: dict[int, str] = {}
    cell, author = "", ""
    for kind, body in _xlsb_records(part):
        if kind == _XLSB_AUTHOR:
            authors[len(authors)] = next(_xlsb_strings(body), "")
        elif kind == _XLSB_COMMENT:
            number, row, _, column = struct.unpack_from("<4I", body)
            cell, author = _cell_name(row, column), authors.get(number, "")
        elif kind == _XLSB_COMMENT_TEXT:
            yield Note(cell, next(_xlsb_strings(body[1:]), ""), author)


def _xlsb_records(part: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(part):
        kind, at = _varint(part, at)
        size, at = _varint(part, at)
        yield kind, part[at : (at := at + size)]


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """A number of up to four bytes with seven bits each, and the offset after it."""
    value = 0
    for count, byte in enumerate(data[start : start + 4]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, start + count + 1
    raise ValueError("a record is cut short")


def _xlsb_strings(data: bytes) -> Iterator[str]:
    at = 0
    while at + 4 <= len(data):
        length = int.from_bytes(data[at : at + 4], "little")
        end = at + 4 + (0 if length == _NO_STRING else 2 * length)
        yield data[at + 4 : end].decode("utf-16-le", "replace")
        at = end


def _cell_name(row: int, column: int) -> str:
    return f"{numeral(column + 1, 'A')}{row + 1}"
