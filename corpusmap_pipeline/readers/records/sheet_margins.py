"""What stands beside the cells of a sheet: comments, text boxes, page headers and footers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import unescape

from corpusmap_pipeline.readers.office import drawings, odt
from corpusmap_pipeline.readers.office.package import Element, Package, attribute
from corpusmap_pipeline.readers.records import binary_sheets
from corpusmap_pipeline.readers.records.binary_sheets import Note

_XLSX_BOOK, _XLSB_BOOK = "xl/workbook.xml", "xl/workbook.bin"
_PAGE_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)\b[^<>]*>([^<]*)")
# A font, a colour, a size or a style. Any other code starts a new part or stands for a value.
_STYLE_CODE = re.compile(r'&(?:"[^"]*"|K[\w+-]{6}|\d+|[BIUESXYOH])')
_CODE = re.compile("&[A-Z]")
_ODS_NOTE = re.compile(rb":(?:annotation|text-box|custom-shape)[ >]")


@dataclass
class Margins:
    notes: list[Note] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)  # page headers and footers

    def texts(self) -> list[str]:
        return [*self.printed, *(note.text for note in self.notes)]


def by_sheet(data: bytes, package: Package | None, names: list[str]) -> dict[str, Margins]:
    """`package` is None for XLS, the one format that is no zip file."""
    if package is None:
        sheets = zip(names, binary_sheets.of_xls(data), strict=False)
        return {name: _excel_margins(notes, headers) for name, (notes, headers) in sheets}
    for book in _XLSX_BOOK, _XLSB_BOOK:
        if book in package:
            return dict(_of_excel_package(package, book))
    return dict(_of_ods(package, names))


def _excel_margins(notes: Iterable[Note], headers: Iterable[str]) -> Margins:
    """Excel starts a comment with its author's name, and writes a header's layout as codes."""
    return Margins(
        [note._replace(text=note.text.removeprefix(f"{note.author}:")) for note in notes],
        [_CODE.sub("\n", _STYLE_CODE.sub("", each)) for each in headers],
    )


def _of_excel_package(package: Package, book: str) -> Iterator[tuple[str, Margins]]:
    links = package.relationships(book)
    people = {
        each.get("id"): each.get("displayName", "")
        for root in package.related(book, "person")
        for each in root
    }
    if book == _XLSB_BOOK:
        sheets, headers = binary_sheets.xlsb_sheets(package.data(book)), binary_sheets.xlsb_headers
    else:
        entries = package.xml(book).iter("{*}sheet")
        sheets, headers = ((attribute(e, "id"), e.get("name")) for e in entries), _xlsx_headers
    for link_id, name in sheets:
        if link := links.get(link_id):
            notes = [*_comments(package, link.part, people), *_text_boxes(package, link.part)]
            yield name, _excel_margins(notes, headers(package.data(link.part)))


def _comments(package: Package, sheet: str, people: dict[str, str]) -> Iterator[Note]:
    """Excel keeps each thread of comments once more as a note, for its older versions."""
    threaded = set()
    for each in (each for root in package.related(sheet, "threadedComment") for each in root):
        threaded.add(cell := each.get("ref", ""))
        author = people.get(each.get("personId"), "")
        yield Note(cell, each.findtext("{*}text") or "", author, each.get("dT", ""))
    for kind, part in package.relationships(sheet).values():
        if kind == "comments":
            if part.endswith(".bin"):
                notes = binary_sheets.xlsb_comments(package.data(part))
            else:
                notes = _xlsx_comments(package.xml(part))
            yield from (note for note in notes if note.cell not in threaded)


def _xlsx_comments(root: Element) -> Iterator[Note]:
    authors = {str(at): each.text or "" for at, each in enumerate(root.iter("{*}author"))}
    for each in root.iter("{*}comment"):
        text = "".join(run.text or "" for run in each.iter("{*}t"))
        yield Note(each.get("ref", ""), text, authors.get(each.get("authorId"), ""))


def _text_boxes(package: Package, sheet: str) -> Iterator[Note]:
    for drawing in package.related(sheet, "drawing"):
        boxes = ("\n".join(drawings.paragraphs(each)) for each in drawing.iter("{*}sp"))
        yield from (Note("", text) for text in boxes if text)


def _xlsx_headers(sheet: bytes) -> Iterator[str]:
    for found in _PAGE_MARGIN.finditer(sheet, max(sheet.rfind(b"sheetData"), 0)):
        yield unescape(found[1].decode(errors="replace"))


def _of_ods(package: Package, names: list[str]) -> Iterator[tuple[str, Margins]]:
    """A page style's header counts for every sheet."""
    printed = [text for texts in odt.margins(package.xml("styles.xml")).values() for text in texts]
    if not _ODS_NOTE.search(package.data("content.xml")):  # parsing would cost more than the cells
        yield from ((name, Margins(printed=printed)) for name in names)
        return
    for sheet in package.xml("content.xml").iterfind("{*}body/{*}spreadsheet/{*}table"):
        notes = [Note("", *odt.comment(each)) for each in odt.annotations(sheet)]
        boxes = map(odt.plain, sheet.iter("{*}text-box", "{*}custom-shape"))
        notes += [Note("", text) for text in boxes if text]
        yield attribute(sheet, "name"), Margins(notes, printed)
