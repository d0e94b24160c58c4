"""A mail as records, whichever format it was stored in."""

import re
from collections.abc import Iterable, Iterator
from email.message import Message
from functools import reduce

from msgspec.structs import replace

from corpusmap_pipeline.readers import access, restrictions
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.content import Content, encoding_of, unix_lines
from corpusmap_pipeline.readers.formats import format_of, read_inner
from corpusmap_pipeline.readers.mail import discarded, quotes
from corpusmap_pipeline.readers.mail.headers import ADDRESSES, Headers, decoded, first_id, sender
from corpusmap_pipeline.readers.mail.mime import Attachment
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import content_key
from corpusmap_pipeline.settings import Source

# The rest record the mail's route and signatures, and name only machines.
_WANTED = {
    *map(str.lower, ADDRESSES),
    *("subject", "date", "received", "message-id", "in-reply-to", "references"),
    *("list-id", "list-post"),
    *discarded.HEADERS,
}


def headers_of(message: Message, source: Source, data: bytes = b"") -> Headers:
    """The headers that matter. `data` is the whole mail, which shows their encoding better."""
    restricting = _restricting_headers(source)
    raw: dict[str, list[str]] = {}
    for name, value in message.raw_items():
        if name.lower() in _WANTED or name.lower() in restricting:
            raw.setdefault(name.lower(), []).append(value)
    is_ascii = all(each.isascii() for values in raw.values() for each in values)
    encoding = encoding_of(data) if data and not is_ascii else None
    found = {name: decoded(name, values, encoding) for name, values in raw.items()}
    for name in restricting & raw.keys():  # each of several restrictions holds
        found[name] = "\n".join(decoded(name, [each], encoding) for each in raw[name])
    return found


def readers_of(headers: Headers, source: Source) -> Readers:
    names = _restricting_headers(source) & headers.keys()
    lines = (line for name in names for line in headers[name].split("\n"))
    return reduce(access.intersection, map(access.groups, lines), None)


def records(
    content: Content, headers: Headers, date: str, body: str, attachments: Iterable[Attachment]
) -> Iterator[Record | Skip]:
    """The message, then its attachments, which are as restricted as it is."""
    text = unix_lines(body).strip("\n")
    people = headers | {"from": sender(headers)}
    subject, author = headers.get("subject", ""), people["from"].replace("\n", ", ")
    key = first_id(headers.get("message-id", "")) or content_key(author, date, subject, text)
    root = first_id(headers.get("references", "")) or first_id(headers.get("in-reply-to", ""))
    metadata = {name: people.get(name.lower(), "") for name in (*ADDRESSES, "Date")}
    stated = (restrictions.stated(each, content.source) for each in (subject, text))
    readers = reduce(access.intersection, stated, readers_of(headers, content.source))
    yield Record(
        text=text,
        title=subject,
        kind="message",
        format="mail",
        key=key,
        date=date,
        author=author,
        thread=root or key,
        message_id=key,
        metadata={name: value for name, value in metadata.items() if value},
        readers=readers,
        ignored=quotes.spans(text, subject),
    )
    for name, data, is_text in attachments:
        name = re.split(r"[/\\]", name)[-1]
        if data is None:
            yield Skip(
                "an attached link or embedded object is not read", f"{key}/{name}", readers=readers
            )
            continue
        attached = content.holding(name, data)
        if is_text and format_of(name) is None:
            attached = replace(attached, format="txt")
        for item in read_inner(attached, f"{key}/{name}"):
            item.readers = access.intersection(item.readers, readers)
            if isinstance(item, Record) and item.kind == "document":
                item.date = item.date or date
            yield item


def alone_in_its_file(content: Content, items: Iterator[Record | Skip]) -> Iterator[Record | Skip]:
    """The items of a file that holds one mail. Its path identifies it, so it has no key."""
    if reason := discarded.by_path(content, is_mailbox=False):
        yield Skip(reason, by_rule=True)
        return
    yield replace(next(items), key="")
    yield from items


def _restricting_headers(source: Source) -> set[str]:
    return {"readers", "x-readers", (source.fields.readers or "readers").lower()}
