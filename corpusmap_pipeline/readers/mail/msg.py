"""Outlook's .msg files."""

from collections.abc import Iterator

from oxmsg import Message

from corpusmap_pipeline.readers import dates
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.mail import eml, mails
from corpusmap_pipeline.readers.office.html import to_text
from corpusmap_pipeline.readers.record import Record, Skip

# A mail that never left its server has no Internet headers, only these MAPI properties.
_PROPERTIES = {"Message-ID": 0x1035, "References": 0x1039, "In-Reply-To": 0x1042}


def read(content: Content) -> Iterator[Record | Skip]:
    message = Message.load(content.data())
    sent = {name.lower(): str(value) for name, value in message.message_headers.items()}
    given = {name: message.properties.str_prop_value(id) for name, id in _PROPERTIES.items()}
    given["From"] = message.sender
    if "to" not in sent:
        given["To"] = ", ".join(f'"{to.name}" <{to.email_address}>' for to in message.recipients)
    headers = {
        name: eml.header(name, [sent.get(name.lower()) or given.get(name) or ""])
        for name in mails.HEADERS
    }
    headers["Subject"] = message.subject or headers["Subject"]
    moment = message.sent_date
    date = dates.stamp(moment) if moment else dates.parse(headers["Date"]) or ""
    headers["Date"] = headers["Date"] or date
    attachments = (
        (each.file_name or "attachment", each.file_bytes if each.attached_by_value else None)
        for each in message.attachments
    )
    body = message.body or to_text(message.html_body or "")
    return mails.alone_in_its_file(mails.records(content, headers, date, body, attachments))
