"""PowerPoint presentations, with their tables, charts' labels and speaker's notes."""

from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.office import ooxml
from corpusmap_pipeline.readers.record import Record
from corpusmap_pipeline.readers.records.tables import line


def read(content: Content) -> Iterator[Record]:
    slides = []
    title = ""
    for number, slide in enumerate(Presentation(ooxml.opened(content)).slides, 1):
        if number == 1 and slide.shapes.title is not None:
            title = " ".join(slide.shapes.title.text.split())
        lines = list(_lines(slide.shapes))
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes is not None and notes.text.strip():
            lines.append(f"Notes: {notes.text}")
        if text := "\n".join(each for each in lines if each.strip()):
            # A vertical tab is a line break within a paragraph.
            slides.append(f"[slide {number}]\n" + text.replace("\v", "\n"))
    if not slides:
        raise Unreadable("holds no text")
    yield Record(text="\n\n".join(slides), title=title or content.stem, format="pptx")


def _lines(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _lines(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            for row in shape.table.rows:
                yield line(cell.text for cell in row.cells if not cell.is_spanned)
        elif getattr(shape, "has_chart", False):
            # Every kind of chart keeps its title and labels in these elements.
            yield line(shape.chart.element.xpath(".//a:t/text() | .//c:strCache//c:v/text()"))
