"""What a search returns, and how it is printed."""

import re

from msgspec import Struct

MOST_MEANINGS = 5  # of one name, in print
# Control characters, and the marks that reorder text on a screen.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))


class Entity(Struct, frozen=True):
    name: str
    type: str
    qualifier: str  # what tells it from its namesakes; may be empty
    page: str | None  # an entity in only one document has none
    role: str | None = None  # the part that it plays in a document, where one is meant

    def __str__(self) -> str:
        details = ", ".join(filter(None, (self.type, self.qualifier)))
        return self.name + (details and f" ({details})") + (f"  {self.page}" if self.page else "")


class Reading(Struct, frozen=True):
    """How a span of the question was read. Several entities share a name or an attribute."""

    text: str
    entities: list[Entity]  # the most cited first, and no more than are printed
    count: int
    is_attribute: bool

    def __str__(self) -> str:
        if self.count == 1:
            return f"{self.text} = {self.entities[0]}"
        more = f" and {self.count - len(self.entities)} more" * (self.count > len(self.entities))
        if self.is_attribute:
            return f"{self.text} = any of {', '.join(each.name for each in self.entities)}{more}"
        lines = [f"{self.text} may be any of {self.count}:", *map(str, self.entities), more.strip()]
        return "\n  ".join(filter(None, lines))


class Hit(Struct, frozen=True):
    rank: int
    score: float
    path: str  # from the map
    lines: tuple[int, int]  # the part of the file that matches best
    doc_ids: list[str]  # several for a conversation
    title: str
    date: str
    source: str
    snippet: str
    via: list[str]  # the entities that led to it

    def __str__(self) -> str:
        first, last = self.lines
        place = f"{self.path}:{first}" + (f"-{last}" if last > first else "")
        parts = place, self.date, self.title, self.via and f"via {', '.join(self.via)}"
        heading = f"{self.rank} " + "  ".join(str(part) for part in parts if part)
        return heading.replace("\n", " ") + (self.snippet and f'\n  "{self.snippet}"')


class Results(Struct, frozen=True):
    question: str
    names: list[Reading]
    notes: list[str]  # where the question was not taken literally
    hits: list[Hit]
    total: int  # documents and conversations that match at all
    with_all_names: int | None  # those of them that have every name, if the question has any

    def __str__(self) -> str:
        return printable("\n".join(map(str, [*self.notes, *self.names, self._count(), *self.hits])))

    def paths(self) -> str:
        """Only what to open, with its title: the pages, and then the documents."""
        pages = [f"{e.page}  {e.name}" for name in self.names for e in name.entities if e.page]
        files = [f"{hit.path}  {hit.title}".rstrip() for hit in self.hits]
        return printable("\n".join([*pages, *files]))

    def _count(self) -> str:
        if not self.total:
            return "Nothing matches."
        skipped = self.hits[0].rank - 1 if self.hits else 0
        shown = f"{skipped + 1} to {skipped + len(self.hits)}" if skipped else len(self.hits)
        which = {1: "that name", 2: "both names"}.get(len(self.names), "every name")
        having = "" if self.with_all_names is None else f"; {self.with_all_names:,} with {which}"
        return f"{shown} of {self.total:,}{having}"
