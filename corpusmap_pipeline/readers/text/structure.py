"""Gives a document what its text shows: fields, a title, a date, sections and ignored spans."""

from msgspec.structs import replace

from corpusmap_pipeline.readers.record import Record, SectionKind
from corpusmap_pipeline.readers.text import (
    boilerplate,
    comments,
    headings,
    markup,
    opening,
    outline,
    turns,
)
from corpusmap_pipeline.readers.text.dating import Dating
from corpusmap_pipeline.readers.text.headings import Syntax

_LOG_SAMPLE = 20_000  # characters


def describe_file(record: Record, syntax: Syntax, dating: Dating, path: str) -> None:
    """Describes a document that is a whole file. What its reader has found stays."""
    text = record.text
    skipped = _mark_boilerplate(record, syntax)
    start = opening.of(text, markup.Spans(skipped))
    for label, value, _ in start.fields:
        record.metadata.setdefault(label, value)
        if not record.author and opening.WORDS["author"] & {label.lower().removesuffix("(s)")}:
            record.author = value
    skipped += (field.span for field in start.fields)
    passed_over = markup.Spans(skipped)
    found = list(headings.find(text, syntax, passed_over))
    record.title = record.title or opening.title(text, found, passed_over)
    record.date = record.date or dating.of_document(start, record.metadata, record.title, path)
    _divide(record, found, skipped, dating)
    _date_by_first_turn(record)


def describe_log(record: Record, dating: Dating) -> None:
    """Divides a log into turns, if it is a chat's."""
    if turns.find(record.text[:_LOG_SAMPLE], markup.Spans(())):
        _divide(record, [], record.ignored, dating)
        _date_by_first_turn(record)


def describe_record(record: Record, dating: Dating) -> None:
    """Divides the text of one of a file's many records into sections."""
    if "\n" in record.text:
        skipped = _mark_boilerplate(record, Syntax.MARKDOWN)
        found = list(headings.find(record.text, Syntax.MARKDOWN, markup.Spans(skipped)))
        _divide(record, found, skipped, dating)


def _date_by_first_turn(record: Record) -> None:
    """Dates a chat's log by its first line, if nothing else has dated it."""
    if not record.date and record.sections and record.sections[0].kind is SectionKind.TURN:
        record.date = record.sections[0].date


def _mark_boilerplate(record: Record, syntax: Syntax) -> list[markup.Span]:
    """Adds to `record.ignored`, and returns the spans in which no section starts."""
    code, ignored = boilerplate.find(record.text, syntax)
    if ignored:
        record.ignored = markup.Spans([*record.ignored, *ignored]).merged
    return [*code, *record.ignored]


def _divide(
    record: Record, found: list[headings.Heading], skipped: list[markup.Span], dating: Dating
) -> None:
    """Divides the text into sections. If its reader gave it comments, only what precedes them."""
    own = record.sections
    if own and own[0].kind is not SectionKind.COMMENT:
        return
    end = own[0].start if own else len(record.text)
    passed_over = markup.Spans([*skipped, *((each.start, each.end) for each in found)])
    spoken = turns.find(record.text[:end], passed_over)
    found = [each for each in found if each.start < end]
    signed = comments.find(record.text[:end], passed_over, found, dating)
    divided = outline.sections(found, spoken, signed, dating, record.title if record.date else "")
    if own and found and own[0].heading is None:
        own = [replace(own[0], heading=()), *own[1:]]
    record.sections = divided + own
