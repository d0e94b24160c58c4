"""Which sections a search may return."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.search import fields, naming, periods, phrases
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TEXT

OneOrMore = str | Sequence[str] | None
_CONDITION = re.compile(r"([^=~!]+?)(?<![<>])\s*(=|!=|~)\s*(.*)", re.DOTALL)
# A person in a field is written "Mira Osei (@mosei) <mo@acme.example>".
_PERSON_PARTS = re.compile(r"[()<>]")


def as_list(given: OneOrMore) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def as_conditions(wanted: Mapping[str, object]) -> list[str]:
    """FIELD=VALUE for each field's value, or for each of its values."""
    return [
        f"{name}={value}"
        for name, given in wanted.items()
        for value in (given if isinstance(given, list | tuple | set) and given else [given])
    ]


class Condition(NamedTuple):
    field: str
    operator: str  # =, != or ~
    value: str

    @classmethod
    def parsed(cls, text: str) -> "Condition":
        if not (parts := _CONDITION.fullmatch(text.strip())):
            raise CorpusMapError(
                f'"{text}" is no condition; write FIELD=VALUE, FIELD!=VALUE or FIELD~PART'
            )
        return cls(*parts.groups())


@dataclass
class Allowed:
    sections: Array
    units: Array
    entities: list[Array] = field(default_factory=list)  # what each `entity` stands for
    notes: list[str] = field(default_factory=list)
    # With `by`: the sections that others wrote, that name the person, and that pass the rest.
    reported: Array | None = None

    def of(self, index: Index, sections: Array) -> "Allowed":
        """The same, with these sections and their units."""
        units = np.bincount(index.doc_unit[index.sections.doc[sections]], minlength=index.units)
        return replace(self, sections=sections, units=units > 0)


@dataclass(frozen=True)
class Filters:
    entity: OneOrMore = None  # several must all be there
    source: str | None = None
    since: str | None = None
    until: str | None = None
    by: OneOrMore = None  # any of several will do
    where: OneOrMore = None  # all must hold, but one field may equal any of several values

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def conditions(self) -> list[Condition]:
        return [*map(Condition.parsed, as_list(self.where))]

    def allowed(self, index: Index) -> Allowed:
        units = np.ones(index.units, bool)
        notes: list[str] = []
        if not self:
            return Allowed(np.ones(len(index.sections), bool), units)
        entities = [_entities(index, name) for name in as_list(self.entity)]
        for each in entities:
            units &= index.units_with(each)
        if self.source:
            units &= index.unit_source == _source(index, self.source)
        unit = index.doc_unit[index.sections.doc]
        sections = units[unit]
        if self.by:
            authors = [_by(index, name, notes) for name in as_list(self.by)]
            written, named = np.any(authors, axis=0)
            sections &= written | named
        if self.where:
            docs = np.flatnonzero(np.bincount(index.sections.doc[sections]))
            kept = _where(index, docs, self.conditions, notes)
            sections &= np.isin(index.sections.doc, kept, kind="table")
        if self.since or self.until:
            day = index.sections.day
            dated = np.bincount(unit[sections & (day > 0)], minlength=index.units)
            if undated := int((dated[np.flatnonzero(np.bincount(unit[sections]))] == 0).sum()):
                notes.append(f"The date filter hid {counted(undated, 'undated document')}.")
            first = periods.of_option(self.since).first if self.since else periods.EARLIEST
            last = periods.of_option(self.until).last if self.until else periods.LATEST
            sections &= (day >= first) & (day <= last)
        found = Allowed(sections, units, entities, notes, sections & ~written if self.by else None)
        return found.of(index, sections & written if self.by else sections)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _entities(index: Index, name: str) -> Array:
    if not len(entities := naming.entities(index, name)):
        raise CorpusMapError(f'no entity is called "{name}"; put it in the question instead')
    return entities


