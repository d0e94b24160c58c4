"""PowerPoint presentations, with their tables, charts, SmartArt, notes and comments."""

from collections.abc import Iterator

from corpusmap_pipeline.readers.content import Content, Damaged, Unreadable
from corpusmap_pipeline.readers.office import drawings, ooxml
from corpusmap_pipeline.readers.office.layout import Layout
from corpusmap_pipeline.readers.office.package import (
    Element,
    Package,
    Relationship,
    attribute,
    local_name,
)
from corpusmap_pipeline.readers.office.properties import describe
from corpusmap_pipeline.readers.record import Record, Skip

_MAIN = "ppt/presentation.xml"


def read(content: Content) -> Iterator[Record | Skip]:
    package = Package(ooxml.opened(content))
    layout, title, unread = Layout(), "", 0
    hidden: list[str] = []
    parts = package.relationships(_MAIN)
    if not parts:
        raise Damaged("damaged, or not a presentation")
    authors = {
        each.get("id"): each.get("name", "")
        for root in package.related(_MAIN, "commentAuthors", "authors")
        for each in root
    }
    for number, entry in enumerate(package.xml(_MAIN).iterfind("{*}sldIdLst/{*}sldId"), 1):
        part = next(parts[value].part for key, value in entry.items() if key.endswith("}id"))
        slide = package.xml(part)
        heading = " ".join(" ".join(_placeholder(slide, "title", "ctrTitle")).split())
        title = heading if number == 1 else title
        lines = list(_lines(slide, package, package.relationships(part)))
        for page in package.related(part, "notesSlide"):
            if notes := "\n".join(_placeholder(page, "body")):
                lines.append(f"Notes: {notes}")
            layout.margins.append(_all_text(page))
        layout.margins += _placeholder(slide, "ftr", "hdr")
        shapes = filter(_is_hidden, slide.iter("{*}sp", "{*}grpSp", "{*}graphicFrame"))
        hidden += filter(None, ("\n".join(drawings.paragraphs(each)) for each in shapes))
        comments = [each for root in package.related(part, "comments") for each in _comments(root)]
        if lines or comments:
            label = ["(hidden slide)"] if slide.get("show") in ("0", "false") else []
            layout.add_page(f"slide {number}", "\n".join(label + lines), heading)
        for text, author, date in comments:
            layout.add_comment(text, authors.get(author, ""), date)
        unread += next(slide.iter("{*}oleObj", "{*}oMath"), None) is not None
    for master in (each.part for each in parts.values() if each.kind.endswith("Master")):
        pages = (package.xml(master), *package.related(master, "slideLayout"))
        layout.margins += map(_all_text, pages)
    if not layout:
        raise Unreadable("holds no text")
    skips = layout.hide(hidden)
    record = layout.record(content.stem, "pptx", content.source)
    describe(record, package.properties())
    record.title = title or record.title
    yield record
    yield from skips
    if unread:
        yield Skip(f"equations or embedded files on {unread} of its slides", "embedded objects")


def _placeholder_type(shape: Element) -> str:
    return attribute(shape.find("{*}nvSpPr/{*}nvPr/{*}ph"), "type")


def _placeholder(page: Element, *kinds: str) -> Iterator[str]:
    for shape in page.iter("{*}sp"):
        if _placeholder_type(shape) in kinds and not _is_hidden(shape):
            yield from drawings.paragraphs(shape)


def _all_text(page: Element) -> str:
    return "\n".join(line for shape in page.iter("{*}sp") for line in drawings.paragraphs(shape))


def _is_hidden(shape: Element) -> bool:
    return attribute(shape.find("*/{*}cNvPr"), "hidden") in ("1", "true")


def _lines(parent: Element, package: Package, links: dict[str, Relationship]) -> Iterator[str]:
    for child in parent:
        if _is_hidden(child):
            continue
        match local_name(child):
            case "sp" if _placeholder_type(child) != "sldNum":
                yield from drawings.paragraphs(child)
            case "tbl":
                yield from _rows(child)
            case "AlternateContent":  # one thing, in the forms that different versions read
                yield from _lines(child[0], package, links)
            case "graphicData":
                yield from drawings.graphic(child, package, links)
                yield from _lines(child, package, links)
            case "cSld" | "spTree" | "grpSp" | "graphicFrame" | "graphic":
                yield from _lines(child, package, links)


def _rows(table: Element) -> Iterator[str]:
    """A table's rows as lines. A cell that is merged downwards is repeated in each row."""
    above: dict[int, str] = {}
    for row in table.iterfind("{*}tr"):
        cells = []
        for column, cell in enumerate(row.iterfind("{*}tc")):
            if cell.get("hMerge") in ("1", "true"):
                above[column] = ""
            elif cell.get("vMerge") not in ("1", "true"):
                above[column] = " ".join(" ".join(drawings.paragraphs(cell)).split())
            cells.append(above.get(column, ""))
        if line := " | ".join(cells).rstrip("| "):
            yield line


def _comments(root: Element) -> Iterator[tuple[str, str, str]]:
    """The text, author's id and date of each comment and reply, in the old form or the new."""
    for each in root.iter("{*}cm", "{*}reply"):
        lines = (line for body in each.iterfind("{*}txBody") for line in drawings.paragraphs(body))
        text = each.findtext("{*}text") or "\n".join(lines)
        yield text, each.get("authorId"), each.get("dt") or each.get("created", "")
