"""A stated relation, and the tests of a value that every kind of evidence shares."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from corpusmap_pipeline.stages.relations import vocabulary
from corpusmap_pipeline.stages.relations.lines import Name
from corpusmap_pipeline.stages.relations.vocabulary import Meaning, Relation

THE_DOCUMENT = (None,)  # as the subject of a statement
LONGEST_JOB = 8  # words
_BEFORE_ITEM = re.compile(r"(?:\A|[\n,;/&+]|\b(?:and|und|et) )[\s*_`'\"\[@-]*\Z")
_AFTER_ITEM = re.compile(r"[*_`'\".]*(?:\]|\s*(?:\Z|[\n,;/&+(<#]|(?:and|und|et) ))")
_ASIDE = re.compile(r"\([^()]*\)|<[^<>]*>")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_STATE = re.compile(r"\w[\w .'’/()-]{0,39}")
_JOB = re.compile(r"[^\W\d_][\w ,&/'’.-]*")


class Source(StrEnum):
    """The kind of evidence for a relation."""

    FIELD = "field"
    DIRECTORY = "directory"
    LABEL = "label"
    HEADING = "heading"
    TABLE = "table"
    LIST = "list"
    SIGNATURE = "signature"
    SENTENCE = "sentence"


class Statement(NamedTuple):
    entity_id: str | None  # None for the document itself
    relation: str
    target_id: str | None
    value: str


def stated(entity_id: str | None, meaning: Meaning, name: Name, text: str) -> Iterator[Statement]:
    """The relation between an entity and a name in `text`, the right way round."""
    value = text[name.start : name.end]
    if entity_id == name.entity_id:
        return
    if not meaning.is_inverse:
        yield Statement(entity_id, meaning.relation, name.entity_id, value)
    elif entity_id:
        yield Statement(name.entity_id, meaning.relation, entity_id, value)


def state(entity_id: str, meaning: Meaning, value: str) -> Iterator[Statement]:
    """A state is a few words. A template's "draft|final" is none."""
    if _STATE.fullmatch(value):
        yield Statement(entity_id, meaning.relation, None, value)


def items(text: str, names: list[Name], start: int = 0, end: int | None = None) -> list[Name]:
    """The names that are whole items of the list in this stretch, and not part of a remark."""
    end = len(text) if end is None else end
    asides = [aside.span() for aside in _ASIDE.finditer(text, start, end)]
    return [
        name
        for name in names
        if start <= name.start < end
        and _BEFORE_ITEM.search(text[max(start, name.start - 20) : name.start])
        and _AFTER_ITEM.match(text, name.end, end)
        and not any(opens < name.start < closes for opens, closes in asides)
    ]


def plain(text: str) -> str:
    """Without links' targets and the marks around it."""
    return _LINK.sub(r"\1", text).strip(" \t\r*_`'\".,;")


def is_job(text: str) -> bool:
    """Whether it is a job's title, as "Head of Billing" and "senior engineer" are."""
    parts = text.lower().replace(",", " , ").replace("/", " , ").split()
    if len(parts) > LONGEST_JOB or not _JOB.fullmatch(text):
        return False
    ends = {",", "-", "&", "and", "und", *vocabulary.entries(vocabulary.words().job_places)}
    head = next((at for at, part in enumerate(parts) if part in ends), len(parts))
    return head > 0 and parts[head - 1] in vocabulary.jobs()


def affiliation(person: Name, body: Name, text: str) -> Iterator[Statement]:
    """One works for an organisation, and is a member of a team, a project or a product's staff."""
    is_body = body.type not in ("person", "place", "release", "ticket")
    if is_body and not is_job(text[body.start : body.end]):
        relation = Relation.WORKS_FOR if body.type == "organisation" else Relation.MEMBER_OF
        yield from stated(person.entity_id, Meaning(relation), body, text)
