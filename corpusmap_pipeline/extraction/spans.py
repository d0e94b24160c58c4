"""A name at a place in a document, what the text says of it, and whatever finds names."""

from collections.abc import Sequence
from enum import Enum, StrEnum, auto
from typing import Protocol, runtime_checkable

import msgspec

from corpusmap_pipeline.names.roles import Role

TEXT, TITLE = "text", "title"  # the two fields that are not metadata


class CueKind(StrEnum):
    PERSON = "person"  # it writes, speaks, attends or has a title, as only people do
    PERSONAL_NAME = "personal name"  # it looks like a given name and a surname
    LABEL = "label"  # a model gave it the type `word`
    FIELD = "field"  # it is a value of a field with `word` in its name
    DEFINED_AS = "defined as"  # "X is a WORD"
    HEAD = "head"  # "the X WORD", "WORD X"
    CODE = "code"  # it is set as code
    LINK_TEXT = "link text"
    OWN_TITLE = "own title"  # it is the title of a document that opens by speaking of it
    OWN_NUMBER = "own number"  # a field gives it as its document's number


class Cue(msgspec.Struct, frozen=True, order=True, gc=False):
    """A hint that a name is a name, or of what type."""

    kind: CueKind
    word: str = ""


class ClaimKind(StrEnum):
    ACCOUNT = "account"  # the other is this person's address or handle
    TAGGED = "tagged"  # the other stands in brackets after this person, and may be their id
    SHORT_FOR = "short for"  # the other is the one full name in the document that this fits
    ACRONYM = "acronym"  # the other is short for this
    ALIAS = "alias"  # the other is another name for this
    RENAMED = "renamed"  # this is now called the other
    PROPOSED = "proposed"  # this may come to be called the other
    CHANNEL = "channel"  # the channel, once `detail`, had this where it now has the other
    QUALIFIED = "qualified"  # this is a title that goes on with `detail` in brackets
    NUMBERED = "numbered"  # the other is a numbered key that stands beside this


class Claim(msgspec.Struct, frozen=True, order=True, gc=False):
    """What a document states of two names. Resolution decides what to believe."""

    kind: ClaimKind
    other: str  # a key
    detail: str = ""


PERSON, PERSONAL_NAME = Cue(CueKind.PERSON), Cue(CueKind.PERSONAL_NAME)


class Span(msgspec.Struct, gc=False):
    """`surface` is exactly `text[start : start + len(surface)]`."""

    start: int
    surface: str
    is_confident: bool = True  # false where a capital may come from position alone
    label: str = ""  # a type of the catalog, if the extractor gives one
    name: str = ""  # the name of the thing, where the surface is another form of it
    # The rest is filled in after extraction.
    field: str = TEXT
    role: Role = Role.MENTION
    cues: tuple[Cue, ...] = ()
    claims: tuple[Claim, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.surface)

    @property
    def is_person(self) -> bool:
        return PERSON in self.cues or PERSONAL_NAME in self.cues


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
