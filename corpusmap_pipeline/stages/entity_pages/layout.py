"""Lays a page out: the briefing lines first, and all of it within the size limit."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.json import decode
from rapidfuzz import fuzz, utils

from corpusmap_pipeline.markdown import verbatim
from corpusmap_pipeline.names import lexicon
from corpusmap_pipeline.stages.entity_pages.company import Companion
from corpusmap_pipeline.stages.entity_pages.evidence import ABOUT, AUTHOR, SUBJECT
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind
from corpusmap_pipeline.stages.entity_pages.facts import Chosen, Fact, Phrase, choose, unlike
from corpusmap_pipeline.stages.entity_pages.headers import (
    Alias,
    Correspondent,
    Header,
    Member,
    Namesake,
)
from corpusmap_pipeline.stages.entity_pages.history import Event, Title
from corpusmap_pipeline.stages.entity_pages.listing import Entry, Group, Total
from corpusmap_pipeline.stages.entity_pages.rendering import (
    cite,
    escape,
    href,
    link,
    period,
    template,
)
from corpusmap_pipeline.stages.entity_pages.ties import MOST_TARGETS, Part, Tie
from corpusmap_pipeline.stages.relations import vocabulary
from corpusmap_pipeline.stages.relations.statements import plain
from corpusmap_pipeline.stages.relations.vocabulary import BETWEEN_THINGS, OF_A_PERSON, Relation

PAGE_BYTES = 4000
BYTES_IN_A_STEP = 500  # more than a page usually loses from one room to the next
DOCUMENT_ROLES = {SUBJECT: ", its own", ABOUT: ", about it", AUTHOR: ", wrote in it"}
_ADDRESS = re.compile(r".@.+\.")
_USELESS = re.compile(r"://|^(?i:none|null|n/a|-)?$")
_NO_LETTERS = re.compile(r"[\W_]+")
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
        return title if _adds_to(self.header.name, title) else ""


def _adds_to(name: str, title: str) -> bool:
    return _NO_LETTERS.sub("", title.casefold()) not in _NO_LETTERS.sub("", name.casefold())


def page(outline: Outline, written: Chosen | None = None) -> str:
    """The page, with its weakest parts dropped until it is small enough."""
    chosen = written or choose(outline.offered, [event.text for event in outline.events])
    title, rooms = outline.title, iter(ROOMS)
    for room in rooms:
        shown = sorted(chosen.facts[: room.facts], key=lambda fact: fact.day, reverse=True)
        text = template("page.md").render(
            heading=_heading(outline),
            title=title and escape(title, 140),
            overview=_quoted(chosen.overview) if chosen.overview and room.names else "",
            briefing=list(_briefing(outline, room, chosen.overview)),
            facts=[f"{fact.day} {_quoted(fact)}".lstrip() for fact in shown],
            events=[_event(outline, title, event) for event in outline.events[: room.events]],
            documents=list(_documents(outline, room)),
            count=outline.total.count,
            tsv=outline.total.is_hub and outline.tsv.rpartition("/")[2],
        )
        if (excess := len(text.encode()) - PAGE_BYTES) < 0:
            break
        # Laying a page out is slow, so the rooms that cannot be small enough are passed over.
        skipped = min(excess // BYTES_IN_A_STEP, len(ROOMS) - ROOMS.index(room) - 2)
        for _ in range(skipped):
            next(rooms)
    return text


def _heading(outline: Outline) -> tuple[str, str]:
    header, total = outline.header, outline.total
    name = escape(header.name) + (header.qualifier and f" ({escape(header.qualifier, 60)})")
    extent = escape(header.type or "other", 40), f"{total.count} documents"
    return name, " · ".join(filter(None, (*extent, period(total.first, total.last, 10))))


def _quoted(fact: Fact | Event) -> str:
    said = f"In short: {escape(fact.said, 240)} " if isinstance(fact, Fact) and fact.said else ""
    speaker = f"{escape(fact.speaker, 40)}: " if fact.speaker else ""
    return f'{said}{speaker}"{verbatim(fact.text)}" {cite(fact.path, fact.line, fact.page or "")}'


def _event(outline: Outline, title: str, event: Event) -> str:
    is_news = event.title != title and _adds_to(outline.header.name + event.day, event.title)
    is_news |= not event.is_quotation
    opening = f"{event.day} {escape(event.title, 70)} —" if is_news else event.day
    if event.is_quotation:
        return f"{opening} {_quoted(event)}"
    return f"{opening} now {escape(event.text)} {cite(event.path, event.line)}"


def _documents(outline: Outline, room: Room) -> Iterator[str]:
    for entry in outline.entries[: room.documents if outline.total.is_hub else None]:
        line = f"[{escape(entry.title, 70)}]({href(entry.path)}) {entry.day}".rstrip()
        line += DOCUMENT_ROLES.get(entry.rank, "")
        if entry.topic and entry.rank > ABOUT:
            line += f", line {entry.line}: {escape(entry.topic, 50)}"
        yield line
    for group in outline.groups[: room.relations]:
        place, unit = ("Channel", "conversation") if group.chat else ("In", "document")
        extent = _counted(group.count, unit), period(group.first, group.last)
        yield f"{place} {escape(group.group, 70)}: {', '.join(filter(None, extent))}"


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}{'s' * (count > 1)}"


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
    if done := [
        f"{verb} {_counted(count, unit)}" for verb, count, unit in counts if count >= least
    ]:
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


def _briefing(outline: Outline, room: Room, overview: Fact | None) -> Iterator[str]:
    yield from _identity(outline, room, overview)
    personal = [tie for tie in outline.ties if tie.relation in OF_A_PERSON]
    yield from _career(personal, min(3, room.examples))
    if outline.is_person:
        yield from _activity(outline.total)
    own = next((each.path for each in outline.entries if each.rank == SUBJECT), "")
    yield from _record([tie for tie in outline.ties if tie not in personal], own, room)
    yield from _parts(outline.parts, room, outline.is_person)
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
    for (path, is_part), relations in list(lines.items())[: room.relations]:
        # Two fields that hold the same, such as a ticket's creator and reporter, are said once.
        said: dict[str, list[str]] = {}
        # A long list of things, such as every version that a ticket affects, tells nothing.
        shown = [
            (relation, targets)
            for relation, targets in relations.items()
            if is_part or relation in BETWEEN_THINGS or len(targets) < MOST_TARGETS
        ][: 2 * room.relations]
        if not shown:
            continue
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
    is_noun = part.relation.rpartition(" ")[2] not in lexicon.FUNCTION_WORDS
    listed = f"listed as {part.relation} in" if is_noun else f'listed under "{part.relation}" in'
    usual = f"{part.relation} of" if is_played else listed
    label = _label(INVERSES.get(part.relation, usual))
    if part.count == shown:
        return label
    when = period(part.first, part.last)
    if part.relation in INVERSES:
        return f"{label} ({part.count}{when and f', {when}'})"
    return f"{label} {part.count}{'' if is_played else ' records'}{when and f' ({when})'}"


def _example(part: Part) -> str:
    source = f" {cite(part.path, part.line or 0)}" if part.path and not part.page else ""
    return link(part.name, part.page, 70) + source
