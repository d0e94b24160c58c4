"""A table of cells, from CSV, a sheet or Parquet: records if it holds them, else one document."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import Records, digest
from corpusmap_pipeline.readers.records.fields import Layout, layout_of
from corpusmap_pipeline.readers.records.flat import Flat
from corpusmap_pipeline.readers.records.values import scalar
from corpusmap_pipeline.readers.records.vendors import Raw
from corpusmap_pipeline.settings import Fields

Row = Sequence[Any]
Rows = Callable[[], Iterable[Row]]
_HEADER_WITHIN = 50  # rows


def read_table(
    content: Content, rows: Rows, format: str, sheet: str = ""
) -> Iterator[Record | Skip]:
    """`rows` gives the table anew on each call. `sheet` names it among a workbook's several."""
    top = [[_cell(each) for each in row] for row in islice(_filled(rows()), _HEADER_WITHIN)]
    if not top:
        return
    at = _header_row(top, content.source.fields)
    header = top[at]
    layout = layout_of(tuple(header), content.source.fields)

    def below() -> Iterator[Row]:
        return islice(_filled(rows()), at + 1, None)

    def mappings() -> Iterator[Raw]:
        # A header is repeated where tables were joined end to end.
        return (_mapping(header, row, layout) for row in below() if list(row) != header)

    if _holds_records(layout) and len(top) > at + 1:
        records = Records(content.source, format, mappings)
        for raw in mappings():
            yield from records.read(raw)
        yield from records.skips()
        return
    parts: dict[tuple[str, ...] | None, list[str]] = {}
    for row in below():
        parts.setdefault(_readers(header, row, layout), []).append(line(row))
    for readers, lines in (parts or {None: []}).items():
        yield Record(
            text="\n".join([*map(line, top[: at + 1]), *lines]),
            title=f"{content.stem}: {sheet}" if sheet else content.stem,
            format=format,
            key="/".join(filter(None, [sheet, "" if readers is None else digest(*readers)])),
            readers=None if readers is None else list(readers),
        )


def line(row: Iterable[object]) -> str:
    cells = [_cell(each) for each in row]
    while cells and not cells[-1]:
        cells.pop()
    return " | ".join(cells)


def _cell(value: object) -> str:
    if isinstance(value, list | dict):
        value = ", ".join(Flat({"": value}).values.values())
    return " ".join(scalar(value).split())


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(scalar(each).strip() for each in row))


def _holds_records(layout: Layout) -> bool:
    return bool(layout.title or layout.body or layout.listed)


def _header_row(top: list[list[str]], fields: Fields) -> int:
    """The row that names the columns. A title or a note above it fills fewer cells."""
    layouts = [layout_of(tuple(row), fields) for row in top]
    widths = [sum(map(bool, row)) for row in top]
    widest = widths.index(max(widths))
    wide = [at for at in range(widest + 1) if widths[at] * 2 > widths[widest]]
    restricting = [at for at, layout in enumerate(layouts) if layout.readers]
    return (restricting or [at for at in wide if _holds_records(layouts[at])] or wide)[0]


def _mapping(header: list[str], row: Row, layout: Layout) -> Raw:
    """A row by its columns' names. Jira repeats a column for each comment and label."""
    cells: dict[str, list[Any]] = {name: [] for name in header if name}
    for number, value in enumerate(row):
        if value is None or value == "":
            continue
        name = (number < len(header) and header[number]) or f"column {number + 1}"
        value = value if isinstance(value, str | list | dict) else scalar(value)
        cells.setdefault(name, []).append(value)
    found = {name: each[0] if len(each) == 1 else each or "" for name, each in cells.items()}
    if (readers := _readers(header, row, layout)) is not None:
        found |= {name: list(readers) for name in layout.readers}
    return found


def _readers(header: list[str], row: Row, layout: Layout) -> tuple[str, ...] | None:
    if not layout.readers:
        return None
    if any(row[len(header) :]):  # its cells have slipped out of their columns
        return ()
    readers = None
    for number, name in enumerate(header):
        if name in layout.readers:
            readers = access.both(readers, access.groups(row[number] if number < len(row) else ""))
    return tuple(readers or ())
