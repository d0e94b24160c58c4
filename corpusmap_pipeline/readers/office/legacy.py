""".doc, .odt and .rtf, through the `office` extra."""

import asyncio
import io
import os
import re
from collections.abc import Iterator

from corpusmap_pipeline.errors import missing_extra
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.formats import suffix_of
from corpusmap_pipeline.readers.office import marks, ooxml
from corpusmap_pipeline.readers.office.html import first_heading, to_text
from corpusmap_pipeline.readers.office.package import Package, attribute
from corpusmap_pipeline.readers.office.properties import Properties, describe
from corpusmap_pipeline.readers.record import Record

# xberg glues a superscript to the number before it, reads a tracked deletion as standing text,
# and drops the numbers of list items. An escaped backslash starts no control word.
_RTF_REWRITES = (
    (rb"(?<!\\)\\super(?![a-z])(?:\\[a-z]+-?\d*+|\s){0,60}+(?=\d)", rb"\g<0>^"),
    (rb"(?<!\\)\\deleted(?![a-z])", rb"\\strike"),
    (rb"\{\\listtext(?![a-z])([^{}]{0,400}[.)\d])\\tab ?\}", rb"{\1 }"),
)


def read(content: Content) -> Iterator[Record]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import xberg
    except ImportError:
        raise missing_extra("office") from None
    data, suffix = ooxml.opened(content).getvalue(), suffix_of(content.name)
    if data.startswith(b"{\\rtf"):
        suffix = "rtf"
        for pattern, replacement in _RTF_REWRITES:
            data = re.sub(pattern, replacement, data)
    elif data.startswith(b"PK") and suffix == "odt":
        data = _with_superscripts_marked(Package(io.BytesIO(data)))
    # Given bytes, with OCR and its cache off, xberg neither downloads nor writes anything.
    given = xberg.ExtractInput(kind="bytes", bytes=data, filename=f"document.{suffix}")
    config = xberg.ExtractionConfig(disable_ocr=True, use_cache=False, output_format="html")
    result = asyncio.run(xberg.extract(given, config)).results[0]
    if not (text := to_text(result.content)):
        raise Unreadable("holds no text")
    record = Record(text=text, title=first_heading(text) or content.stem, format=suffix)
    about = result.metadata
    describe(record, Properties(about.title or "", about.created_by or "", about.modified_at or ""))
    yield record


def _with_superscripts_marked(package: Package) -> bytes:
    root = package.xml("content.xml")
    raised = {
        attribute(each.getparent(), "name")
        for part in (root, package.xml("styles.xml"))
        for each in part.iter("{*}text-properties")
        if re.match("super|[1-9]", attribute(each, "text-position"))
    }
    for span in root.iter("{*}span"):
        if span.text and attribute(span, "style-name") in raised:
            span.text = marks.raised(span.text)
    return package.rewritten({"content.xml": root}).getvalue()
