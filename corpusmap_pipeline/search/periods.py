"""Dates as numbers such as 20260331, and the period that a question names."""

import re
from calendar import monthrange
from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.search import cues
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.store.arrays import Array

EARLIEST, LATEST = 1, 99999999
_DATE = re.compile(
    r"(?:\b(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)? ?(?:of |de )?)?"
    r"(?:\b(?P<word>[^\W\d]+|q[1-4]|\d\d?(?=\.))(?:\.? (?P<later_day>\d\d?)(?:st|nd|rd|th)?)?"
    r"[.,]? ?(?:of |de )?)?"
    r"(?<![\w#/-])(?P<year>(?:19|20)\d\d)(?:-(?P<month>\d\d)(?:-(?P<iso_day>\d\d))?)?(?![\w/]|\.\d)"
)


class Period(NamedTuple):
    """Both ends belong to it. A year ends on 20269999, so that it holds any of its dates."""

    first: int
    last: int

    @property
    def is_year(self) -> bool:
        return self.last % 10000 == 9999


def as_text(day: int) -> str:
    return f"{day // 10000:04}-{day // 100 % 100:02}-{day % 100:02}".replace("-00", "") * (day > 0)


def in_days(day: Array) -> Array:
    """Days since the year 0, near enough to tell how far apart two dates are."""
    month = (day // 100 % 100).clip(0, 12)
    days: Array = day // 10000 * 365.25 + month * 30.44 + (day % 100).clip(0, 31)
    return days


def of_option(text: str) -> Period:
    """The year, month or day that a filter gives."""
    try:
        if found := re.fullmatch(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", str(text), re.ASCII):
            date(*map(int, found.groups("01")))
            return Period(int("".join(found.groups("00"))), int("".join(found.groups("99"))))
    except ValueError:
        pass
    raise CorpusMapError(f'"{text}" is not a date; write it as 2026-03-31, 2026-03 or 2026')


def as_options(period: Period) -> tuple[str | None, str | None]:
    """The filters `since` and `until` that keep this period."""
    first, last = period
    return (
        None if first == EARLIEST else _date(first).isoformat(),
        None if last == LATEST else _date(last).isoformat(),
    )


def _date(day: int) -> date:
    """The nearest day of the calendar."""
    year, month = day // 10000, min(max(day // 100 % 100, 1), 12)
    return date(year, month, min(max(day % 100, 1), monthrange(year, month)[1]))


def _moved(day: int, days: int) -> int:
    return int(f"{_date(day) + timedelta(days):%Y%m%d}")


def in_question(text: str, months: Mapping[str, int]) -> Period | None:
    """From the first date in the text to the last. "Since" and "before" leave one end open."""
    text = text.lower()
    dates = [(found, _period(found, months)) for found in _DATE.finditer(text)]
    if not dates:
        return None
    first, last = min(each.first for _, each in dates), max(each.last for _, each in dates)
    if len(dates) > 1:
        return Period(first, last)
    found, period = dates[0]
    before = text[: found.start("year")].split()[-4:]
    near = cues.found_in(" ".join([*before, *text[found.end() :].split()[:1]]))
    # "After 2015" leaves that year out, but "after the 2015 audit" does not.
    lead = text[: found.start("year" if period.is_year else 0)].split()[-1:]
    is_beyond = Cue.BEYOND in cues.found_in("".join(lead))
    if Cue.SINCE in near:
        return Period(_moved(last, 1) if is_beyond else first, LATEST)
    if Cue.UNTIL in near:
        return Period(EARLIEST, _moved(first, -1) if is_beyond else last)
    return period


def words_of(text: str, months: Mapping[str, int]) -> str:
    """The words of the text that give its dates, or that say "since" or "before"."""
    text, said = text.lower(), []
    for found in _DATE.finditer(text):
        said.append(found["year"] if _period(found, months).is_year else found[0])
    open_ended = (w for w in text.split() if cues.found_in(w) & {Cue.SINCE, Cue.UNTIL})
    return " ".join([*said, *open_ended]) if said else ""


def without(text: str, months: Mapping[str, int]) -> str:
    """The text less the words that give its dates."""
    dated = set(re.findall(r"\w+", words_of(text, months)))
    return re.sub(r"\w+", lambda word: "" if word[0].lower() in dated else word[0], text)


def _period(found: re.Match[str], months: Mapping[str, int]) -> Period:
    year, word = int(found["year"]) * 10000, found["word"] or ""
    if re.fullmatch("q[1-4]", word):
        return Period(year + int(word[1]) * 300 - 200, year + int(word[1]) * 300 + 99)
    month = int(found["month"] or months.get(word) or (word if word.isdecimal() else 0))
    if not 1 <= month <= 12:
        return Period(year, year + 9999)
    day = int(found["iso_day"] or found["later_day"] or found["day"] or 0)
    return Period(year + month * 100 + day, year + month * 100 + (day or 99))
