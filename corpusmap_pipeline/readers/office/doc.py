"""What anydoc misses in Word 97-2003: deletions, superscripts, hidden text and what is not body.

Offsets and codes are those of Microsoft's [MS-DOC].
"""

import io
import re
import struct
from bisect import bisect_right
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from olefile import OleFileIO

from corpusmap_pipeline.readers.content import Unreadable
from corpusmap_pipeline.readers.office.prepared import Prepared
from corpusmap_pipeline.readers.office.properties import Properties

# anydoc reports italics but not superscripts, so `prepare` writes the one as the other.
RAISED = re.compile(r"[-−+]?\d[\d,]{0,7} ?")

_WORD_97 = 0xC1
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_STORY_LENGTHS, _CHARACTER_PAGES, _PIECES = 0x4C, 0xFA, 0x1A2
_STORIES = (
    "body",
    "footnotes",
    "margins",
    "macros",
    "comments",
    "endnotes",
    "boxes",
    "margin boxes",
)
_PAGE = 512
_COMPRESSED = 1 << 30
_DELETED, _ITALIC, _STRIKE, _SHADOW, _HIDDEN = 0x0800, 0x0836, 0x0837, 0x0839, 0x083C
_SHIFT, _DOUBLE_STRIKE = 0x2A48, 0x2A53
_OPPOSITE_OF_STYLE = 0x81
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)  # by a code's top three bits; None is variable
_PAGE_FIELD = re.compile("\x13 *(?:NUM)?PAGES?\\b[^\x13\x15]*\x15")
_FIELD_CODE = re.compile("\x13[^\x13-\x15]*")
_CHARACTERS = dict.fromkeys(range(32)) | dict(zip(b"\r\x07\x0b\t\x1e", "\n\n\n -", strict=True))


class _Piece(NamedTuple):
    """Bytes of the stream that hold text."""

    start: int
    end: int
    encoding: str


class _Run(NamedTuple):
    """Bytes of the stream whose characters look alike, and the bytes that say how."""

    start: int
    end: int
    format: tuple[int, int]


def prepare(data: bytes) -> Prepared:
    copy = io.BytesIO(data)
    file = OleFileIO(copy)
    stream = bytearray(file.openstream("WordDocument").read())
    version, flags = struct.unpack_from("<2xH6xH", stream)
    if flags & _ENCRYPTED:
        raise Unreadable("password-protected")
    if version < _WORD_97 - 1:  # some programs write one less
        raise Unreadable("saved by Word 95 or earlier; save it as DOCX")
    table = file.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
    pieces, runs = _pieces(stream, table), _runs(stream, table)
    hidden = _blank_hidden(stream, pieces, runs)
    properties, stories = _properties(file), _stories(stream, pieces)
    for start, end in {run.format for run in runs}:
        _rewrite(stream, start, end)
    file.write_stream("WordDocument", bytes(stream))
    prepared = Prepared("doc", copy.getvalue(), properties, hidden, boxes=_plain(stories["boxes"]))
    prepared.margins["header or footer"] = [_plain(stories["margins"] + stories["margin boxes"])]
    prepared.comments += [(_plain(each), "", "") for each in stories["comments"].split("\x05")]
    return prepared


def _structure(stream: bytearray, table: bytes, pointer: int) -> bytes:
    start, size = struct.unpack_from("<II", stream, pointer)
    return table[start : start + size]


