"""Lays a page out within the size limit."""

from collections.abc import Iterator

from corpusmap_pipeline.markdown import verbatim
from corpusmap_pipeline.stages.entity_pages import briefing
from corpusmap_pipeline.stages.entity_pages.evidence import ABOUT, AUTHOR, SUBJECT
from corpusmap_pipeline.stages.entity_pages.facts import Chosen, Fact, choose
from corpusmap_pipeline.stages.entity_pages.history import Event
from corpusmap_pipeline.stages.entity_pages.outline import ROOMS, Outline, Room, adds_to
from corpusmap_pipeline.stages.entity_pages.rendering import (
    cite,
    counted,
    escape,
    href,
    period,
    template,
)

PAGE_BYTES = 4000
BYTES_IN_A_STEP = 500  # more than a page usually loses from one room to the next
DOCUMENT_ROLES = {SUBJECT: ", its own", ABOUT: ", about it", AUTHOR: ", wrote in it"}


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
            briefing=list(briefing.lines(outline, room, chosen.overview)),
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
    is_news = event.title != title and adds_to(outline.header.name + event.day, event.title)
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
        extent = counted(group.count, unit), period(group.first, group.last)
        yield f"{place} {escape(group.group, 70)}: {', '.join(filter(None, extent))}"
