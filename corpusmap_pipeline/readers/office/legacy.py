""".doc, .odt and .rtf, through the `office` extra."""

import asyncio
import os
from collections.abc import Iterator

from corpusmap_pipeline.errors import missing_extra
from corpusmap_pipeline.readers.content import Content, Unreadable, unix_lines
from corpusmap_pipeline.readers.formats import suffix_of
from corpusmap_pipeline.readers.office import ooxml
from corpusmap_pipeline.readers.record import Record


def read(content: Content) -> Iterator[Record]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import xberg
    except ImportError:
        raise missing_extra("office") from None
    suffix = suffix_of(content.name)
    # Given bytes, with OCR and its cache off, xberg neither downloads nor writes anything.
    given = xberg.ExtractInput(
        kind="bytes", bytes=ooxml.opened(content).getvalue(), filename=f"document.{suffix}"
    )
    config = xberg.ExtractionConfig(disable_ocr=True, use_cache=False)
    result = asyncio.run(xberg.extract(given, config))
    text = unix_lines(result.results[0].content).strip()
    if not text:
        raise Unreadable("holds no text")
    yield Record(text=text, title=content.stem, format=suffix)
