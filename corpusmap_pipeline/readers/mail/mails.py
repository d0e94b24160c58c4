"""A mail as records, whichever format it was stored in."""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from corpusmap_pipeline.readers.content import Content, unix_lines
from corpusmap_pipeline.readers.formats import read_inner
from corpusmap_pipeline.readers.mail import quotes
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import digest

ADDRESS_HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To")
# The rest record the mail's route and signatures, and name only machines.
HEADERS = (*ADDRESS_HEADERS, "Subject", "Date", "Message-ID", "In-Reply-To", "References")
_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")


def records(
    content: Content,
    headers: Mapping[str, str],
    date: str,
    body: str,
    attachments: Iterable[tuple[str, bytes | None]],
) -> Iterator[Record | Skip]:
    """The message, then its attachments. `headers` are decoded, with one address to a line."""
    text = unix_lines(body).strip("\n")
    subject, author = headers.get("Subject", ""), headers.get("From", "").replace("\n", ", ")
    key = _first_id(headers.get("Message-ID", "")) or digest(author, date, subject, text)
    root = _first_id(headers.get("References", "")) or _first_id(headers.get("In-Reply-To", ""))
    metadata = {name: headers[name] for name in (*ADDRESS_HEADERS, "Date") if headers.get(name)}
    yield Record(
        text=text,
        title=subject,
        kind="message",
        format="mail",
        key=key,
        date=date,
        author=author,
        thread=root or key,
        metadata=metadata,
        ignored=quotes.spans(text, subject),
    )
    for name, data in attachments:
        name = re.split(r"[/\\]", name)[-1]
        if data is None:
            yield Skip("an attached Outlook item or link is not read", key=f"{key}/{name}")
            continue
        for item in read_inner(content.holding(name, data), f"{key}/{name}"):
            if isinstance(item, Record) and item.kind == "document":
                item.date = item.date or date
            yield item


def alone_in_its_file(items: Iterator[Record | Skip]) -> Iterator[Record | Skip]:
    """A file's only message is known by the file's path, and so needs no key."""
    yield replace(next(items), key="")
    yield from items


def _first_id(header: str) -> str:
    if match := _MESSAGE_ID.search(header):
        return match[1]
    return header if "@" in header and " " not in header else ""
