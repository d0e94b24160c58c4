"""Text, Markdown, reStructuredText, logs and source code: one document, read in place."""

from collections.abc import Iterator

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.content import Content, Unreadable, decode, unix_lines
from corpusmap_pipeline.readers.formats import suffix_of
from corpusmap_pipeline.readers.mail import quotes
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import Records
from corpusmap_pipeline.readers.text import markup, xml_exports
from corpusmap_pipeline.readers.text.headers import header_of
from corpusmap_pipeline.readers.text.headings import syntax_of

_MARKUP = dict.fromkeys(("md", "markdown", "mdx", "mdown", "qmd", "rmd"), "markdown")
_MARKUP |= {"rst": "rst", "rest": "rst"}
_LONGEST_TITLE = 1_000


def read(content: Content) -> Iterator[Record | Skip]:
    record = whole_file(content, _MARKUP.get(suffix_of(content.name), "text"))
    if suffix_of(content.name) == "xml" and xml_exports.holds_restricted_content(record.text):
        record.readers = []
    elif syntax_of(record.format, content.name) and (header := header_of(record.text)):
        unparsed_readers = access.nobody_if_mentioned(header.unparsed, content.source)
        records = Records(content.source, record.format, readers=unparsed_readers)
        records.annotate(record, header.fields)
        record.title = markup.strip(record.title[:_LONGEST_TITLE])
        record.ignored = header.spans
        if {"from", "subject"} <= {name.lower() for name in header.fields}:
            record.ignored += quotes.spans(record.text, record.title, header.end)
        yield from records.skips()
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
