"""A web page saved with its images in one MIME file, as by Confluence's "Export to Word"."""

from collections.abc import Iterator
from email import message_from_bytes

from msgspec.structs import replace

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.mail import headers, mime
from corpusmap_pipeline.readers.office import html
from corpusmap_pipeline.readers.recognition import normalised
from corpusmap_pipeline.readers.record import Record, Skip


def read(content: Content) -> Iterator[Record | Skip]:
    """The page and its frames. The other parts are images, styles and scripts."""
    message = message_from_bytes(normalised(content.data()))
    pages = [part for part in message.walk() if part.get_content_type() == "text/html"]
    if not pages:
        raise Unreadable("holds no web page")
    saved = headers.date_of(message.get("Date", ""))
    for number, part in enumerate(pages):
        page = content.holding(f"{content.stem}.html", mime.text_of(part).encode("utf-8-sig"))
        page = replace(page, source=replace(content.source, encoding="utf-8"))
        try:
            for item in html.read(page):
                if number:
                    item.key = f"frame {number}{item.key}"
                if isinstance(item, Record):
                    item.date = item.date or saved
                yield item
        except Unreadable:
            if not number:  # an empty frame is no fault
                raise
