"""The lines between a page's definition and its key facts."""

import re
from collections.abc import Iterator

from msgspec.json import decode

from corpusmap_pipeline.stages.entity_pages import relation_lines
from corpusmap_pipeline.stages.entity_pages.evidence import SUBJECT
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind
from corpusmap_pipeline.stages.entity_pages.facts import Fact
from corpusmap_pipeline.stages.entity_pages.listing import Total
from corpusmap_pipeline.stages.entity_pages.outline import Outline, Room
from corpusmap_pipeline.stages.entity_pages.phrases import Phrase, unlike
from corpusmap_pipeline.stages.entity_pages.rendering import (
    cite,
    counted,
    escape,
    link,
)
from corpusmap_pipeline.stages.relations.statements import plain
from corpusmap_pipeline.stages.relations.vocabulary import OF_A_PERSON

_ADDRESS = re.compile(r".@.+\.")
_USELESS = re.compile(r"://|^(?i:none|null|n/a|-)?$")


def lines(outline: Outline, room: Room, overview: Fact | None) -> Iterator[str]:
    yield from _identity(outline, room, overview)
    personal = [tie for tie in outline.ties if tie.relation in OF_A_PERSON]
    yield from relation_lines.career(personal, min(3, room.examples))
    if outline.is_person:
        yield from _activity(outline.total)
    own = next((each.path for each in outline.entries if each.rank == SUBJECT), "")
    yield from relation_lines.record(
        [tie for tie in outline.ties if tie not in personal], own, room
    )
    yield from relation_lines.parts(outline.parts, room, outline.is_person)
    people = [each for each in outline.companions if each.is_person][: room.names]
    named = [each for each in people if not _ADDRESS.search(each.name)]
    people = named or people
    things = [each for each in outline.companions if not each.is_person][: room.names]
    if outline.is_person:
        lists = ("Chief subjects", things), ("Works most with", people)
    else:
        lists = ("People most involved", people), ("Often named with", things)
    for label, some in lists:
        if some:
            some.sort(key=lambda each: -each.shared)
            yield f"{label}: " + ", ".join(f"{link(e.name, e.page)} ({e.shared})" for e in some)
    yield from _listings(outline, room)


def _first(names: list[str], count: int) -> str:
    return ", ".join(names) + (f" and {count - len(names)} more" if count > len(names) else "")


def _cited(phrases: list[Phrase]) -> str:
    return "; ".join(f"{escape(each.text, 70)} {cite(each.path, each.line)}" for each in phrases)


def _identity(outline: Outline, room: Room, overview: Fact | None) -> Iterator[str]:
    """What the entity is, and what else it is called."""
    if room.names and not overview and (described := outline.phrased(Kind.DESCRIPTOR)):
        yield f"Described as: {_cited(described)}"
    if not overview and (headings := unlike(outline.phrased(Kind.HEADING))[: room.examples]):
        yield f"Sections about it: {_cited(headings)}"
    if aliases := outline.aliases[: room.names or 1]:
        names = [
            escape(each.name, 60)
            + (f" ({each.note}, {cite(each.path, each.line or 0)})" if each.path else "")
            for each in aliases
        ]
        yield f"Also: {_first(names, len(outline.aliases))}"


def _activity(total: Total) -> Iterator[str]:
    """The part that a person plays, as far as the records of their taking part show it."""
    # Beside many documents, one or two may come from a line that merely looks like a speaker's.
    least = 1 if total.count < 10 else 3
    counts = (
        ("starts", total.started, "conversation"),
        ("answers in", total.answered, "conversation"),
        ("speaks in", total.spoke, "meeting"),
        ("attends another" if total.spoke >= least else "attends", total.attended, "meeting"),
        ("comments on", total.commented, "record"),
    )
    if done := [f"{verb} {counted(count, unit)}" for verb, count, unit in counts if count >= least]:
        yield f"Activity: {', '.join(done)}"


def _listings(outline: Outline, room: Room) -> Iterator[str]:
    """Where lists and directories have the entity, or its namesakes or members."""
    header = outline.header
    if listings := outline.phrased(Kind.LISTING)[: room.examples]:
        yield f"Listed under: {_cited(listings)}"
    if header.listed_in:
        cells = [
            f"{escape(name, 30)} {escape(plain(value), 60)}"
            for name, value in decode(header.attributes, type=dict[str, str]).items()
            if not _USELESS.search(value)
        ]
        yield f"Listed in {escape(header.listed_in)}: {'; '.join(cells[: room.names or 1])}"
    if room.names and (namesakes := outline.namesakes):
        others = [link(each.qualifier, each.page) for each in namesakes]
        yield f"Others of this name: {_first(others, namesakes[0].count)}"
    if not outline.parts and (members := outline.members[: room.names]):
        names = [escape(each.name, 70) for each in members]
        yield f"Known through: {_first(names, members[0].count)}"
    if staff := outline.staff[: room.examples]:
        names = [link(each.name, each.page) for each in staff]
        yield f"People who write from {escape(staff[0].domain)}: {_first(names, staff[0].count)}"
