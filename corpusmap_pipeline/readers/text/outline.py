"""Divides a text into sections, at its headings, speakers' turns and comments."""

from corpusmap_pipeline.readers.record import Section, SectionKind
from corpusmap_pipeline.readers.text.comments import Comment
from corpusmap_pipeline.readers.text.dating import Dating
from corpusmap_pipeline.readers.text.headings import Heading
from corpusmap_pipeline.readers.text.turns import Turn


def sections(
    headings: list[Heading], turns: list[Turn], comments: list[Comment], dating: Dating, title: str
) -> list[Section]:
    """The sections in order. A date in a heading, except the title, dates all below it."""
    divided: list[Section] = []
    above: list[tuple[Heading, str]] = []
    # A chat log's dated line reads as a comment too, and stays a turn.
    logged = [turn for turn in turns if turn.day]
    marks: list[Heading | Turn | Comment] = [*turns, *comments, *logged, *headings]
    for _, mark in sorted({each.start: each for each in marks}.items()):
        if isinstance(mark, Heading):
            above = [each for each in above if each[0].level < mark.level]
        date = above[-1][1] if above else ""
        if isinstance(mark, Heading):
            if mark.text != title:
                date = dating.of_heading(mark.text) or date
            above.append((mark, date))
            path = tuple(heading.text for heading, _ in above)
            divided.append(Section(mark.start, SectionKind.HEADING, path, date=date))
        elif isinstance(mark, Comment):
            kind = SectionKind.COMMENT
            divided.append(Section(mark.start, kind, None, mark.author, mark.date or date))
        elif mark.speaker:
            date = dating.of_heading(mark.day) or date
            divided.append(Section(mark.start, SectionKind.TURN, None, mark.speaker, date))
        elif divided[-1].kind is SectionKind.TURN:
            divided.append(Section(mark.start, SectionKind.TEXT, date=date))
    return divided
