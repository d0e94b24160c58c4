"""Dates as people and programs write them, turned into ISO 8601 in UTC."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from corpusmap_pipeline.readers import date_patterns
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.record import Skip

_NUMERIC = re.compile(r"(?:[^\W\d]+,? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?!\d)")
_DOTTED = re.compile(r"\D{0,15}\d\d?\. ?\d\d?\.")
_EPOCH = re.compile(r"(\d{9,10})(?:\.\d+|\d{3}|\d{6})?")
_CJK = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_CLOCK = re.compile(r"\d:\d\d|\dT\d|\d ?[ap]m\b", re.IGNORECASE)
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5}
_ZONE_HOURS |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "JST": 9}
_ZONE_HOURS |= {"BST": 1, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "SGT": 8, "HKT": 8}
_ZONE_HOURS |= {"KST": 9, "AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "HST": -10}
# dateutil reads "GMT+9" as POSIX does, as nine hours behind. People mean ahead.
_NAMED_OFFSET = re.compile(r" ?\(?(?:GMT|UTC) ?([-+])(\d\d?):?(\d\d)?\b\)?(?: \(.*\))?$")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?(?: [-+][\d:]+| [A-Z]{3,4}\b)?")
# Where clocks and empty cells start counting.
_ZERO_DAYS = ("1899-12-3", "1900-01-0", "1904-01-01", "1969-12-31", "1970-01-0", "1980-01-0")
_LONGEST = 80
# A spreadsheet's count of days, for 1982 to 2064, which a cell shows once it loses its format.
_SERIAL = re.compile(r"[345]\d{4}(?:\.\d+)?")
SERIAL_ZERO = datetime(1899, 12, 30)
_NAMES_A_DAY = re.compile("date|created", re.IGNORECASE)

Column = Callable[[str], Iterable[tuple[str, Readers]]]


class Dates:
    """The dates of one file. `column` gives a field's other values, to settle 01/02/2024."""

    def __init__(self, order: str | None, column: Column) -> None:
        self._order = order
        self._column = column
        self._proven_orders: dict[str, set[tuple[str, tuple[str, ...] | None]]] = {}
        self._ambiguous: dict[tuple[str, ...] | None, Readers] = {}

    def read(self, value: str, field: str, readers: Readers) -> str | None:
        """The date, "" if the value is none, or None if it may be either of two."""
        date = parse(value, self._order)
        if date is None:
            date = parse(value, self._column_order(field, readers))
        if date is None and _DOTTED.match(value):
            date = parse(value, "day-first")
        if date is None:
            self._ambiguous[_hashable(readers)] = readers
        elif not date and _SERIAL.fullmatch(value) and _NAMES_A_DAY.search(field):
            moment = SERIAL_ZERO + timedelta(seconds=round(float(value) * 86400))
            return stamp(moment).removesuffix("T00:00:00")
        return date

    def _column_order(self, field: str, readers: Readers) -> str | None:
        """The order of day and month that the field's other values prove, if any.

        Only open records and those with the same readers count, so that no map learns from a record
        that it may not hold.
        """
        if field not in self._proven_orders:
            self._proven_orders[field] = {
                (order, _hashable(who))
                for value, who in self._column(field)
                if (order := proven_order(value))
            }
        orders = [
            order
            for order in ("day-first", "month-first")
            if not self._proven_orders[field].isdisjoint(
                [(order, None), (order, _hashable(readers))]
            )
        ]
        return orders[0] if len(orders) == 1 else None

    def skips(self) -> Iterator[Skip]:
        for readers in self._ambiguous.values():
            yield Skip(
                "dates left out: their day and month could be either way round; "
                'set date_order to "day-first" or "month-first" for this source',
                key="dates",
                readers=readers,
            )


def _hashable(readers: Readers) -> tuple[str, ...] | None:
    return None if readers is None else tuple(readers)


def proven_order(value: str) -> str | None:
    """The order that a numeric date proves, by a day that is too large to be a month."""
    if match := _NUMERIC.match(value.strip()):
        first, second = int(match[1]), int(match[3])
        if (first > 12) != (second > 12):
            return "day-first" if first > 12 else "month-first"
    return None


def parse(value: str, order: str | None = None) -> str | None:
    """The date, "" if the value is none, or None if it needs an `order` and has none."""
    value = value.strip()
    if value[4:5] == "-" and value[7:8] == "-":
        try:
            moment = datetime.fromisoformat(value)
            if len(value) == 10 or (len(value) == 19 and value[10] == "T" and not moment.tzinfo):
                return value
            return stamp(moment)
        except (ValueError, OverflowError):
            pass
    if match := _EPOCH.fullmatch(value):
        return stamp(datetime.fromtimestamp(int(match[1]), UTC))
    return _written(value, order) if 6 <= len(value) <= _LONGEST else ""


def is_absurd(date: str, *, is_message: bool = False) -> bool:
    """Whether an ISO date comes from an unset clock or is a placeholder. Today plays no part."""
    earliest, latest = ("1985", "2037") if is_message else ("1700", "2090")
    return not earliest <= date < latest or date.startswith(_ZERO_DAYS)


def stamp(moment: datetime) -> str:
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return moment.isoformat(timespec="seconds")


@lru_cache(maxsize=4096)
def _written(value: str, order: str | None) -> str | None:
    from dateutil import parser

    value = _CJK.sub(r"\1-\2-\3 ", value)
    if zone := _NAMED_OFFSET.search(value):
        value = f"{value[: zone.start()]} {zone[1]}{zone[2]:0>2}{zone[3] or '00'}"
    if numeric := _NUMERIC.match(value):
        order = proven_order(value) or order
        if order is None and int(numeric[1]) != int(numeric[3]):
            return None if max(int(numeric[1]), int(numeric[3])) <= 12 else ""
    elif value.isdigit() and len(value) != 8:
        return ""
    day_first = bool(numeric) and order == "day-first"
    try:
        # A part that the value lacks shows as a difference between the two readings.
        first, second = (
            parser.parse(value, default=default, dayfirst=day_first, tzinfos=_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
        if first != second:
            return ""
        return stamp(first) if _CLOCK.search(value) else first.date().isoformat()
    except (ValueError, ArithmeticError):
        return _among_other_words(value, order)


def _among_other_words(value: str, order: str | None) -> str:
    """Reads a date such as "Montag, 9. März 2026, 14:05 Uhr", after at most a weekday."""
    for found in date_patterns.find(value, order=order)[:1]:
        if re.fullmatch(r"(?:\w+(?:\.?, (?:den )?|\.? ))?", value[: found.start]):
            time = _TIME_OF_DAY.search(value, found.end)
            timed = f"{found.date} {time[0]}" if time else value
            return (timed != value and _written(timed, None)) or found.date
    return ""


def _zone(name: str | None, offset: int | None) -> int:
    """Seconds east of UTC. The machine's own zone plays no part."""
    return offset if offset is not None else _ZONE_HOURS.get(name or "", 0) * 3600
