"""What a reader is given, and what it gives back."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Literal

import msgspec

from corpusmap_pipeline.settings import Source


class OcrContext(msgspec.Struct, frozen=True):
    """What the build lends to OCR while one file is read."""

    cached: dict[str, str] = {}  # the `Record.ocr` of the file's documents in the last build
    heartbeat: Callable[[], object] | None = None  # restarts the time limit, after each page


class SourceFile(msgspec.Struct, frozen=True):
    """A file to read, or one piece of a large one."""

    path: Path
    name: str  # its path within the corpus, with "/" between folders
    source: Source
    start: int = 0  # the piece's bytes; `end` is None for the rest of the file
    end: int | None = None
    first_line: int = 1
    known: frozenset[int] = frozenset()  # its documents that the map holds already
    ocr: OcrContext = OcrContext()
    seed: int = 0  # these two make its `Memo`
    entries: list[tuple[int, int, str]] = []


class SectionKind(StrEnum):
    TEXT = "text"  # what stands before any other section
    HEADING = "heading"
    TURN = "turn"  # a speaker's turn
    COMMENT = "comment"
    PAGE = "page"  # or a slide


class Section(msgspec.Struct, frozen=True):
    """A part of a document's text. It starts at its heading or label, and ends at the next."""

    start: int
    kind: SectionKind
    heading: tuple[str, ...] | None = None  # from the top; None keeps the heading before it
    author: str = ""  # written as in `Record.metadata`; "" inherits the document's
    date: str = ""  # "" inherits the document's


class Record(msgspec.Struct, kw_only=True):
    """A document, a message of a chat or mail thread, or a row of a directory.

    A row describes a person or an account. It has a `key` (its id), a `title` (its name),
    `metadata`, and no text.
    """

    text: str
    title: str = ""
    kind: Literal["document", "message", "row"] = "document"
    format: str = "text"
    id: str = ""  # a record's `_id`, which becomes its doc_id
    key: str = ""  # what tells it from the other records of its file; never a position
    date: str = ""  # "2026-03-02", or "2026-03-02T14:05:00" with the zone converted to UTC
    author: str = ""
    url: str = ""
    channel: str = ""
    channel_id: str = ""  # stays the same when the channel is renamed
    thread: str = ""  # shared by the messages of one thread, the first included
    message_id: str = ""  # a mail's own id, by which the `thread` of a reply may name it
    # Every field but id, title and text, with one list item to a line. A person is written
    # "Mira Osei (@mosei) <mo@acme.example>", with whichever of the three parts are known.
    metadata: dict[str, str] = {}
    sections: list[Section] = []  # in the order of the text
    language: str = ""  # ISO 639-1
    readers: list[str] | None = None  # the groups that may read it; [] is nobody, None everybody
    in_place: bool = False  # the file is UTF-8, and `text` has the same lines
    ignored: list[tuple[int, int]] = []  # spans of text that are no evidence, such as quoted mail
    member: str = ""  # the path of the archive's member or the attachment that holds it
    ocr: dict[str, str] = {}  # the text that OCR gave, by a digest of the image and the language


class Skip(msgspec.Struct):
    """A file or record that was not read. The reason quotes none of its content."""

    reason: str
    key: str = ""  # which record or attachment, if not the whole file
    by_rule: bool = False  # it is left out on purpose, as spam is, and only counted
    damaged: bool = False  # the file is cut short or corrupt, so the map keeps its earlier text
    transient: bool = False  # the same bytes may be readable next time
    readers: list[str] | None = None  # who may know of it, as for a record
    member: str = ""
