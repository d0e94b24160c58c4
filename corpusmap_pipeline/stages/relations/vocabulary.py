"""The usual relations, and the words of `words.yaml` that state them."""

import re
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import msgspec

from corpusmap_pipeline.names import lexicon
from corpusmap_pipeline.resolution.catalog.descriptors import either as either
from corpusmap_pipeline.resolution.catalog.descriptors import entries as entries


class Relation(StrEnum):
    """The relations that code knows by name. Any field may add another."""

    AUTHOR = "author"
    REPORTER = "reporter"
    ASSIGNEE = "assignee"
    APPROVER = "approver"
    OWNER = "owner"
    PRESENTER = "presenter"
    MODERATOR = "moderator"
    NOTE_TAKER = "note taker"
    ROLE = "role"
    MEMBER_OF = "member of"
    WORKS_FOR = "works for"
    REPORTS_TO = "reports to"
    PART_OF = "part of"
    REPLACES = "replaces"
    DUPLICATES = "duplicates"
    BLOCKS = "blocks"
    FIXES = "fixes"


OF_A_PERSON = (Relation.ROLE, Relation.WORKS_FOR, Relation.MEMBER_OF, Relation.REPORTS_TO)
OF_A_MEETING = (Relation.MODERATOR, Relation.NOTE_TAKER)
BETWEEN_THINGS = (
    Relation.PART_OF,
    Relation.REPLACES,
    Relation.DUPLICATES,
    Relation.BLOCKS,
    Relation.FIXES,
)


class Meaning(NamedTuple):
    relation: str
    is_inverse: bool = False  # the second name is the relation's subject


class Words(msgspec.Struct, frozen=True):
    fields: dict[str, str]
    inverse_fields: dict[str, str]
    states: str
    not_parts: str
    members: str
    phrases: dict[str, str]
    inverse_phrases: dict[str, str]
    openers: str
    doubts: str
    jobs: str
    job_verbs: str
    job_articles: str
    job_places: str


@cache
def words() -> Words:
    return msgspec.yaml.decode((files(__package__) / "words.yaml").read_bytes(), type=Words)


def _meanings(forward: dict[str, str], inverse: dict[str, str]) -> dict[str, Meaning]:
    return {
        entry: Meaning(relation, listed is inverse)
        for listed in (forward, inverse)
        for relation, each in listed.items()
        for entry in entries(each)
    }


@cache
def phrases() -> dict[str, Meaning]:
    return _meanings(words().phrases, words().inverse_phrases)


@cache
def _fields() -> dict[str, Meaning]:
    return _meanings(words().fields, words().inverse_fields)


@cache
def jobs() -> frozenset[str]:
    listed = frozenset([*entries(words().jobs), *lexicon.kinds()["person"].jobs.split()])
    return listed - {Relation.AUTHOR}  # at work, one is the author of something


@lru_cache(1 << 12)
def of_field(field: str) -> Meaning:
    """What a field, label or column states: a usual relation, or else its own name in words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\(s\)", " ", field).lower()
    parts = re.findall(r"[^\W_]+", spaced)
    if parts[1:] and parts[-1] in ("name", "login", "id"):
        del parts[-1]
    name = " ".join(parts)
    singular = name if name in entries(words().states) else lexicon.singular(name)
    return _fields().get(name) or _fields().get(singular) or Meaning(singular)


def is_state(relation: str) -> bool:
    return relation in entries(words().states)


@lru_cache(1 << 12)
def is_part(relation: str) -> bool:
    """Whether it is a part that someone plays in a thing or document, such as its owner."""
    last = relation.rpartition(" ")[2]
    if relation in OF_A_PERSON or relation in BETWEEN_THINGS or relation.count(" ") > 2:
        return False
    if last in entries(words().not_parts):
        return False
    return relation in words().fields or lexicon.fields().get(last) == "person"
