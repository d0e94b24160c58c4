"""Words an entity's relations as lines of its page."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz import fuzz, utils

from corpusmap_pipeline.names import lexicon
from corpusmap_pipeline.stages.entity_pages.outline import Room
from corpusmap_pipeline.stages.entity_pages.rendering import (
    cite,
    escape,
    link,
    period,
)
from corpusmap_pipeline.stages.entity_pages.ties import MOST_TARGETS, Part, Tie
from corpusmap_pipeline.stages.relations import vocabulary
from corpusmap_pipeline.stages.relations.vocabulary import BETWEEN_THINGS, OF_A_PERSON, Relation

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


def _label(relation: str) -> str:
    return escape(relation[:1].upper() + relation[1:], 50)


def career(ties: Sequence[Tie], most: int) -> Iterator[str]:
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


def record(ties: Sequence[Tie], own: str, room: Room) -> Iterator[str]:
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


def parts(found: Sequence[Part], room: Room, is_person: bool) -> Iterator[str]:
    """Such as "Owner of 12: A, B". The weightiest relation gets the most examples."""
    seen: set[str] = set()
    groups = [list(each) for _, each in groupby(found, lambda part: part.relation)]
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
