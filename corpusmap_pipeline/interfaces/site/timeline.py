"""An entity's documents by month. A conversation appears in each month that names the entity."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.interfaces.site.addresses import Lines
from corpusmap_pipeline.interfaces.site.snapshot import Snapshot
from corpusmap_pipeline.names.roles import ROLES, Role
from corpusmap_pipeline.search import describing, periods
from corpusmap_pipeline.search.store.arrays import Array

SHADES = 4
ROLE_WORDS = {
    Role.SUBJECT: "its own",
    Role.ABOUT: "about it",
    Role.AUTHOR: "author",
    Role.SPEAKER: "speaker",
}


class Month(NamedTuple):
    name: str  # as 2026-03
    documents: int
    shade: int  # from 0, for none, to SHADES


class Entry(NamedTuple):
    doc_id: str
    lines: Lines | None
    title: str
    date: str
    role: str


class Timeline:
    def __init__(self, snapshot: Snapshot, entity: int) -> None:
        self.snapshot, self.entity, index = snapshot, entity, snapshot.index
        docs, _ = index.docs_of(index.entity_units[entity])
        places, owners = index.doc_entities.places(docs)
        is_own = index.doc_entities.values[places] == entity
        docs, roles = docs[owners[is_own]], index.doc_role[places[is_own]]
        days = index.sections.day[index.passages.section[index.doc_passage[docs]]].astype(np.int64)
        # Of a conversation's messages in one month, the one with the closest role stands for all.
        group = index.doc_unit[docs].astype(np.int64) << 32 | days // 100
        order = np.lexsort((docs, roles, group))
        chosen = order[np.diff(group[order], prepend=-1) != 0]
        chosen = chosen[np.argsort(-days[chosen], kind="stable")]
        self._docs, self._roles, self._days = docs[chosen], roles[chosen], days[chosen]

    def years(self) -> dict[int, list[Month]]:
        """The twelve months of each year that has a document, the newest year first."""
        months, counts = np.unique(self._days[self._days > 0] // 100, return_counts=True)
        count, most = (
            dict(zip(months.tolist(), counts.tolist(), strict=True)),
            counts.max(initial=1),
        )

        def month(year: int, number: int) -> Month:
            documents = count.get(year * 100 + number, 0)
            shade = int(np.ceil(SHADES * np.sqrt(documents / most)))
            return Month(f"{year:04}-{number:02}", documents, shade)

        years = sorted({each // 100 for each in count}, reverse=True)
        return {year: [month(year, number) for number in range(1, 13)] for year in years}

    def rows(self, period: str = "") -> Array:
        """The rows of a year or a month, or else all, the newest first."""
        first, last = periods.of_option(period) if period else (0, periods.LATEST)
        return np.flatnonzero((self._days >= first) & (self._days <= last))

    def entries(self, rows: Array) -> Iterator[Entry]:
        snapshot, index = self.snapshot, self.snapshot.index
        mentions = np.sort(index.passages.of_entity[self.entity])
        for row in rows.tolist():
            doc, role = int(self._docs[row]), Role(ROLES[self._roles[row]])
            unit, first = int(index.doc_unit[doc]), index.doc_text.first[doc]
            line = int(index.doc_line[doc]) if index.is_conversation[unit] else 0
            following = mentions[mentions.searchsorted(first) :][:1]
            is_named = len(following) and following[0] < index.doc_text.end[doc]
            if is_named and role in (Role.MENTION, Role.SPEAKER):
                text = index.text(following[0], following[0] + 1)
                named = snapshot.pattern(self.entity).search(text)
                line = describing.line(index, following[0])
                line += text.count("\n", 0, named.start()) if named else 0
            yield Entry(
                snapshot.doc_id(unit),
                (line, line) if line else None,
                snapshot.title(unit, doc),
                periods.as_text(int(self._days[row])),
                ROLE_WORDS.get(role, ""),
            )
