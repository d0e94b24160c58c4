"""One mail in Internet format, as in a .eml file or a maildir."""

import codecs
import mimetypes
import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

from corpusmap_pipeline.readers import dates
from corpusmap_pipeline.readers.content import Content, Unreadable, decode, encoding_of
from corpusmap_pipeline.readers.mail import mails
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.values import address_lines

_WANTED = {name.lower(): name for name in mails.HEADERS}
# A bounded run at a time, since decode_header is quadratic in its words.
_WORD = r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_WORD}(?:\s*{_WORD}){{0,99}}")
_COMMENTED_ADDRESS = re.compile(r"^([^\s@]+@\S+) \((.+)\)$", re.MULTILINE)
_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")


def read(content: Content) -> Iterator[Record | Skip]:
    data = content.data()
    # A mail that an editor has saved again may be in UTF-16, which the parser cannot take.
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF8)):
        data = decode(data).encode()
    return mails.alone_in_its_file(parse(content, data.lstrip(b"\r\n")))


def parse(content: Content, data: bytes) -> Iterator[Record | Skip]:
    # The default policy leaves headers unparsed, and most of a mail's headers are never needed.
    message = message_from_bytes(data)
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise Unreadable("encrypted, or signed in an opaque envelope")
    given: dict[str, list[str]] = {}
    for name, value in message.raw_items():
        if name.lower() in _WANTED:
            given.setdefault(_WANTED[name.lower()], []).append(value)
    # One header is too short to show its encoding, so raw bytes are judged with the whole mail.
    is_ascii = all(each.isascii() for values in given.values() for each in values)
    encoding = None if is_ascii else encoding_of(data)
    headers = {name: header(name, values, encoding) for name, values in given.items()}
    attachments: list[tuple[str, bytes | None]] = []
    body = _body(message, attachments)
    if not (headers or body.strip() or attachments):
        raise Unreadable("holds no text")
    items = mails.records(content, headers, _date(headers.get("Date", "")), body, attachments)
    yield (first := next(items))
    yield from items
    if any(isinstance(each, CloseBoundaryNotFoundDefect) for each in message.defects):
        yield Skip("truncated: the mail's last part may be incomplete", key=f"{first.key}/end")


def header(name: str, values: list[str], encoding: str | None = None) -> str:
    """A header's text. Addresses are split before decoding, since a name may hold a comma."""
    is_list = name in mails.ADDRESS_HEADERS
    value = " ".join((", ".join(values) if is_list else values[0]).split())
    if encoding:
        value = decode(value.encode("ascii", "surrogateescape"), encoding)
    if is_list:
        value = _COMMENTED_ADDRESS.sub(r"\2 <\1>", address_lines(value))
    return _ENCODED_WORDS.sub(_decoded_words, value)


def _decoded_words(match: re.Match[str]) -> str:
    try:
        parts = decode_header(match[0])
    except HeaderParseError:
        return match[0]
    text = "".join(each if isinstance(each, str) else _text(each, label) for each, label in parts)
    return " ".join(text.split())


def _date(value: str) -> str:
    try:
        return dates.stamp(parsedate_to_datetime(value))
    except (ValueError, OverflowError):
        return dates.parse(value) or ""


def _body(part: Message, attachments: list[tuple[str, bytes | None]]) -> str:
    """The part's words. Whatever else it holds is added to `attachments`."""
    kind, payload = part.get_content_type(), part.get_payload()
    name = header("", [part.get_filename() or ""])
    if isinstance(payload, list):
        parts = [each for each in payload if isinstance(each, Message)]
        if kind == "message/rfc822":
            name = name if name.lower().endswith(".eml") else f"{name or 'message'}.eml"
            attachments += [(name, each.as_bytes()) for each in parts]
            return ""
        if kind == "multipart/alternative":
            return _alternative(parts, attachments)
        return "\n\n".join(text for each in parts if (text := _body(each, attachments)).strip())
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes) or not data.strip():
        return ""
    attached = part.get_content_disposition() == "attachment"
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if is_text and not attached and not name:
        text = _text(data, part.get_content_charset())
        if kind != "text/html":
            return text
        from corpusmap_pipeline.readers.office.html import to_text

        return to_text(text)
    # Logos and cryptographic signatures are part of the message, not documents sent with it.
    is_logo = kind.startswith("image/") and not attached
    if not is_logo and part.get_content_subtype() not in _SIGNATURES:
        attachments.append((name or f"attachment{mimetypes.guess_extension(kind) or ''}", data))
    return ""


def _alternative(parts: list[Message], attachments: list[tuple[str, bytes | None]]) -> str:
    """The plainest version that has words, and the attachments of them all."""
    text = ""
    for part in sorted(parts, key=lambda each: each.get_content_type() != "text/plain"):
        if part.is_multipart() or not text.strip():
            found = _body(part, attachments)
            text = text if text.strip() else found
    return text


def _text(data: bytes, label: str | None) -> str:
    """Programs label mail ASCII by default, so that label and an unknown one say nothing."""
    try:
        codec = codecs.lookup(label or "ascii").name
    except (LookupError, ValueError):
        codec = "ascii"
    return decode(data, None if codec == "ascii" else codec)
