"""Which units a search may return."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.search import naming
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index


@dataclass(frozen=True)
class Filters:
    entity: str | list[str] | None = None  # several must all be there
    source: str | None = None
    since: str | None = None
    until: str | None = None

    def allowed(self, index: Index) -> Array:
        allowed = np.ones(index.units, bool)
        for name in [self.entity] if isinstance(self.entity, str) else self.entity or []:
            if not len(entities := naming.entities(index, name)):
                raise CorpusMapError(
                    f'no entity is called "{name}"; put it in the question instead'
                )
            allowed &= index.units_with(entities)
        if self.source:
            sources = [index.sources[row] for row in range(len(index.sources))]
            if self.source not in sources:
                raise CorpusMapError(
                    f'unknown source "{self.source}"; {did_you_mean(self.source, sources)}'
                )
            allowed &= index.unit_source == sources.index(self.source)
        if self.since:
            allowed &= index.last_day >= _day(self.since, "00")
        if self.until:
            allowed &= (index.first_day <= _day(self.until, "99")) & (index.first_day > 0)
        return allowed


def _day(text: str, missing: str) -> int:
    """A year or a month stands for all of it."""
    try:
        if found := re.fullmatch(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", str(text), re.ASCII):
            date(*map(int, found.groups("01")))
            return int("".join(found.groups(missing)))
    except ValueError:
        pass
    raise CorpusMapError(f'"{text}" is not a date; write it as 2026-03-31, 2026-03 or 2026')
