"""Relations that a document's layout states: labels, tables, lists of people and signatures."""

import re
from collections.abc import Iterator

from corpusmap_pipeline.names import lexicon
from corpusmap_pipeline.stages.relations import vocabulary
from corpusmap_pipeline.stages.relations.lines import Line, Name
from corpusmap_pipeline.stages.relations.statements import (
    THE_DOCUMENT,
    Statement,
    affiliation,
    is_job,
    items,
    plain,
    state,
    stated,
)
from corpusmap_pipeline.stages.relations.vocabulary import OF_A_PERSON, Meaning, Relation

LABEL = r"^[\s#*_+-]{0,12}(\w[\w ()-]{1,30}?)[*_ ]{0,3}:[*_]{0,2}"
_LABEL = re.compile(LABEL)
_ENDS_HEADING = re.compile(r"\S \(([^()]+)\)\W*\Z")
_CELL = re.compile(r"(?<=\|)[^|]*")
_ENTRY = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s[\W_]*")
_REMARK = re.compile(r"(?:\]\([^()]*\))?[*_]* ?(?:\(([^()]+)\)|(?:,| ?[-–—]) (.+))[\s.]*")


def labelled(line: Line, subjects: list[str]) -> Iterator[Statement]:
    """ "Owner: Mira Osei" speaks of its section's topic, or else of its document."""
    if not (label := _LABEL.match(line.text)):
        return
    meaning = vocabulary.of_field(label[1])
    if vocabulary.is_part(meaning.relation):
        topic = line.opener if meaning.relation == Relation.PRESENTER else line.topic
        own = [topic] if topic else [] if line.is_nested else subjects
        own = [] if meaning.relation in vocabulary.OF_A_MEETING else own
        for name in items(line.text, line.names, label.end()):
            if name.type in ("person", "team"):
                for subject in own or THE_DOCUMENT:
                    yield from stated(subject, meaning, name, line.text)


def presented(line: Line, subjects: list[str]) -> Iterator[Statement]:
    """In dated minutes, an item's heading ends with who brings it: "Budget (Mira Osei)"."""
    if line.date and line.is_nested and (aside := _ENDS_HEADING.search(line.text)):
        for name in items(line.text, line.names, *aside.span(1)):
            if name.is_person:
                yield from stated(None, Meaning(Relation.PRESENTER), name, line.text)


def tabled(line: Line, subjects: list[str]) -> Iterator[Statement]:
    """A column's header relates the entity that a row starts with to the one in that column."""
    cells = [cell.span() for cell in _CELL.finditer(line.text)] if line.header else []
    if not cells:
        return
    first = items(line.text, line.names, *cells[0])
    is_numbered = not any(map(str.isalpha, line.text[slice(*cells[0])]))
    for header, cell in list(zip(_CELL.findall(line.header), cells, strict=False))[1:]:
        meaning, named = vocabulary.of_field(plain(header)), items(line.text, line.names, *cell)
        if len(first) == 1 and first[0].is_person:
            yield from _personal(
                first[0], meaning, named, line.text, plain(line.text[slice(*cell)])
            )
            continue
        if len(first) == 1 and vocabulary.is_state(meaning.relation):
            yield from state(first[0].entity_id, meaning, plain(line.text[slice(*cell)]))
        if meaning.relation == Relation.REPORTS_TO:
            meaning = Meaning(plain(header).lower())
        if not vocabulary.is_part(meaning.relation):
            continue
        for name in (name for name in named if name.type in ("person", "team")):
            if len(first) == 1:
                yield from stated(first[0].entity_id, meaning, name, line.text)
            elif is_numbered and meaning.relation in (Relation.AUTHOR, Relation.APPROVER):
                # A table of the document's own revisions.
                yield from stated(None, meaning, name, line.text)


def _personal(
    person: Name, meaning: Meaning, named: list[Name], text: str, cell: str
) -> Iterator[Statement]:
    if meaning.relation == Relation.ROLE:
        if is_job(cell):
            yield Statement(person.entity_id, Relation.ROLE, None, cell)
    elif meaning.relation in OF_A_PERSON:
        wanted = [n for n in named if n.is_person == (meaning.relation == Relation.REPORTS_TO)]
        for name in wanted:
            yield from stated(person.entity_id, meaning, name, text)
        if not named and meaning.relation == Relation.WORKS_FOR and cell[:1].isupper():
            yield Statement(person.entity_id, meaning.relation, None, cell)


def listed(line: Line, subjects: list[str]) -> Iterator[Statement]:
    """An entry such as "- Mira Osei (Acme)" gives a job, or among attendees an affiliation."""
    person, heading = line.names[0], line.heading.lower().strip(" :*")
    if not (person.is_person and _ENTRY.fullmatch(line.text, 0, person.start)):
        return
    remark = _REMARK.fullmatch(line.text, person.end)
    are_members = heading in vocabulary.entries(vocabulary.words().members)
    if are_members and (remark or items(line.text, [person], person.start)):
        written = line.text[person.start : person.end]
        yield from (Statement(person.entity_id, Relation.MEMBER_OF, s, written) for s in subjects)
    if not (remark and remark.lastindex):
        return
    if is_job(said := plain(remark[remark.lastindex])):
        yield Statement(person.entity_id, Relation.ROLE, None, said)
    elif not lexicon.ATTENDEES.isdisjoint(heading.split()):
        for body in items(line.text, line.names, *remark.span(remark.lastindex)):
            yield from affiliation(person, body, line.text)


def signed(line: Line, subjects: list[str]) -> Iterator[Statement]:
    """A full name alone on a line, over a job's title. It is stated on the line below."""
    person, below = line.names[0], plain(line.below)
    written = line.text[person.start : person.end]
    is_alone = person.is_person and " " in written and line.text.strip(" \t\r*#-") == written
    if is_alone and line.below.lstrip()[:1].isupper() and is_job(below):
        yield Statement(person.entity_id, Relation.ROLE, None, below)
