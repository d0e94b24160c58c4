"""What stands beside the cells of an XLSX or ODS sheet: comments, text boxes and page headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape

from corpusmap_pipeline.readers.office import drawings, odt
from corpusmap_pipeline.readers.office.package import Element, Package, attribute

_BOOK = "xl/workbook.xml"
_PAGE_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)\b[^<>]*>([^<]*)")
# A font, a colour, a size or a style. Any other code starts a new part or stands for a value.
_LOOK = re.compile(r'&(?:"[^"]*"|K[\w+-]{6}|\d+|[BIUESXYOH])')
_OWN_TEXT = re.compile(rb":(?:annotation|text-box|custom-shape)[ >]")
_CODE = re.compile("&[A-Z]")


@dataclass
class Margins:
    notes: list[tuple[str, str, str, str]] = field(default_factory=list)  # cell, text, author, date
    printed: list[str] = field(default_factory=list)  # page headers and footers

    def texts(self) -> list[str]:
        return [*self.printed, *(text for _, text, _, _ in self.notes)]


def by_sheet(package: Package, names: list[str]) -> dict[str, Margins]:
    return dict(_of_xlsx(package) if _BOOK in package else _of_ods(package, names))


def _of_xlsx(package: Package) -> Iterator[tuple[str, Margins]]:
    links = package.relationships(_BOOK)
    people = {
        each.get("id"): each.get("displayName", "")
        for root in package.related(_BOOK, "person")
        for each in root
    }
    for sheet in package.xml(_BOOK).iter("{*}sheet"):
        if link := links.get(attribute(sheet, "id")):
            notes = [*_comments(package, link.part, people)]
            for drawing in package.related(link.part, "drawing"):
                boxes = ("\n".join(drawings.paragraphs(each)) for each in drawing.iter("{*}sp"))
                notes += [("", text, "", "") for text in boxes if text]
            yield sheet.get("name"), Margins(notes, [*_printed(package.data(link.part))])


def _comments(
    package: Package, sheet: str, people: dict[str, str]
) -> Iterator[tuple[str, str, str, str]]:
    """Excel keeps each thread of comments once more as a note, for its older versions."""
    threaded = set()
    for each in (each for root in package.related(sheet, "threadedComment") for each in root):
        threaded.add(cell := each.get("ref", ""))
        author = people.get(each.get("personId"), "")
        yield cell, each.findtext("{*}text") or "", author, each.get("dT", "")
    for root in package.related(sheet, "comments"):
        authors = {str(at): each.text or "" for at, each in enumerate(root.iter("{*}author"))}
        for each in root.iter("{*}comment"):
            if (cell := each.get("ref", "")) not in threaded:
                author = authors.get(each.get("authorId"), "")
                text = "".join(run.text or "" for run in each.iter("{*}t"))
                yield cell, text.removeprefix(f"{author}:"), author, ""


def _printed(sheet: bytes) -> Iterator[str]:
    for found in _PAGE_MARGIN.finditer(sheet, max(sheet.rfind(b"sheetData"), 0)):
        yield _CODE.sub("\n", _LOOK.sub("", unescape(found[1].decode(errors="replace"))))


def _of_ods(package: Package, names: list[str]) -> Iterator[tuple[str, Margins]]:
    """A page style's header counts for every sheet."""
    printed = [text for texts in odt.margins(package.xml("styles.xml")).values() for text in texts]
    if not _OWN_TEXT.search(package.data("content.xml")):  # parsing would cost more than the cells
        yield from ((name, Margins(printed=printed)) for name in names)
        return
    for sheet in package.xml("content.xml").iterfind("{*}body/{*}spreadsheet/{*}table"):
        notes = [("", *odt.comment(each)) for each in odt.annotations(sheet)]
        yield attribute(sheet, "name"), Margins([*notes, *_shapes(sheet)], printed)


def _shapes(sheet: Element) -> Iterator[tuple[str, str, str, str]]:
    for each in sheet.iter("{*}text-box", "{*}custom-shape"):
        if text := odt.plain(each):
            yield "", text, "", ""
