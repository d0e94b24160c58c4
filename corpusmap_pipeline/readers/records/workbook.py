"""Excel and OpenDocument workbooks. Cells read as the sheet shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.formats import suffix_of
from corpusmap_pipeline.readers.office import ooxml
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.number_format import shown
from corpusmap_pipeline.readers.records.tables import read_tables

Cells = list[list[Any]]
# Any format but General (0), the built-in dates and times (14 to 22) and Text (49).
_NUMBER_FORMAT = re.compile(rb'numFmtId="(?!(?:0|1[4-9]|2[0-2]|49)")')
_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja) ?\d*")


def read(content: Content) -> Iterator[Record | Skip]:
    data = ooxml.opened(content).getvalue()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Unreadable("password-protected") from None
    parts = _parts(data)
    sheets: dict[str, Cells] = {}
    has_hidden = False
    for each in book.sheets_metadata:
        if each.visible != SheetVisibleEnum.Visible:
            has_hidden = True
            yield Skip(
                "hidden sheets", key=f"sheet {book.sheet_names.index(each.name) + 1}", by_rule=True
            )
        elif each.typ == SheetTypeEnum.WorkSheet:
            sheets[each.name] = []
    styled = _styled_book(data) if "xl/workbook.xml" in parts else None
    for name in sheets:
        # calamine reads no merged cells from OpenDocument, whose packages hold "content.xml".
        sheets[name] = _cells(book, name, styled, merges="content.xml" not in parts)
    filled = {name: cells for name, cells in sheets.items() if cells}
    if not filled and not has_hidden:
        raise Unreadable("holds no text")
    for name, cells in filled.items():
        own = name if len(filled) > 1 else ""
        for item in read_tables(content, partial(iter, cells), suffix_of(content.name), own):
            if isinstance(item, Record) and not _DEFAULT_NAME.fullmatch(name):
                item.metadata = {"sheet": name} | item.metadata
            yield item


def _parts(data: bytes) -> list[str]:
    return zipfile.ZipFile(io.BytesIO(data)).namelist() if data.startswith(b"PK") else []


def _styled_book(data: bytes) -> Any:
    """The workbook in openpyxl, if it formats a number. The faster calamine has no formats."""
    package = zipfile.ZipFile(io.BytesIO(data))
    if "xl/styles.xml" not in package.namelist():
        return None
    if not _NUMBER_FORMAT.search(package.read("xl/styles.xml")):
        return None
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of features that it would drop on saving
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)


def _cells(book: CalamineWorkbook, name: str, styled: Any, *, merges: bool) -> Cells:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    if sheet.start is None or sheet.end is None:
        return []
    cells: Cells = sheet.to_python()
    (top, left), (bottom, right) = sheet.start, sheet.end
    if styled and any(type(each) in (int, float) for row in cells for each in row):
        with warnings.catch_warnings(action="ignore"):
            styles = styled[name].iter_rows(top + 1, bottom + 1, left + 1, right + 1)
            for row, row_styles in zip(cells, styles, strict=False):
                for at, (value, style) in enumerate(zip(row, row_styles, strict=False)):
                    if type(value) in (int, float) and style.number_format not in (None, "General"):
                        row[at] = shown(value, style.number_format)
    for (first, column), (last, _) in sheet.merged_cell_ranges if merges else ():
        if top <= first <= bottom and left <= column <= right:
            for row in cells[first - top + 1 : last - top + 1]:
                row[column - left] = cells[first - top][column - left]
    return cells
