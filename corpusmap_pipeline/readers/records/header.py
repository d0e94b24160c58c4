"""Finds the tables in a grid of cells, and the row that names each table's columns."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from corpusmap_pipeline.readers.records.field_roles import FieldRoles, roles_of
from corpusmap_pipeline.readers.records.flat import Flat
from corpusmap_pipeline.readers.records.values import scalar
from corpusmap_pipeline.settings import Fields

Row = Sequence[Any]
HEADER_WITHIN = 50  # rows
_FIGURE = re.compile(r"[-+($€£]*\d[\d\s.,:/T%)€-]*")
_NO_COLUMN_NAME = re.compile(r"[\d@<]|^.{60}")


def cell(value: object) -> str:
    if isinstance(value, list | dict):
        value = ", ".join(Flat({"": value}).values.values())
    return " ".join(scalar(value).split())


def is_filled(row: Row) -> bool:
    return any(scalar(each).strip() for each in row)


def holds_records(roles: FieldRoles) -> bool:
    return bool(roles.title or roles.body or roles.listed)


def table_starts(rows: Iterable[Row], fields: Fields) -> list[int]:
    """Where tables start among the filled rows: at the first, and at a header after a gap."""
    starts, number, after_gap = [0], 0, False
    wide = 0  # rows of several cells since the last start; fewer than two are a banner
    for row in rows:
        if not is_filled(row):
            after_gap = True
            continue
        if after_gap and wide > 1 and _is_known_header([*map(cell, row)], fields):
            starts.append(number)
            wide = 0
        wide += wide < 2 and sum(bool(cell(each)) for each in row) > 1
        number, after_gap = number + 1, False
    return starts if number else []


def header_row(top: list[list[str]], fields: Fields) -> int:
    """The row that names the columns. A title or a note above it fills fewer cells."""
    widths = [sum(map(bool, row)) for row in top]
    widest = widths.index(max(widths))
    wide = [at for at in range(widest + 1) if widths[at] * 2 > widths[widest]]
    row_roles = [roles_of(tuple(row), fields) for row in top]
    named = [
        at
        for at in wide
        if holds_records(row_roles[at])
        and (at == wide[0] or _is_known_header(top[at], fields) or _only_words(top[at]))
    ]
    usual = (named or wide)[0]

    def is_header(at: int) -> bool:
        """Whether a row with a cell "Readers" is the header. The word may also be a label."""
        if at == usual or _is_known_header(top[at], fields, known=3):
            return True
        if at < usual:
            # A row that opens with that word names the readers of the table below it.
            return next(filter(None, top[at])) not in row_roles[at].readers
        below = _figures(top[at + 1]) if at + 1 < len(top) else []
        heads_figures = any(
            b and a is False for a, b in zip(_figures(top[at]), below, strict=False)
        )
        return not holds_records(row_roles[usual]) and (heads_figures or at == widest)

    return next((at for at, each in enumerate(row_roles) if each.readers and is_header(at)), usual)


def _only_words(row: list[str]) -> bool:
    return not any(_NO_COLUMN_NAME.search(each) for each in row)


def _figures(row: list[str]) -> list[bool | None]:
    return [bool(_FIGURE.fullmatch(each)) if each else None for each in row]


def _is_known_header(row: list[str], fields: Fields, known: int = 2) -> bool:
    """Whether a row has no figures, and so many usual field names that it is no row of data."""
    if any(_figures(row)):
        return False
    roles = roles_of(tuple(row), fields)
    parts = (roles.key, roles.title, roles.caption, roles.body, roles.date, roles.author)
    usual = {name for part in (*parts, roles.row_address, roles.row_id) for name in part}
    return len(usual) + 2 * bool(roles.readers) >= known and sum(map(bool, row)) > 1
