"""The bytes that a reader works on: a file, a member of an archive, or an attachment."""

import io
from collections.abc import Callable, Iterator
from typing import IO

import msgspec
from msgspec.structs import replace

from corpusmap_pipeline.readers.chat.slack_export import Finder, Place, on_disk, places
from corpusmap_pipeline.readers.chat.trees import Archive
from corpusmap_pipeline.readers.limits import LIMITS, MB
from corpusmap_pipeline.readers.memo import Memo
from corpusmap_pipeline.readers.record import OcrContext, SourceFile
from corpusmap_pipeline.settings import Source

_BUFFER_BYTES = 1 << 16


class Unreadable(Exception):
    """Stops a reader. The message becomes the reason for the skip, so it quotes no content."""


class Damaged(Unreadable):
    """The whole file is cut short or corrupt, so the map keeps its earlier text."""


TOO_DEEP = f"nested too deeply: the limit is {LIMITS.nesting} levels"


def too_large(limit: int, what: str = "too large") -> Unreadable:
    return Unreadable(f"{what}: the limit is {limit // MB:,} MB")


class UnpackBudget:
    """Counts down the bytes that one file may unpack to, as a guard against zip bombs."""

    def __init__(self) -> None:
        self.left = LIMITS.unpacked_bytes

    def spend(self, size: int) -> None:
        if size > self.left:
            raise too_large(LIMITS.unpacked_bytes, "unpacks to too much")
        self.left -= size


class Content(msgspec.Struct, frozen=True):
    name: str
    source: Source
    open: Callable[[], IO[bytes]]
    file: SourceFile | None = None  # set where the bytes lie on disk as they are
    depth: int = 0  # how many archives and mails enclose it
    unpack_budget: UnpackBudget = msgspec.field(default_factory=UnpackBudget)
    format: str | None = None  # the source's setting, which does not reach attachments
    ocr: OcrContext = OcrContext()
    archive: Archive | None = None  # the zip file of which it is a member
    exports: Finder | None = None  # finds the Slack exports in that archive
    memo: Memo | None = None  # only for a file on disk

    @classmethod
    def of(cls, file: SourceFile, memo: Memo | None = None) -> "Content":
        return cls(
            file.name,
            file.source,
            lambda: file.path.open("rb", _BUFFER_BYTES),
            file=file,
            format=file.source.format,
            ocr=file.ocr,
            memo=memo,
        )

    @property
    def stem(self) -> str:
        base = self.name.rpartition("/")[2]
        return base.rpartition(".")[0] or base

    def slack_places(self) -> Iterator[Place]:
        """The Slack exports that this content lies in, the innermost first."""
        if self.file:
            return places(self.file.path.parts, on_disk)
        return places(tuple(self.name.split("/")), self.exports) if self.exports else iter(())

    def folder(self, levels: int) -> str:
        """The name of the folder so many levels above this content."""
        parts = self.file.path.parts if self.file else self.name.split("/")
        return parts[-levels - 1] if len(parts) > levels else ""

    def check_depth(self) -> None:
        if self.depth > (limit := LIMITS.containers):
            raise Unreadable(f"nested too deeply: the limit is {limit} archives or mails")

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def data(self) -> bytes:
        with self.open() as stream:
            data = stream.read() if self.file else stream.read(LIMITS.file_bytes + 1)
        if len(data) > LIMITS.file_bytes:
            raise too_large(LIMITS.file_bytes)
        if not data:
            raise Unreadable("empty file")
        return data

    def text(self) -> str:
        return unix_lines(decode(self.data(), self.source.encoding))

    def inner(self, name: str, opener: Callable[[], IO[bytes]]) -> "Content":
        """A member of this archive."""
        member = replace(self, name=name, open=opener, depth=self.depth + 1)
        return replace(member, file=None, archive=None, exports=None, memo=None)

    def holding(self, name: str, data: bytes) -> "Content":
        """An attachment of this mail."""
        return replace(self.inner(name, lambda: io.BytesIO(data)), format=None)


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        # A log's colour codes would pass for binary data, and "gustar" at byte 256 for a tar file.
        data.replace(b"\x1b[", b"[").replace(b"ustar ", b"star "),
        max_bytes=len(data) + 1,
        prefer_superset=True,
        exclude_encodings=("utf-7", "hz"),  # these are written in ASCII, as source code is
    )["encoding"]
    if found is None:
        raise Unreadable("not text: it holds binary data")
    return found


def decode(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or encoding_of(data), "replace").removeprefix("\ufeff")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
