"""Excel and OpenDocument workbooks, a table to a sheet."""

from collections.abc import Iterator
from functools import partial

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.formats import suffix_of
from corpusmap_pipeline.readers.office import ooxml
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.tables import read_table


def read(content: Content) -> Iterator[Record | Skip]:
    try:
        book = CalamineWorkbook.from_filelike(ooxml.opened(content))
    except PasswordError:
        raise Unreadable("password-protected") from None
    names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    sheets = [sheet for sheet in loaded if sheet.height]
    if not sheets:
        raise Unreadable("holds no text")
    for sheet in sheets:
        rows = partial(iter, sheet.to_python())
        name = sheet.name if len(sheets) > 1 else ""
        yield from read_table(content, rows, suffix_of(content.name), name)
