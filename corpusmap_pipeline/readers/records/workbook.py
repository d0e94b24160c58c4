"""Excel and OpenDocument workbooks. Cells read as the sheet shows them."""

import io
import re
import warnings
from collections.abc import Iterator
from functools import partial, reduce
from typing import Any, NamedTuple

from msgspec.structs import replace
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from corpusmap_pipeline.readers import access, restrictions
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.formats import suffix_of
from corpusmap_pipeline.readers.office import marks, ooxml
from corpusmap_pipeline.readers.office.layout import Layout
from corpusmap_pipeline.readers.office.package import Package
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records import sheet_margins
from corpusmap_pipeline.readers.records.number_format import shown
from corpusmap_pipeline.readers.records.tables import read_tables, restriction_in_rows
from corpusmap_pipeline.readers.records.values import scalar

Cells = list[list[Any]]
# Any format but General (0), the built-in dates and times (14 to 22) and Text (49).
_NUMBER_FORMAT = re.compile(rb'numFmtId="(?!(?:0|1[4-9]|2[0-2]|49)")')
_STRIKE = re.compile(rb'<(?:\w+:)?strike(?: val="(?:1|true)")? ?/>')
_STRUCK_STYLE = b'text-line-through-style="solid"'
_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja) ?\d*")


class _Styled(NamedTuple):
    book: Any  # openpyxl's
    has_strikes: bool


def read(content: Content) -> Iterator[Record | Skip]:
    data = ooxml.opened(content).getvalue()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Unreadable("password-protected") from None
    package = Package(io.BytesIO(data)) if data.startswith(b"PK") else None
    # calamine reads no merged cells from OpenDocument.
    is_open_document = package is not None and "content.xml" in package
    margins = sheet_margins.by_sheet(data, package, book.sheet_names)
    styled = _styled_book(data, package) if package and "xl/workbook.xml" in package else None
    sheets: dict[str, Cells] = {}
    stated: dict[str, Readers] = {}
    hidden = []
    for number, each in enumerate(book.sheets_metadata, 1):
        is_visible, cells = each.visible == SheetVisibleEnum.Visible, []
        if each.typ == SheetTypeEnum.WorkSheet:
            cells = _cells(
                book, each.name, styled if is_visible else None, merges=not is_open_document
            )
        beside = margins.setdefault(each.name, sheet_margins.Margins())
        stated[each.name] = access.intersection(
            restriction_in_rows(cells, content.source),
            restrictions.anywhere(beside.texts(), content.source),
        )
        if not is_visible:
            hidden.append(Skip("hidden sheets", key=f"sheet {number}", by_rule=True))
        elif cells or beside.notes:
            sheets[each.name] = cells
    if not sheets and not hidden:
        raise Unreadable("holds no text")
    # What a cover or a hidden sheet states holds for each sheet that states nothing itself.
    covers = [*[*sheets][:1], *(name for name in stated if name not in sheets)]
    inherited = reduce(access.intersection, (stated[name] for name in covers), None)
    yield from (replace(each, readers=inherited) for each in hidden)
    several = sum(map(bool, sheets.values())) > 1
    for name, cells in sheets.items():
        readers = inherited if stated[name] is None else stated[name]
        yield from _sheet(content, name, cells, margins[name], readers, is_named=several)
    if package and is_open_document and _STRUCK_STYLE in package.data("content.xml"):
        reason = "struck-out cells are read as ordinary text; save the file as XLSX"
        yield Skip(reason, key="styles", readers=inherited)


def _sheet(
    content: Content,
    name: str,
    cells: Cells,
    margins: sheet_margins.Margins,
    readers: Readers,
    *,
    is_named: bool,
) -> Iterator[Record | Skip]:
    """The sheet's tables, then its comments, which are for those who may read all its rows."""
    format, narrowest = suffix_of(content.name), readers
    field = {} if _DEFAULT_NAME.fullmatch(name) else {"sheet": name}
    for item in read_tables(content, partial(iter, cells), format, name * is_named):
        item.readers = access.intersection(item.readers, readers)
        if isinstance(item, Record):
            item.metadata = field | item.metadata
            narrowest = access.intersection(narrowest, item.readers)
        yield item
    layout = Layout()
    for cell, text, author, date in margins.notes:
        layout.add_comment(f"({cell}) {text.strip()}" if cell else text, author, date)
    if layout:
        record = layout.record(f"{content.stem}: comments on {name}", format, content.source)
        yield replace(record, key=f"{name}/comments", metadata=field, readers=narrowest)


def _styled_book(data: bytes, package: Package) -> _Styled | None:
    """The workbook in openpyxl, if a format changes what a cell says. calamine has no formats."""
    styles = package.data("xl/styles.xml")
    has_struck_words = bool(_STRIKE.search(package.data("xl/sharedStrings.xml")))
    if not (has_struck_words or _STRIKE.search(styles) or _NUMBER_FORMAT.search(styles)):
        return None
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of features that it would drop on saving
        book = openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, rich_text=has_struck_words
        )
    return _Styled(book, has_struck_words or bool(_STRIKE.search(styles)))


def _cells(book: CalamineWorkbook, name: str, styled: _Styled | None, *, merges: bool) -> Cells:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    if sheet.start is None or sheet.end is None:
        return []
    cells: Cells = sheet.to_python()
    (top, left), (bottom, right) = sheet.start, sheet.end
    has_numbers = (type(each) in (int, float) for row in cells for each in row)
    if styled and (styled.has_strikes or any(has_numbers)):
        with warnings.catch_warnings(action="ignore"):
            styles = styled.book[name].iter_rows(top + 1, bottom + 1, left + 1, right + 1)
            for row, row_styles in zip(cells, styles, strict=False):
                for at, (value, style) in enumerate(zip(row, row_styles, strict=False)):
                    if type(value) in (int, float) and style.number_format not in (None, "General"):
                        row[at] = shown(value, style.number_format)
                    if styled.has_strikes and style.value is not None:
                        row[at] = _with_strikes(row[at], style)
    for (first, column), (last, _) in sheet.merged_cell_ranges if merges else ():
        if top <= first <= bottom and left <= column <= right:
            for row in cells[first - top + 1 : last - top + 1]:
                row[column - left] = cells[first - top][column - left]
    return cells


def _with_strikes(value: object, cell: Any) -> object:
    """Marks a cell's struck-out text. A run's own font overrides the cell's."""
    if isinstance(cell.value, list):
        runs = [(str(run), bool(getattr(run, "font", cell.font).strike)) for run in cell.value]
    else:
        runs = [(scalar(value), bool(cell.font.strike))]
    if not any(is_struck for _, is_struck in runs):
        return value
    return marks.resolve("".join(marks.struck(text) if struck else text for text, struck in runs))
