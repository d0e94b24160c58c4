"""An Outlook item as records. .msg and .pst files store the same MAPI properties."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email.parser import HeaderParser
from enum import IntEnum

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.content import Content, decode
from corpusmap_pipeline.readers.mail import discarded, headers, mails
from corpusmap_pipeline.readers.mail.mime import Attachment
from corpusmap_pipeline.readers.record import Record, Skip


class Tag(IntEnum):
    """Property ids, from Microsoft's [MS-OXPROPS]."""

    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SUBMIT_TIME = 0x0039
    REPRESENTED_NAME = 0x0042
    REPRESENTED_ADDRESS = 0x0065
    TRANSPORT_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DELIVERY_TIME = 0x0E06
    MESSAGE_FLAGS = 0x0E07
    BODY = 0x1000
    RTF = 0x1009
    HTML = 0x1013
    MESSAGE_ID = 0x1035
    REFERENCES = 0x1039
    IN_REPLY_TO = 0x1042
    DISPLAY_NAME = 0x3001
    ADDRESS = 0x3003
    ATTACHED_DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    FILE_NAME = 0x3707
    ATTACHMENT_FLAGS = 0x3714
    SMTP_ADDRESS = 0x39FE
    BODY_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    REPRESENTED_SMTP_ADDRESS = 0x5D02


UNICODE = 0x001F  # the type of a property in UTF-16
_UNSENT = 0x8
_SHOWN_IN_BODY = 0x4
_RECIPIENT_HEADERS = {1: "to", 2: "cc", 3: "bcc"}
_ID_HEADERS = {
    "message-id": Tag.MESSAGE_ID,
    "references": Tag.REFERENCES,
    "in-reply-to": Tag.IN_REPLY_TO,
}
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".bmp")


@dataclass
class Item:
    """A message, or one of its recipients or attachments."""

    properties: dict[int, tuple[int, bytes]]  # by id: the type and the value
    recipients: list["Item"] = field(default_factory=list)
    attachments: list["Item"] = field(default_factory=list)
    embedded: "Item | None" = None  # the message that an attachment is

    def data(self, tag: Tag) -> bytes:
        return self.properties.get(tag, (0, b""))[1]

    def number(self, tag: Tag) -> int:
        return int.from_bytes(self.data(tag)[:4], "little")

    def time(self, tag: Tag) -> str:
        microseconds = int.from_bytes(self.data(tag), "little") // 10
        try:
            return (datetime(1601, 1, 1) + timedelta(microseconds=microseconds)).isoformat()
        except OverflowError:
            return ""

    def text(self, tag: Tag, code_page: int = 0) -> str:
        kind, data = self.properties.get(tag, (UNICODE, b""))
        if kind == UNICODE:
            return data.decode("utf-16-le", "replace").rstrip("\0")
        return headers.labelled(data.rstrip(b"\0"), _charset(code_page))


def records(content: Content, message: Item) -> Iterator[Record | Skip]:
    """The message, then its attachments, among which may be other messages."""
    content.check_depth()
    page = message.number(Tag.CODE_PAGE)
    kind = message.text(Tag.MESSAGE_CLASS).lower()
    # Outlook sets the flag on appointments and notes too, which are never sent.
    is_unsent = message.number(Tag.MESSAGE_FLAGS) & _UNSENT and kind.startswith("ipm.note")
    given = _headers(content, message, page)
    reason = discarded.by_headers(given)
    if reason or (is_unsent and not message.text(Tag.TRANSPORT_HEADERS, page)):
        yield Skip(reason or discarded.DRAFT, by_rule=True)
        return
    times = (given.get("date", ""), message.time(Tag.DELIVERY_TIME))
    date = headers.date_of(message.time(Tag.SUBMIT_TIME), times)
    files = _files(message, page)
    items = mails.records(content, {"date": date} | given, date, _body(message), files)
    yield (first := next(items))
    yield from items
    for each in message.attachments:
        if each.embedded:
            name = f"{_name(each, page)}.msg"
            for item in records(content.holding(name, b""), each.embedded):
                item.key = f"{first.key}/{name}#{item.key}"
                item.member = f"{name}/{item.member}" if item.member else name
                item.readers = access.intersection(item.readers, first.readers)
                yield item


