"""Lays a page out: the briefing lines first, and all of it within the size limit."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz import fuzz, utils

from corpusmap_pipeline.stages.entity_pages.company import Companion
from corpusmap_pipeline.stages.entity_pages.evidence import SUBJECT
from corpusmap_pipeline.stages.entity_pages.facts import Chosen
from corpusmap_pipeline.stages.entity_pages.headers import Header
from corpusmap_pipeline.stages.entity_pages.history import Event
from corpusmap_pipeline.stages.entity_pages.listing import Entry, Group, Total
from corpusmap_pipeline.stages.entity_pages.rendering import cite, escape, link, period, template
from corpusmap_pipeline.stages.entity_pages.ties import MOST_TARGETS, Part, Tie
from corpusmap_pipeline.stages.relations import vocabulary
from corpusmap_pipeline.stages.relations.vocabulary import OF_A_PERSON, Relation

PAGE_BYTES = 4000
# What the target of a relation calls it, where "RELATION of" does not do.
INVERSES: dict[str, str] = {
    Relation.MEMBER_OF: "members",
    Relation.WORKS_FOR: "staff",
    Relation.REPORTS_TO: "manages",
    Relation.PART_OF: "parts",
    Relation.REPLACES: "replaced by",
    Relation.DUPLICATES: "duplicated by",
    Relation.BLOCKS: "blocked by",
    Relation.FIXES: "fixed by",
}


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
    Room(6, 4, 6, 9, 5, 5),
    Room(5, 4, 4, 9, 5, 4),
    Room(5, 3, 3, 8, 4, 4),
    Room(4, 3, 3, 8, 4, 3),
    Room(4, 2, 2, 7, 3, 3),
    Room(3, 2, 2, 6, 3, 2),
    Room(2, 1, 2, 4, 2, 2),
    Room(1, 1, 1, 2, 1, 1),
    Room(0, 0, 0, 0, 0, 0),
]


class Outline(Struct, frozen=True):
    """All of a page that can be known without opening a document."""

    header: Header
    total: Total
    ties: list[Tie]
    parts: list[Part]
    companions: list[Companion]
    entries: list[Entry]
    groups: list[Group]
    headed: str = ""  # the title that headings give it

    @property
    def tsv(self) -> str:
        return f"{self.header.page.removesuffix('.md')}.tsv"

    @property
    def is_person(self) -> bool:
        return self.header.type == "person"

    @property
    def title(self) -> str:
        """The title of its own document, where that says more than its name."""
        own = next((each.title for each in self.entries[:1] if each.rank == SUBJECT), self.headed)
        return "" if own.casefold() in self.header.name.casefold() else own


def page(outline: Outline, chosen: Chosen, events: list[Event]) -> str:
    """The page, with its weakest parts dropped until it is small enough."""
    is_hub = outline.total.is_hub
    for room in ROOMS:
        text = template("page.md").render(
            outline=outline,
            header=outline.header,
            total=outline.total,
            most=room.names,
            overview=chosen.overview,
            briefing=list(_briefing(outline, room)),
            facts=sorted(chosen.facts[: room.facts], key=lambda fact: fact.day, reverse=True),
            events=events[: room.events],
            entries=outline.entries[: room.documents if is_hub else None],
            groups=outline.groups[: room.relations],
        )
        if len(text.encode()) < PAGE_BYTES:
            break
    return text


def _briefing(outline: Outline, room: Room) -> Iterator[str]:
    personal = [tie for tie in outline.ties if tie.relation in OF_A_PERSON]
    yield from _career(personal, min(3, room.examples))
    own = next((each.path for each in outline.entries if each.rank == SUBJECT), "")
    yield from _record([tie for tie in outline.ties if tie not in personal], own, room)
    yield from _parts(outline.parts, room, outline.is_person)
    people = [each for each in outline.companions if each.is_person][: room.names]
    things = [each for each in outline.companions if not each.is_person][: room.names]
    if outline.is_person:
        lists = ("Chief subjects", things), ("Works most with", people)
    else:
        lists = ("People most involved", people), ("Often named with", things)
    for label, some in lists:
        if some:
            some.sort(key=lambda each: -each.shared)
            yield f"{label}: " + ", ".join(f"{link(e.name, e.page)} ({e.shared})" for e in some)


def _label(relation: str) -> str:
    return escape(relation[:1].upper() + relation[1:], 50)


def _career(ties: Sequence[Tie], most: int) -> Iterator[str]:
    """A line each for a person's jobs, employers, teams and managers, the latest first."""
    for relation in OF_A_PERSON:
        held: list[Tie] = []
        for tie in (tie for tie in ties if tie.relation == relation):
            if len(held) < most and not any(_repeats(tie, each) for each in held):
                held.append(tie)
        held.sort(key=lambda tie: (not tie.path, tie.last), reverse=True)
        if held:
            yield f"{_label(relation)}: " + "; ".join(map(_dated, held))


