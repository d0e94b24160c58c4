"""What anydoc misses in Word 97-2003: deletions, superscripts, page headers, comments, text boxes.

Offsets and codes are those of Microsoft's [MS-DOC].
"""

import io
import re
import struct
from itertools import accumulate, pairwise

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
_DELETED, _ITALIC, _STRIKE, _SHADOW = 0x0800, 0x0836, 0x0837, 0x0839
_SHIFT, _DOUBLE_STRIKE = 0x2A48, 0x2A53
_OPPOSITE_OF_STYLE = 0x81
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)  # by a code's top three bits; None is variable
_PAGE_FIELD = re.compile("\x13 *(?:NUM)?PAGES?\\b[^\x13\x15]*\x15")
_FIELD_CODE = re.compile("\x13[^\x13-\x15]*")
_CHARACTERS = dict.fromkeys(range(32)) | dict(zip(b"\r\x07\x0b\t\x1e", "\n\n\n -", strict=True))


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
    properties, stories = _properties(file), _stories(stream, table)
    for start, end in _formats(stream, table):
        _rewrite(stream, start, end)
    file.write_stream("WordDocument", bytes(stream))
    prepared = Prepared("doc", copy.getvalue(), properties, _plain(stories["boxes"]))
    prepared.margins["header or footer"] = [_plain(stories["margins"] + stories["margin boxes"])]
    prepared.comments += [(_plain(each), "", "") for each in stories["comments"].split("\x05")]
    return prepared


def _structure(stream: bytearray, table: bytes, pointer: int) -> bytes:
    start, size = struct.unpack_from("<II", stream, pointer)
    return table[start : start + size]


def _stories(stream: bytearray, table: bytes) -> dict[str, str]:
    """The file's texts, which it stores end to end in pieces of either encoding."""
    listing, at = _structure(stream, table, _PIECES), 0
    while listing[at] == 1:  # formats come before the pieces
        at += 3 + int.from_bytes(listing[at + 1 : at + 3], "little")
    count = (int.from_bytes(listing[at + 1 : at + 5], "little") - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", listing, at + 5)
    units = bytearray()  # of UTF-16, which is how the file counts
    for number, (first, end) in enumerate(pairwise(bounds)):
        (place,) = struct.unpack_from("<I", listing, at + 11 + 4 * count + 8 * number)
        if place & _COMPRESSED:
            piece = stream[(start := (place ^ _COMPRESSED) // 2) : start + end - first]
            units += piece.decode("cp1252", "replace").encode("utf-16-le")
        else:
            units += stream[place : place + 2 * (end - first)]
        if len(units) > 2 * len(stream):
            raise ValueError("the pieces overlap")
    ends = accumulate(struct.unpack_from("<8I", stream, _STORY_LENGTHS), initial=0)
    texts = (units[2 * a : 2 * b].decode("utf-16-le", "replace") for a, b in pairwise(ends))
    return dict(zip(_STORIES, texts, strict=True))


def _plain(story: str) -> str:
    text = _FIELD_CODE.sub("", _PAGE_FIELD.sub("#", story)).translate(_CHARACTERS)
    return "\n".join(line.strip() for line in text.split("\n") if line.strip("#-–/ "))


def _formats(stream: bytearray, table: bytes) -> set[tuple[int, int]]:
    """Where each list of character properties starts and ends."""
    listing, found = _structure(stream, table, _CHARACTER_PAGES), set()
    count = max(len(listing) - 4, 0) // 8
    for number in set(struct.unpack_from(f"<{count}I", listing, 4 * count + 4) if count else ()):
        page = number * _PAGE
        runs = stream[page + _PAGE - 1]
        for offset in filter(None, stream[page + 4 * runs + 4 : page + 5 * runs + 4]):
            size_at = page + 2 * offset
            found.add((size_at + 1, size_at + 1 + stream[size_at]))
    return found


def _rewrite(stream: bytearray, at: int, end: int) -> None:
    """Puts properties that anydoc reports in the place of others of the same size."""
    places: dict[int, int] = {}
    while at + 3 <= end:
        code, value = struct.unpack_from("<HB", stream, at)
        places[code] = at
        at += 2 + (_OPERAND_BYTES[code >> 13] or 1 + value)

    def put(old: int, new: int, value: int) -> None:
        if old in places:
            struct.pack_into("<HB", stream, places[old], new, value)

    def is_on(code: int) -> bool:
        return code in places and stream[places[code] + 2] in (1, _OPPOSITE_OF_STYLE)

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
