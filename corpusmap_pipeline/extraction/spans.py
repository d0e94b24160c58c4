"""A name at a place in a document, and the protocol of whatever finds names in prose."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Protocol, runtime_checkable

import msgspec


class Span(msgspec.Struct, gc=False):
    """`surface` is exactly `text[start : start + len(surface)]`."""

    start: int
    surface: str
    sure: bool = True  # false where a capital may come from position alone
    label: str = ""  # a type of the catalog, if the extractor gives one
    name: str = ""  # the name of the thing, where the surface is a short or other form of it
    # The rest is filled in after extraction.
    field: str = "text"
    role: str = "mention"
    cues: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.surface)


class Failure(msgspec.Struct):
    """A text that could not be done tonight. It is reported, and tried again next run."""

    reason: str


class Type(msgspec.Struct, frozen=True):
    """What an extractor may know of a type in the catalog."""

    name: str
    definition: str


class Placement(Enum):
    WORKERS = auto()  # texts are shared among processes
    HERE = auto()  # it runs in the build's own process


class Extractor(Protocol):
    """Made cheaply, with no model loaded, and sent to workers by pickling."""

    @property
    def version(self) -> object:
        """Plain values that change whenever its results may. Mentions are cached on them."""

    @property
    def placement(self) -> Placement:
        """Where it runs."""

    @property
    def is_model(self) -> bool:
        """Whether it is a trained model, which is slow and may miss a name that it saw before."""

    def find(self, texts: Sequence[str]) -> Sequence[list[Span] | Failure]:
        """The names in each text. What is no evidence has been blanked with spaces."""


@runtime_checkable
class Metered(Protocol):
    """An extractor that pays for what it reads, and keeps what it was told."""

    def announce(self, source: str, sizes: Sequence[int]) -> None:
        """Say beforehand what documents of so many characters will cost."""

    def reading(self, docs: Sequence[int]) -> Extractor:
        """Itself, for the texts of these documents. What it keeps leaves the disk with them."""
