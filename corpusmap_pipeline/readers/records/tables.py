"""A table of cells, from CSV, a sheet or Parquet: records if it holds them, else one document."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, pairwise
from typing import Any

from corpusmap_pipeline.readers import access, restrictions
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import Records, content_key
from corpusmap_pipeline.readers.records.field_roles import FieldRoles, roles_of
from corpusmap_pipeline.readers.records.header import (
    HEADER_WITHIN,
    Row,
    cell,
    header_row,
    holds_records,
    is_filled,
    table_starts,
)
from corpusmap_pipeline.readers.records.values import scalar
from corpusmap_pipeline.readers.records.vendors import Raw, has_level_column, issue_level
from corpusmap_pipeline.settings import Fields, Source

Rows = Callable[[], Iterable[Row]]
_EMPTY_COLUMNS = Skip("tables' empty columns", key="columns")


class Table:
    """Filled rows, of which one is the header."""

    def __init__(self, rows: Rows, fields: Fields, header_at: int | None = None) -> None:
        self._rows = rows
        self.top = [[*map(cell, row)] for row in islice(rows(), HEADER_WITHIN)]
        self._at = header_row(self.top, fields) if header_at is None else header_at
        self.above, self.header = self.top[: self._at], self.top[self._at]
        self.roles = roles_of(tuple(self.header), fields)

    def below(self) -> Iterator[Row]:
        return islice(self._rows(), self._at + 1, None)

    def mappings(self) -> Iterator[Raw]:
        # A header is repeated where tables were joined end to end.
        rows = (row for row in self.below() if list(row) != self.header)
        return (_mapping(self.header, row, self.roles) for row in rows)

    def readers(self) -> set[str]:
        """The groups that its readers column names in any row."""
        named = (_readers(self.header, row, self.roles) for row in self.below())
        return {group for groups in named for group in groups or ()}


def read_tables(
    content: Content, rows: Rows, format: str, sheet: str = ""
) -> Iterator[Record | Skip]:
    """Reads each table in a sheet.

    `rows` gives the cells from the start on each call. `sheet` is the sheet's name, if its workbook
    has several.
    """
    fields = content.source.fields
    starts = table_starts(rows(), fields)
    if not starts:
        return
    if len(starts) == 1:
        tables = [Table(lambda: filter(is_filled, rows()), fields)]
    else:
        filled = [*filter(is_filled, rows())]
        tables = [Table(partial(iter, filled[a:b]), fields) for a, b in pairwise([*starts, None])]
    # Whoever may read some row of a sheet may read what stands around the rows.
    restricted = [table for table in tables if table.roles.readers]
    sheet_readers = sorted(set().union(*map(Table.readers, restricted))) if restricted else None
    banner = restriction_in_rows(rows(), content.source)
    for number, table in enumerate(tables, 1):
        is_facts = number < len(tables) and not any(table.header[2:])
        opening = "\n".join(map(line, table.top if is_facts else table.above))
        banner = access.intersection(banner, restrictions.stated(opening, content.source))
        name = ", ".join(filter(None, [sheet, f"table {number}" * (number > 1)]))
        yield from read_table(content, table, format, name, banner, sheet_readers)


def restriction_in_rows(rows: Iterable[Row], source: Source) -> Readers:
    """The restriction that an opening row states: "Readers: hr" in one cell, or in two."""
    opening = islice(filter(is_filled, rows), restrictions.OPENING_LINES)
    filled = [[text for each in row if (text := scalar(each).strip())] for row in opening]
    lines = []
    for number, (first, *rest) in enumerate(filled):
        if not rest and ":" in first:
            lines.append(first)
        elif len(rest) == 1 and first.lower() in ("readers", "readers:"):
            # Without a colon it may be the name of one of two columns.
            is_header = not rest[0].islower() or (not number and [*map(len, filled[1:2])] == [2])
            lines += [f"Readers: {rest[0]}"] if ":" in first or not is_header else []
    return restrictions.anywhere(lines, source)


def read_table(
    content: Content,
    table: Table,
    format: str,
    name: str = "",
    banner: Readers = None,
    sheet_readers: Readers = None,
) -> Iterator[Record | Skip]:
    """Reads a table as records, or else as one document for each set of readers.

    `banner` restricts all of it. `sheet_readers` restricts what no readers column covers.
    """
    header, roles = table.header, table.roles
    readers = banner if roles.readers else access.intersection(banner, sheet_readers)

    def document(lines: Iterable[Row], key: str, groups: Iterable[str] | None) -> Record:
        return Record(
            text="\n".join(map(line, lines)),
            title=f"{content.stem}: {name}" if name else content.stem,
            format=format,
            key="/".join(filter(None, [name, key])),
            readers=access.intersection(readers, None if groups is None else list(groups)),
        )

    if holds_records(roles) and next(table.below(), None):
        records = Records(content.source, format, table.mappings, readers)
        unused = set(header) - {""}
        for raw in table.mappings():
            unused = unused and {name for name in unused if not raw[name]}
            yield from records.read(raw)
        if unused - {*roles.readers}:
            records.pass_over(_EMPTY_COLUMNS, access.intersection(banner, sheet_readers))
        yield from records.skips()
        if table.above:
            yield document(table.above, "top", sheet_readers)
        return
    parts: dict[tuple[str, ...] | None, list[Row]] = {}
    has_levels = has_level_column(header)
    for row in table.below():
        own = _readers(header, row, roles)
        if has_levels and (level := issue_level(_mapping(header, row, roles))) is not None:
            own = tuple(access.intersection(level, None if own is None else list(own)) or ())
        parts.setdefault(own, []).append(row)
    for groups, part in (parts or {None: []}).items():
        key = "" if groups is None else content_key(*groups)
        yield document([*table.above, header, *part], key, groups)


def line(row: Iterable[object]) -> str:
    cells = [cell(each) for each in row]
    while cells and not cells[-1]:
        cells.pop()
    return " | ".join(cells)


def _mapping(header: list[str], row: Row, roles: FieldRoles) -> Raw:
    """A row by its columns' names. Jira repeats a column for each comment and label."""
    cells: dict[str, list[Any]] = {name: [] for name in header if name}
    for number, value in enumerate(row):
        if value is None or value == "":
            continue
        name = (number < len(header) and header[number]) or f"column {number + 1}"
        value = value if isinstance(value, str | list | dict) else scalar(value)
        cells.setdefault(name, []).append(value)
    found = {name: each[0] if len(each) == 1 else each or "" for name, each in cells.items()}
    if (readers := _readers(header, row, roles)) is not None:
        found |= {name: list(readers) for name in roles.readers}
    return found


def _readers(header: list[str], row: Row, roles: FieldRoles) -> tuple[str, ...] | None:
    if not roles.readers:
        return None
    if any(row[len(header) :]):  # its cells have slipped out of their columns
        return ()
    readers = None
    for number, name in enumerate(header):
        if name in roles.readers:
            readers = access.intersection(
                readers, access.groups(row[number] if number < len(row) else "")
            )
    return tuple(readers or ())
