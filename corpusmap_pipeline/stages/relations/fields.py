"""Relations in a record's fields, and in the rows of a directory."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

import msgspec
import polars as pl

from corpusmap_pipeline.extraction.labels import ALIASES, field_word
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.stages.relations import vocabulary
from corpusmap_pipeline.stages.relations.lines import Name, outermost
from corpusmap_pipeline.stages.relations.statements import (
    THE_DOCUMENT,
    Statement,
    items,
    plain,
    state,
    stated,
)
from corpusmap_pipeline.stages.relations.vocabulary import OF_A_PERSON, Meaning, Relation

TOP = 20_000  # characters of a text within which its fields stand
# These say what a record is called, which is resolution's business.
_NAMING = {"id", "key", "name", "number", "subject", "summary", "title", *ALIASES}
_SENDERS = {"from", "sender", "user"}
_PROSE = {"attachment", "description", "environment", "label", "tag"}


def of_record(
    metadata: str, top: str, names: Mapping[str, list[Name]], subjects: list[str]
) -> Iterator[tuple[int, Statement]]:
    """Each statement with the line of `top`, the record's head and text, that holds its value."""
    for field, value in msgspec.json.decode(metadata, type=dict[str, str]).items():
        for statement in _of_field(field, value, names.get(field, []), subjects):
            label = _label(field).search(top)
            if label and (at := top.find(statement.value, label.end())) >= 0:
                yield top.count("\n", 0, at), statement


@lru_cache(1 << 10)
def _label(field: str) -> re.Pattern[str]:
    """A nested field is written whole in a copy, and by its last part in YAML."""
    spellings = "|".join(map(re.escape, (field, field.rpartition(".")[2])))
    return re.compile(rf"^[^\w\n]{{0,12}}(?:{spellings})\b", re.MULTILINE | re.IGNORECASE)


def _of_field(
    field: str, value: str, names: list[Name], subjects: list[str]
) -> Iterator[Statement]:
    meaning = vocabulary.of_field(field)
    if vocabulary.is_state(meaning.relation):
        for each in subjects:
            yield from state(each, meaning, value)
    elif names and not _is_descriptive(field):
        # A record's team or company is not its employer.
        if meaning.relation in OF_A_PERSON:
            meaning = Meaning(field_word(field) or meaning.relation)
        elif meaning.relation in _SENDERS:
            meaning = Meaning(Relation.AUTHOR)
        own = [] if meaning.relation in vocabulary.OF_A_MEETING else subjects
        for name in items(value, outermost(names)):
            if own or (name.is_person and vocabulary.is_part(meaning.relation)):
                for subject in own or THE_DOCUMENT:
                    yield from stated(subject, meaning, name, value)


@lru_cache(1 << 10)
def _is_descriptive(field: str) -> bool:
    word = field_word(field)
    return word in _NAMING or word in _PROSE


def of_directory(registry: pl.DataFrame) -> Iterator[Statement]:
    """A listed person's job, team, employer and manager."""
    listed = registry.filter(pl.col("listed_in").is_not_null(), type="person")
    rows = {
        entity_id: msgspec.json.decode(attributes, type=dict[str, str])
        for entity_id, attributes in listed.select("entity_id", "attributes").iter_rows()
    }
    if not rows:
        return
    # A manager is given by name, or by any value that one row alone has, such as an id.
    holders: defaultdict[str, set[str]] = defaultdict(set)
    bodies: defaultdict[str, set[str]] = defaultdict(set)
    for entity_id, name, kind in registry.select("entity_id", "name", "type").iter_rows():
        (holders if kind == "person" else bodies)[keys.key(name)].add(entity_id)
    for entity_id, row in rows.items():
        for field, value in row.items():
            if vocabulary.of_field(field).relation not in OF_A_PERSON:
                holders[keys.key(value)].add(entity_id)
    for entity_id, row in rows.items():
        for field, value in row.items():
            relation = vocabulary.of_field(field).relation
            known = holders if relation == Relation.REPORTS_TO else bodies
            targets = set() if relation == Relation.ROLE else known[keys.key(value)] - {entity_id}
            target = targets.pop() if len(targets) == 1 else None
            if relation in OF_A_PERSON and (target or relation != Relation.REPORTS_TO):
                yield Statement(entity_id, relation, target, plain(value))
