"""Dates a document by its opening lines, title or path, and a section by its heading."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from corpusmap_pipeline.readers import date_patterns
from corpusmap_pipeline.readers.dates import is_absurd
from corpusmap_pipeline.readers.text.opening import WORDS, Opening, words_in

_LONGEST = 300  # characters of a line that are searched
_WEEKDAY_OR_ZONE = re.compile(
    r"\w+day|\w+tag|mittwoch|\w{3,6}di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado"
    r"|domingo|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun|[ecmp][sd]?t|cest|bst|jst|ist"
)


@dataclass(frozen=True)
class Dating:
    language: str
    order: str | None  # the source's `date_order`

    def of_document(self, opening: Opening, fields: dict[str, str], title: str, path: str) -> str:
        """The date on which most of the fields, path, title and opening lines agree.

        Minutes that were copied from earlier ones often keep the old date in one place.
        """
        labels = {label: set(words_in(label)) for label in fields}
        own = [label for label, words in labels.items() if not words & WORDS["other_event"]]
        changed = [label for label in own if labels[label] & WORDS["changed"]]
        stated = [label for label in own if labels[label] & WORDS["date"] and label not in changed]
        by_priority = [
            _first(self.of_heading(fields[label]) for label in stated),
            self.of_path(path),
            self.of_heading(title),
            _first(self._standing_alone(line) for line in opening.lines if line != title),
        ]
        if found := [date for date in by_priority if date]:
            return max(found, key=found.count)
        edits = [fields[label] for label in changed]
        edits += (line for line in opening.lines if _tells_of_an_edit(line))
        return _first(map(self.of_heading, edits))

    def of_heading(self, heading: str) -> str:
        """The heading's first date, unless that belongs to a deadline or another meeting."""
        for found in self._find(heading)[:1]:
            before = words_in(heading[: found.start])
            is_relative = not WORDS["relative"].isdisjoint(before[-1:])
            if not is_relative and WORDS["other_event"].isdisjoint(before):
                return found.date
        return ""

    def of_path(self, path: str) -> str:
        """A date that ends in the file's name, or else in its own folder's."""
        path = path[-_LONGEST:]
        dates, end = self._find(path), len(path)
        for name in reversed(path.split("/")[-2:]):
            start = end - len(name)
            within = [found for found in dates if start < found.end <= end]
            if within and WORDS["snapshot"].isdisjoint(words_in(name)):
                return self.of_heading(name) if within[0].start >= start else within[0].date
            end = start - 1
        return ""

    def _standing_alone(self, line: str) -> str:
        for found in self._find(line)[:1]:
            others = set(words_in(f"{line[: found.start]} {line[found.end :]}"))
            if all(map(_WEEKDAY_OR_ZONE.fullmatch, others - WORDS["beside_date"] - WORDS["date"])):
                return found.date
        return ""

    def _find(self, line: str) -> list[date_patterns.DateMatch]:
        found = date_patterns.find(line[:_LONGEST], self.language, self.order)
        return [each for each in found if not is_absurd(each.date)]


def _first(dates: Iterable[str]) -> str:
    return next(filter(None, dates), "")


def _tells_of_an_edit(line: str) -> bool:
    """Whether a line is like "Last updated 9 March" or "mira edited this page on ..."."""
    words = words_in(line)
    return not WORDS["changed"].isdisjoint(words) and bool(
        words[0] in WORDS["changed"] or {"last", "zuletzt", "page"} & set(words[:5])
    )