def _headers(content: Content, message: Item, page: int) -> headers.Headers:
    """The item's Internet headers, completed from its properties. Internal mail has only those."""
    found = {name: message.text(tag, page) for name, tag in _ID_HEADERS.items()}
    found["from"] = _person(
        message, page, Tag.REPRESENTED_NAME, Tag.REPRESENTED_SMTP_ADDRESS, Tag.REPRESENTED_ADDRESS
    )
    sender = _person(message, page, Tag.SENDER_NAME, Tag.SENDER_SMTP_ADDRESS, Tag.SENDER_ADDRESS)
    if sender.startswith(found["from"]):  # else it was sent on somebody's behalf
        found["from"] = sender
    for number, name in _RECIPIENT_HEADERS.items():
        found[name] = "\n".join(
            _person(each, page, Tag.DISPLAY_NAME, Tag.SMTP_ADDRESS, Tag.ADDRESS)
            for each in message.recipients
            if (each.number(Tag.RECIPIENT_TYPE) & 0x3 or 1) == number
        )
    # Exchange puts a line of its own before the headers.
    block = message.text(Tag.TRANSPORT_HEADERS, page).lstrip()
    if block.startswith("Microsoft Mail Internet Headers"):
        block = block.partition("\n")[2]
    sent = mails.headers_of(HeaderParser().parsestr(block), content.source)
    found |= {name: value for name, value in sent.items() if value or name not in found}
    # In a .pst file, two characters before the subject may give the length of its "Re: ".
    subject = message.text(Tag.SUBJECT, page)
    found["subject"] = subject[2:] if subject[:1] == "\x01" else subject or found.get("subject", "")
    return {name: value for name, value in found.items() if value or name in sent}


def _person(item: Item, page: int, name: Tag, smtp_address: Tag, address: Tag) -> str:
    found = item.text(smtp_address, page) or item.text(address, page)
    return headers.person(item.text(name, page), found)


def _body(message: Item) -> str:
    page = message.number(Tag.BODY_CODE_PAGE) or message.number(Tag.CODE_PAGE)
    if (plain := message.text(Tag.BODY, message.number(Tag.CODE_PAGE) or page)).strip():
        return plain
    if markup := message.text(Tag.HTML, page):
        from corpusmap_pipeline.readers.office.html import to_text

        return to_text(markup)
    if packed := message.data(Tag.RTF):
        from compressed_rtf import decompress
        from striprtf.striprtf import rtf_to_text

        rtf = decode(decompress(packed), "latin-1").rstrip("\0")
        return str(rtf_to_text(rtf, errors="replace"))  # type: ignore[no-untyped-call, unused-ignore]
    return ""


def _files(message: Item, page: int) -> Iterator[Attachment]:
    for each in message.attachments:
        name = _name(each, page)
        is_logo = each.number(Tag.ATTACHMENT_FLAGS) & _SHOWN_IN_BODY and name.lower().endswith(
            _IMAGES
        )
        if not (each.embedded or is_logo):
            yield Attachment(name, each.data(Tag.ATTACHED_DATA) or None)


def _name(attachment: Item, page: int) -> str:
    tags = (Tag.FILE_NAME, Tag.SHORT_FILE_NAME, Tag.DISPLAY_NAME)
    return next(filter(None, (attachment.text(tag, page) for tag in tags)), "attachment")


def _charset(code_page: int) -> str | None:
    """The label of a Windows code page, or None if the text has to show its own encoding."""
    try:
        return codecs.lookup(f"cp{code_page}").name
    except LookupError:
        return f"iso-8859-{code_page - 28590}" if 28591 <= code_page <= 28606 else None
