"""Completes a record's sections: each gets its end, its line, and what it inherits."""

from itertools import pairwise

import msgspec

from corpusmap_pipeline.readers.record import Record, Section, SectionKind

PATH_SEPARATOR = " > "


class PlacedSection(msgspec.Struct, gc=False):
    """An item of the column `contents.sections`."""

    char_start: int
    char_end: int
    line: int  # within the text, counted from 0
    kind: SectionKind
    heading: str
    author: str
    date: str


def placed(record: Record) -> list[PlacedSection]:
    """Sections that cover the whole text, or none if the text is not divided."""
    text, sections = record.text, record.sections
    if not sections:
        return []
    if sections[0].start > 0:
        sections = [Section(0, SectionKind.TEXT), *sections]
    found: list[PlacedSection] = []
    heading, line = "", 0
    for each, following in pairwise([*sections, Section(len(text), SectionKind.TEXT)]):
        start, end = each.start, following.start
        heading = heading if each.heading is None else PATH_SEPARATOR.join(each.heading)
        author, date = each.author or record.author, each.date or record.date
        if start < end:
            found.append(PlacedSection(start, end, line, each.kind, heading, author, date))
        line += text.count("\n", start, end)
    return found
