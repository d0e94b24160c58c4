"""All that may go on a page, and how much of it a page has room for."""

import re
from typing import NamedTuple

from msgspec import Struct

from corpusmap_pipeline.stages.entity_pages.company import Companion
from corpusmap_pipeline.stages.entity_pages.evidence import SUBJECT
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind
from corpusmap_pipeline.stages.entity_pages.facts import Fact
from corpusmap_pipeline.stages.entity_pages.headers import (
    Alias,
    Correspondent,
    Header,
    Member,
    Namesake,
)
from corpusmap_pipeline.stages.entity_pages.history import Event, Title
from corpusmap_pipeline.stages.entity_pages.listing import Entry, Group, Total
from corpusmap_pipeline.stages.entity_pages.phrases import Phrase
from corpusmap_pipeline.stages.entity_pages.ties import Part, Tie

_NO_LETTERS = re.compile(r"[\W_]+")


class Room(NamedTuple):
    """How many of each a page shows."""

    facts: int
    events: int
    documents: int
    names: int  # in a list of aliases, attributes or related things
    relations: int
    examples: int


# From the fullest page to the barest.
ROOMS = [
    Room(4, 4, 6, 9, 5, 5),
    Room(4, 4, 4, 9, 5, 5),
    Room(4, 3, 3, 8, 4, 4),
    Room(4, 3, 3, 8, 4, 3),
    Room(4, 2, 2, 7, 3, 3),
    Room(3, 2, 2, 6, 3, 2),
    Room(2, 1, 2, 4, 2, 2),
    Room(1, 1, 1, 2, 1, 1),
    Room(0, 0, 0, 0, 0, 0),
]


class Outline(Struct, frozen=True):
    """All that may go on a page."""

    header: Header
    totals: list[Total]  # one
    headed: list[Title]  # the title that headings give it, if they agree on one
    aliases: list[Alias]
    namesakes: list[Namesake]
    members: list[Member]
    staff: list[Correspondent]
    phrases: list[Phrase]
    ties: list[Tie]
    parts: list[Part]
    companions: list[Companion]
    offered: list[Fact]
    events: list[Event]
    entries: list[Entry]
    groups: list[Group]

    @property
    def total(self) -> Total:
        return self.totals[0]

    def phrased(self, kind: Kind) -> list[Phrase]:
        return [each for each in self.phrases if each.kind == kind]

    @property
    def tsv(self) -> str:
        return f"{self.header.page.removesuffix('.md')}.tsv"

    @property
    def is_person(self) -> bool:
        return self.header.type == "person"

    @property
    def title(self) -> str:
        """The title of its own document, where that says more than its name."""
        titles = [each.title for each in self.entries[:1] if each.rank == SUBJECT]
        title = next(iter(titles or [each.detail for each in self.headed]), "")
        return title if adds_to(self.header.name, title) else ""


def adds_to(name: str, title: str) -> bool:
    """Whether a title has any letters that the name has not."""
    return _NO_LETTERS.sub("", title.casefold()) not in _NO_LETTERS.sub("", name.casefold())