def _pieces(stream: bytearray, table: bytes) -> list[_Piece]:
    """Where the file's text lies, in its order."""
    listing, at = _structure(stream, table, _PIECES), 0
    while listing[at] == 1:  # formats come before the pieces
        at += 3 + int.from_bytes(listing[at + 1 : at + 3], "little")
    count = (int.from_bytes(listing[at + 1 : at + 5], "little") - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", listing, at + 5)
    pieces = []
    for number, (first, end) in enumerate(pairwise(bounds)):
        (place,) = struct.unpack_from("<I", listing, at + 11 + 4 * count + 8 * number)
        if place & _COMPRESSED:
            start = (place ^ _COMPRESSED) // 2
            pieces.append(_Piece(start, start + end - first, "cp1252"))
        else:
            pieces.append(_Piece(place, place + 2 * (end - first), "utf-16-le"))
    if sum(abs(each.end - each.start) for each in pieces) > len(stream):
        raise ValueError("the pieces overlap")
    return pieces


def _blank_hidden(stream: bytearray, pieces: list[_Piece], runs: list[_Run]) -> list[str]:
    """Overwrites hidden text with soft hyphens, which show as nothing, and returns that text."""
    hidden = sorted(run for run in runs if _is_on(stream, _settings(stream, *run.format), _HIDDEN))
    ends, taken = [run.end for run in hidden], ""
    for piece in pieces:
        at = bisect_right(ends, piece.start)
        while at < len(hidden) and hidden[at].start < piece.end:
            start, end = max(hidden[at].start, piece.start), min(hidden[at].end, piece.end)
            text = stream[start:end].decode(piece.encoding, "replace")
            # Control characters end paragraphs, cells and fields, so they stay.
            blank = (c if c < " " else "\x1f" * (1 + (c > "\uffff")) for c in text)
            memoryview(stream)[start:end] = "".join(blank).encode(piece.encoding)
            taken += text if at and hidden[at - 1].end == start else f"\r{text}"
            at += 1
    return [text] if (text := _plain(taken)) else []


def _stories(stream: bytearray, pieces: list[_Piece]) -> dict[str, str]:
    """The file's texts, such as its body and its comments, which it stores end to end."""
    units = bytearray()  # of UTF-16, which is how the file counts
    for start, end, encoding in pieces:
        part = stream[start:end]
        units += (
            part.decode(encoding, "replace").encode("utf-16-le") if encoding == "cp1252" else part
        )
    ends = accumulate(struct.unpack_from("<8I", stream, _STORY_LENGTHS), initial=0)
    texts = (units[2 * a : 2 * b].decode("utf-16-le", "replace") for a, b in pairwise(ends))
    return dict(zip(_STORIES, texts, strict=True))


def _plain(story: str) -> str:
    text = _FIELD_CODE.sub("", _PAGE_FIELD.sub("#", story)).translate(_CHARACTERS)
    return "\n".join(line.strip() for line in text.split("\n") if line.strip("#-–/ "))


def _runs(stream: bytearray, table: bytes) -> list[_Run]:
    """The runs of characters that have properties of their own."""
    listing, found = _structure(stream, table, _CHARACTER_PAGES), []
    count = max(len(listing) - 4, 0) // 8
    for number in set(struct.unpack_from(f"<{count}I", listing, 4 * count + 4) if count else ()):
        page = number * _PAGE
        runs = stream[page + _PAGE - 1]
        bounds = pairwise(struct.unpack_from(f"<{runs + 1}I", stream, page))
        offsets = stream[page + 4 * runs + 4 : page + 5 * runs + 4]
        for (start, end), offset in zip(bounds, offsets, strict=True):
            if offset:
                size_at = page + 2 * offset
                found.append(_Run(start, end, (size_at + 1, size_at + 1 + stream[size_at])))
    return found


def _settings(stream: bytearray, at: int, end: int) -> dict[int, int]:
    """The place of each property in a list of them, by its code."""
    places = {}
    while at + 3 <= end:
        code, value = struct.unpack_from("<HB", stream, at)
        places[code] = at
        at += 2 + (_OPERAND_BYTES[code >> 13] or 1 + value)
    return places


def _is_on(stream: bytearray, places: dict[int, int], code: int) -> bool:
    return code in places and stream[places[code] + 2] in (1, _OPPOSITE_OF_STYLE)


def _rewrite(stream: bytearray, start: int, end: int) -> None:
    """Puts properties that anydoc reports in the place of others of the same size."""
    places = _settings(stream, start, end)
    is_on = partial(_is_on, stream, places)

    def put(old: int, new: int, value: int) -> None:
        if old in places:
            struct.pack_into("<HB", stream, places[old], new, value)

    put(_ITALIC, _SHADOW, 0)
    if is_on(_SHIFT):
        put(_SHIFT, _ITALIC, _OPPOSITE_OF_STYLE)
    for code in filter(is_on, (_DELETED, _DOUBLE_STRIKE)):
        put(_STRIKE, _STRIKE, 1)
        put(code, _STRIKE, 1)


def _properties(file: OleFileIO) -> Properties:
    about = file.get_metadata()
    page = (about.codepage or 1252) & 0xFFFF

    def text(value: object) -> str:
        try:
            return value.decode(f"cp{page}", "replace") if isinstance(value, bytes) else ""
        except LookupError:
            return ""

    saved = about.last_saved_time
    return Properties(text(about.title), text(about.author), saved.isoformat() if saved else "")
