"""Finds whole calendar dates within a line or a path."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache
from typing import NamedTuple

from corpusmap_pipeline import language as languages

_ALWAYS_READ = ("es", "fr", "de", "en")
_YEAR_FIRST_WITH_DOTS = ("zh", "ja", "ko", "hu")  # languages that write 2026.3.9 for a date
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º)?"
_NAME = r"(?P<name>[^\W\d_]{3,12})"
_GAP = r"[ \xa0,._/-]{1,3}"
_HAS_YEAR = re.compile(r"(?:19|20|\d[./])\d\d")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CENTURY_TURNS = 69  # as in POSIX: 68 is 2068, and 69 is 1969
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}(?P<mark>[-/._])(?P<month>\d\d?)(?:(?P=mark)|(?<=\d\d)[-/])(?P<day>\d\d?)",
        rf"(?<![^\W_])(?<![#\w]-){_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?![^\W_T])",
        rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?)",
        rf"(?<!\d[.:])(?P<first>\d\d?)(?P<mark>[-/._]) ?(?P<second>\d\d?)(?P=mark) ?{_YEAR}",
        # With a short year, only padding tells 09.03.26 from a version.
        r"(?<![\w./-])(?=\d\d?/|\d\d\.\d\d\.)(?P<first>\d\d?)(?P<mark>[/.])(?P<second>\d\d?)"
        r"(?P=mark)(?P<year>\d\d)(?![./]\d)",
        rf"(?<![:#]){_DAY}(?:{_GAP})?(?:of |de )?{_NAME}(?:{_GAP})?(?:del? )?{_YEAR}",
        rf"(?<![^\W_]){_NAME}(?:{_GAP})?{_DAY}{_GAP}{_YEAR}",
        rf"{_YEAR}(?:[-_]\d\d)?{_GAP}{_NAME}(?:{_GAP})?{_DAY}",
    )
]


class DateMatch(NamedTuple):
    start: int
    end: int
    date: str  # ISO 8601


def find(text: str, language: str = "", order: str | None = None) -> list[DateMatch]:
    """The dates from left to right, less those whose day and month could be either way round."""
    if not _HAS_YEAR.search(text):
        return []
    found: list[DateMatch] = []
    for each in _candidates(text, language, order):
        if all(each.end <= other.start or other.end <= each.start for other in found):
            found.append(each)
    return sorted(found)


def _candidates(text: str, language: str, order: str | None) -> Iterator[DateMatch]:
    for match in (match for form in _FORMS for match in form.finditer(text)):
        parts, year = match.groupdict(), int(match["year"])
        if year < 100:
            year += 2000 if year < _CENTURY_TURNS else 1900
        if "name" in parts:
            month = _months(language).get(parts["name"].lower(), 0)
            day = _valid(year, month, int(parts["day"]))
        elif "first" in parts:
            is_european = parts["mark"] == "." or language not in ("", "en")
            day = _disambiguate(match, year, order or ("day-first" if is_european else None))
        elif _is_version(parts, language):
            continue
        else:
            month, number = int(parts["month"]), int(parts["day"])
            day = _valid(year, month, number)
            if parts.get("mark") == "/":
                day = day or _valid(year, number, month)
        if day:
            yield DateMatch(*match.span(), day.isoformat())


def _is_version(parts: dict[str, str], language: str) -> bool:
    """Whether numbers such as 2016.1.6 are a release's. A date in that form is padded."""
    is_padded = len(parts["month"]) == len(parts["day"]) == 2
    return parts.get("mark") == "." and not is_padded and language not in _YEAR_FIRST_WITH_DOTS


def _disambiguate(match: re.Match[str], year: int, order: str | None) -> date | None:
    """Reads a date such as 01/02/2026.

    If both orders give a date, a weekday before it decides, and failing that `order`.
    """
    first, second = int(match["first"]), int(match["second"])
    day_first, month_first = _valid(year, second, first), _valid(year, first, second)
    if not (day_first and month_first) or first == second:
        return day_first or month_first
    before = ["", *match.string[: match.start()].lower().split()][-1]
    fitting = [day for day in (day_first, month_first) if before[:3] == _WEEKDAYS[day.weekday()]]
    if len(fitting) == 1:
        return fitting[0]
    return {"day-first": day_first, "month-first": month_first}.get(order or "")


def _valid(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


@cache
def _months(language: str) -> Mapping[str, int]:
    """Month numbers by name, in this language and in the four that are always read."""
    return {
        name: number
        for each in (*_ALWAYS_READ, language)
        for name, number in languages.month_names(each).items()
    }