def _source(index: Index, name: str) -> int:
    sources = [index.sources[row] for row in range(len(index.sources))]
    if name not in sources:
        raise CorpusMapError(f'unknown source "{name}"; {did_you_mean(name, sources)}')
    return sources.index(name)


def _by(index: Index, name: str, notes: list[str]) -> tuple[Array, Array]:
    """Whether the person wrote or spoke each section, and whether its text names them."""
    entities, mentions = naming.entities(index, name), index.passages.of_entity
    passages = mentions.values[mentions.places(entities)[0]]
    written, named = _written_by(index, name, entities, notes), np.zeros(len(index.sections), bool)
    if not written.any() and (spelt := phrases.passages(index, name)) is not None:
        passages = np.concatenate([passages, spelt])
    named[index.passages.section[passages[index.passages.kind[passages] == TEXT]]] = True
    if not (name.strip() and (written.any() or named.any())):
        raise CorpusMapError(f'nothing is written or said by "{name}"; try it with --entity')
    return written, named


def _written_by(index: Index, name: str, entities: Array, notes: list[str]) -> Array:
    """The sections by an entity of this name, and those signed with it that no entity claims."""
    sections = index.sections
    has_name = re.compile(rf"(?<!\w){re.escape(keys.fold(name.strip()))}(?!\w)").search
    is_signed = sections.bylines.may_contain([keys.fold(name)])
    bylines = sections.bylines.take(np.flatnonzero(is_signed))
    is_signed[is_signed] = [bool(has_name(keys.fold(each))) for each in bylines]
    signed = is_signed[sections.byline]
    resolved = sections.written_by(entities)
    found: Array = resolved | (signed & ((sections.author < 0) | ~resolved.any()))
    authors = np.unique(sections.author[found & (sections.author >= 0)])
    authors = authors[np.isin(authors, entities) | ~resolved.any()]  # not their co-authors
    if len(authors) > 1:
        listed = ", ".join(index.page[each] or index.name[each] for each in authors[:5])
        notes.append(f'"{name}" stands for {len(authors)} authors here, such as {listed}.')
    return found


def _where(index: Index, docs: Array, conditions: list[Condition], notes: list[str]) -> Array:
    grouped: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, operator, value in conditions:
        fields.check(index, name)
        grouped[name, operator].append(value)
    for (name, operator), wanted in grouped.items():
        spellings = [*map(keys.fold, wanted)] if operator == "~" else _spellings(index, wanted)
        test = cache(
            partial(_has_parts, spellings) if operator == "~" else partial(_equals, name, spellings)
        )
        holds = fields.may_contain(index, name, spellings)[docs]
        holds[holds] = [test(fields.value(index, doc, name)) for doc in docs[holds].tolist()]
        kept = ~holds if operator == "!=" else holds
        if len(docs) and not kept.any() and (usual := fields.usual_values(index, name)):
            notes.append(f"Values of {name} include: {', '.join(usual)}.")
        docs = docs[kept]
    return docs


def _spellings(index: Index, wanted: list[str]) -> list[str]:
    """The values, and the other names of any that is a person."""
    named = (index.entity_by_key[keys.key(each)] for each in wanted)
    people = [each[0] for each in named if len(each) == 1 and index.type[each[0]] == "person"]
    return [_plain(each) for each in chain(wanted, *map(index.aliases, people))]


def _has_parts(parts: list[str], value: str) -> bool:
    return all(part in keys.fold(value) for part in parts)


def _equals(name: str, spellings: list[str], value: str) -> bool:
    """This holds for any item of a list, in any letter case."""
    items = fields.items(name, value)
    parts = (part for item in items if "@" in item for part in _PERSON_PARTS.split(item))
    return any(_plain(each) in spellings for each in [*items, *filter(str.strip, parts)])


def _plain(value: str) -> str:
    """Without case, quotation marks, the @ of a handle or the v of a version."""
    return re.sub(r"^(?:@|v(?=\d))", "", keys.fold(value).strip(" \"'"))
