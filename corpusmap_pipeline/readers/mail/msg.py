"""Outlook's .msg files."""

from collections.abc import Iterator

from oxmsg import Message

from corpusmap_pipeline.readers import dates
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.mail import headers, mails, mime
from corpusmap_pipeline.readers.office.html import to_text
from corpusmap_pipeline.readers.record import Record, Skip

# A mail that never left its server has no Internet headers, only these MAPI properties.
_PROPERTIES = {"message-id": 0x1035, "references": 0x1039, "in-reply-to": 0x1042}


def read(content: Content) -> Iterator[Record | Skip]:
    return mails.alone_in_its_file(content, _parse(content))


def _parse(content: Content) -> Iterator[Record | Skip]:
    message = Message.load(content.data())
    sent = {name.lower(): str(value) for name, value in message.message_headers.items()}
    given = {name: message.properties.str_prop_value(id) for name, id in _PROPERTIES.items()}
    given["from"] = message.sender
    if "to" not in sent:
        given["to"] = ", ".join(f'"{to.name}" <{to.email_address}>' for to in message.recipients)
    found = {
        name: headers.decoded(name, [value])
        for name in mails.wanted_headers(content.source)
        if (value := sent.get(name) or given.get(name))
    }
    found["subject"] = message.subject or found.get("subject", "")
    moment = message.sent_date
    date = dates.stamp(moment) if moment else headers.date_of(found.get("date", ""))
    found.setdefault("date", date)
    attachments = (
        mime.Attachment(
            each.file_name or "attachment", each.file_bytes if each.attached_by_value else None
        )
        for each in message.attachments
    )
    body = message.body or to_text(message.html_body or "")
    yield from mails.records(content, found, date, body, attachments)
