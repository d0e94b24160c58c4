"""One mail in Internet format, as in a .eml file or a maildir."""

from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.mail import discarded, headers, mails, mime
from corpusmap_pipeline.readers.recognition import MAILBOX_SEPARATOR, normalised
from corpusmap_pipeline.readers.record import Record, Skip


def read(content: Content) -> Iterator[Record | Skip]:
    data = normalised(content.data())
    if MAILBOX_SEPARATOR.match(data) and MAILBOX_SEPARATOR.search(data, 1):
        from corpusmap_pipeline.readers.mail import mbox

        return mbox.read(content)
    return mails.alone_in_its_file(content, parse(content, data))


def parse(content: Content, data: bytes) -> Iterator[Record | Skip]:
    """A message, which may open with its mailbox's "From " line, and then its attachments."""
    message = mime.parsed(data)
    given = mails.headers_of(message, content.source, data)
    if reason := discarded.by_headers(given):
        yield Skip(reason, by_rule=True)
        return
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        readers = mails.readers_of(given, content.source)
        yield Skip("encrypted, or signed in an opaque envelope", readers=readers)
        return
    attachments: list[mime.Attachment] = []
    body = mime.body(message, attachments)
    if not (given or body.strip() or attachments):
        raise Unreadable("holds no text")
    received = given.get("received", "").rpartition(";")[2]
    envelope = " ".join((message.get_unixfrom() or "").split()[-5:])
    date = headers.date_of(given.get("date", ""), (received, envelope))
    items = mails.records(content, given, date, body, attachments)
    yield (first := next(items))
    yield from items
    if any(isinstance(each, CloseBoundaryNotFoundDefect) for each in message.defects):
        reason = "truncated: the mail's last part may be incomplete"
        yield Skip(reason, key=f"{first.key}/end", readers=first.readers)
