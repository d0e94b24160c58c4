"""Completes a record's sections: each gets its end, its line, and what it inherits."""

from itertools import accumulate, pairwise

import msgspec

from corpusmap_pipeline.digests import hash64
from corpusmap_pipeline.readers.record import Record, Section, SectionKind
from corpusmap_pipeline.readers.text.markup import Spans

PATH_SEPARATOR = " > "
_LEAST_PROSE = 60  # characters


class PlacedSection(msgspec.Struct, gc=False):
    """An item of the column `contents.sections`."""

    char_start: int
    char_end: int
    line: int  # within the text, counted from 0
    kind: SectionKind
    heading: str
    author: str
    date: str
    digest: int  # shared by sections with the same words; 0 if repeating them shows nothing


def placed(record: Record) -> list[PlacedSection]:
    """Sections that cover the whole text, or none if the text is not divided."""
    text, sections = record.text, record.sections
    if not sections:
        return []
    if sections[0].start > 0:
        sections = [Section(0, SectionKind.TEXT), *sections]
    found: list[PlacedSection] = []
    heading, line, ignored = "", 0, Spans(record.ignored)
    for each, following in pairwise([*sections, Section(len(text), SectionKind.TEXT)]):
        start, end = each.start, following.start
        heading = heading if each.heading is None else PATH_SEPARATOR.join(each.heading)
        author, date = each.author or record.author, each.date or record.date
        if start < end:
            digest = _digest(text, start, end, each.kind, ignored)
            found.append(PlacedSection(start, end, line, each.kind, heading, author, date, digest))
        line += text.count("\n", start, end)
    return found


def _digest(text: str, start: int, end: int, kind: SectionKind, ignored: Spans) -> int:
    """A digest by which repeated boilerplate is found.

    It is 0 for a turn, a comment, a short answer or a list of names, which are evidence however
    often they recur.
    """
    if kind in (SectionKind.TURN, SectionKind.COMMENT):
        return 0
    body = start if kind is SectionKind.TEXT else text.find("\n", start, end) + 1 or end
    words = " ".join(text[a:b] for a, b in ignored.gaps(body, end)).split()
    words = words or text[body:end].split()  # a template's hint that nobody has answered
    prose = accumulate(len(word) for word in words if word[0].isalpha() and not word[0].isupper())
    return hash64(" ".join(words)) >> 1 if any(each >= _LEAST_PROSE for each in prose) else 0