def _repeats(tie: Tie, other: Tie) -> bool:
    """The same job in other words, or an undated remark where a directory has spoken."""
    if tie.relation != Relation.ROLE:
        return False
    alike = fuzz.token_set_ratio(tie.name, other.name, processor=utils.default_process)
    return alike >= 90 or not (other.path or tie.last)


def _dated(tie: Tie) -> str:
    when = period(tie.first, tie.last)
    source = cite(tie.path, tie.line or 0) if tie.path else ""
    return " ".join(filter(None, (link(tie.name, tie.page, 80), when and f"({when})", source)))


def _record(ties: Sequence[Tie], own: str, room: Room) -> Iterator[str]:
    """For each document that states them: a line of the people, and one of all the rest."""
    lines: dict[tuple[str | None, bool], dict[str, list[Tie]]] = {}
    for tie in ties:
        line = lines.setdefault((tie.path, vocabulary.is_part(tie.relation)), {})
        line.setdefault(tie.relation, []).append(tie)
    for (path, _), relations in list(lines.items())[: room.relations]:
        # Two fields that hold the same, such as a ticket's creator and reporter, are said once.
        said: dict[str, list[str]] = {}
        shown = list(relations.items())[: 2 * room.relations]
        for relation, targets in shown:
            names = ", ".join(link(tie.name, tie.page) for tie in targets[: room.examples])
            if len(targets) > room.examples or len(targets) == MOST_TARGETS:
                names += ", …"
            said.setdefault(names, []).append(relation)
        text = " · ".join(f"{_label(', '.join(each))}: {names}" for names, each in said.items())
        first, *rest = sorted({tie.line or 0 for _, targets in shown for tie in targets})
        # What another document says may be out of date.
        day = max(tie.last for _, targets in shown for tie in targets)
        text += f" ({day})" if day and path != own else ""
        yield f"{text} {cite(path or '', f'{first}-{rest[-1]}' if rest else first)}"


def _parts(parts: Sequence[Part], room: Room, is_person: bool) -> Iterator[str]:
    """Such as "Owner of 12: A, B". The weightiest relation gets the most examples."""
    seen: set[str] = set()
    groups = [list(each) for _, each in groupby(parts, lambda part: part.relation)]
    for place, group in enumerate(groups[: room.relations]):
        part = group[0]
        fresh = list({each.name: each for each in group if each.name not in seen}.values())
        most = room.examples if not place or part.relation in INVERSES else (room.examples + 1) // 2
        # A link to a document is long, so fewer of those are given.
        shown = [each for at, each in enumerate(fresh[:most]) if each.page or at < 3]
        shown = shown or group[: int(part.count == 1)]
        if shown:
            seen.update(each.name for each in shown)
            yield f"{_inverse(part, len(shown), is_person)}: {', '.join(map(_example, shown))}"


def _inverse(part: Part, shown: int, is_person: bool) -> str:
    is_played = is_person or vocabulary.is_part(part.relation)
    usual = f"{part.relation} of" if is_played else f"listed as {part.relation} in"
    label = _label(INVERSES.get(part.relation, usual))
    if part.count == shown:
        return label
    when = period(part.first, part.last)
    if part.relation in INVERSES:
        return f"{label} ({part.count}{when and f', {when}'})"
    return f"{label} {part.count}{when and f' ({when})'}"


def _example(part: Part) -> str:
    source = f" {cite(part.path, part.line or 0)}" if part.path and not part.page else ""
    return link(part.name, part.page, 70) + source
