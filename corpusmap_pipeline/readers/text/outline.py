"""Divides a text into sections, at its headings and at its speakers' turns."""

from collections.abc import Collection, Iterable

from corpusmap_pipeline.readers.record import Section, SectionKind
from corpusmap_pipeline.readers.text import headings, markup, turns
from corpusmap_pipeline.readers.text.headings import Heading, Syntax


def sections(
    text: str, syntax: Syntax | None, ignored: Iterable[markup.Span], speakers: Collection[str] = ()
) -> list[Section]:
    """Nothing in code, a comment or an `ignored` span starts a section."""
    code, comments = markup.code_and_comments(text) if syntax is Syntax.MARKDOWN else ([], [])
    passed_over = markup.Spans([*code, *comments, *ignored])
    found = list(headings.find(text, syntax, passed_over)) if syntax else []
    passed_over = markup.Spans([*passed_over.merged, *((each.start, each.end) for each in found)])
    marks = sorted([*found, *turns.find(text, passed_over, speakers)], key=lambda each: each.start)
    divided: list[Section] = []
    above: list[Heading] = []
    for mark in marks:
        if isinstance(mark, Heading):
            above = [*(each for each in above if each.level < mark.level), mark]
            path = tuple(each.text for each in above)
            divided.append(Section(mark.start, SectionKind.HEADING, path))
        elif mark.speaker:
            divided.append(Section(mark.start, SectionKind.TURN, author=mark.speaker))
        elif divided[-1].kind is SectionKind.TURN:
            divided.append(Section(mark.start, SectionKind.TEXT))
    return divided
