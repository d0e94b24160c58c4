"""Text, Markdown, reStructuredText, logs and source code: one document, read in place."""

import re
from collections.abc import Iterator

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.content import Content, Unreadable, decode, unix_lines
from corpusmap_pipeline.readers.formats import suffix_of
from corpusmap_pipeline.readers.mail import quotes
from corpusmap_pipeline.readers.record import Record, Section, SectionKind, Skip
from corpusmap_pipeline.readers.records.builder import Records
from corpusmap_pipeline.readers.text import outline
from corpusmap_pipeline.readers.text.headers import header_of
from corpusmap_pipeline.readers.text.headings import Syntax

_MARKUP = dict.fromkeys(("md", "markdown", "mdx", "mdown", "qmd", "rmd"), "markdown")
_MARKUP |= {"rst": "rst", "rest": "rst"}
_PROSE = {*_MARKUP, "txt", "text", "adoc", "asciidoc", "org", "wiki", "textile", ""}
_HEADING = re.compile(
    r"^(?:```(?s:.*?)(?:^```|\Z)|<!--(?s:.*?)(?:-->|\Z)"  # a "#" in code is a comment
    r"|(?:#{1,6}|=)[ \t]+(?P<marked>\S.{0,300})$"
    r"|[ ]{0,3}(?P<underlined>[^\s=~#*-].{0,300})\n(?:={3,}|-{3,}|~{3,}|\#{3,}|\*{3,})[ \t]*$)",
    re.MULTILINE,
)
_HEADING_WITHIN = 20_000


def read(content: Content) -> Iterator[Record | Skip]:
    suffix = suffix_of(content.name)
    record = whole_file(content, _MARKUP.get(suffix, "text"))
    header = header_of(record.text) if suffix in _PROSE else None
    end = header.end if header else 0
    if header:
        doubt = access.if_mentioned(header.unparsed, content.source)
        records = Records(content.source, record.format, readers=doubt)
        records.annotate(record, header.fields)
        record.ignored = header.spans
        if {"from", "subject"} <= {name.lower() for name in header.fields}:
            record.ignored += quotes.spans(record.text, record.title, end)
        yield from records.skips()
    if not record.title and suffix in _PROSE:
        record.title = first_heading(record.text, end)
    record.title = record.title or content.stem
    syntax = {"markdown": Syntax.MARKDOWN, "rst": Syntax.RST}.get(record.format, Syntax.PLAIN)
    if suffix in _PROSE:
        record.sections = outline.sections(record.text, syntax, record.ignored)
    record.sections = record.sections or [Section(0, SectionKind.TEXT)]
    yield record


def whole_file(content: Content, format: str) -> Record:
    data = content.data()
    text = decode(data, content.source.encoding)
    if not text or text.isspace():
        raise Unreadable("empty file")
    same_bytes = text.encode("utf-8", "replace") == data.removeprefix(b"\xef\xbb\xbf")
    same_lines = "\r" not in text or text.count("\r") == text.count("\r\n")
    in_place = content.file is not None and same_bytes and same_lines
    return Record(text=unix_lines(text), format=format, in_place=in_place)


def first_heading(text: str, start: int = 0) -> str:
    for match in _HEADING.finditer(text, start, start + _HEADING_WITHIN):
        if heading := match["marked"] or match["underlined"]:
            return " ".join(re.sub(r"\s#+\s*$", "", heading).split())
    return ""
