"""The words and the attachments in a tree of MIME parts."""

import base64
import mimetypes
import re
from email import message_from_bytes
from email.message import Message
from typing import NamedTuple

from corpusmap_pipeline.readers.mail import headers

_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")
_STUB_CHARS = 400
_FIRST_PART = re.compile(r"(?:This .{1,200}\s{1,4})?--([!#-~]{1,70})\r?\n(?i:content-)")
_HTML_VERSION = re.compile(r"^content-type: text/html", re.MULTILINE | re.IGNORECASE)
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{76}\r?\n)+[A-Za-z0-9+/=]{4,76}")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a]")
# Encoded text has an escape or a line broken at full width, and no other "=".
_QUOTED_PRINTABLE = re.compile(
    r"=(?:3D|20\r?$|[A-F][0-9A-F]|(?<=.{70})\r?\n)|^ =\r?$", re.MULTILINE
)
_BARE_EQUALS = re.compile(r"=(?![0-9A-F]{2}|\r?\n|\Z)")
_WORD = re.compile(r"\w+")


class Attachment(NamedTuple):
    name: str
    data: bytes | None  # None if it is only a link, or cannot be taken out
    is_text: bool = False  # its sender says so, whatever it is called


def parsed(data: bytes) -> Message:
    """Parses a mail, and restores the MIME headers that a list's archive has dropped."""
    # The default policy leaves headers unparsed, and most of a mail's headers are never needed.
    message = message_from_bytes(data)
    if "content-type" in message or "content-transfer-encoding" in message:
        return message
    text = str(message.get_payload()).strip()
    if (part := _FIRST_PART.match(text)) and f"\n--{part[1]}--" in text:
        header = f'Content-Type: multipart/mixed; boundary="{part[1]}"\n'.encode()
        if _HTML_VERSION.search(text) and "filename" not in text:
            header = header.replace(b"mixed", b"alternative", 1)
        at = data.index(b"\n") + 1 if message.get_unixfrom() else 0
        return message_from_bytes(data[:at] + header + data[at:])
    if _BASE64.fullmatch(text) and _is_text(text):
        message["Content-Transfer-Encoding"] = "base64"
    elif _QUOTED_PRINTABLE.search(text) and not _BARE_EQUALS.search(text):
        message["Content-Transfer-Encoding"] = "quoted-printable"
    return message


def _is_text(encoded: str) -> bool:
    try:
        return not _CONTROL_BYTE.search(base64.b64decode(encoded))
    except ValueError:
        return False


def text_of(part: Message) -> str:
    data = part.get_payload(decode=True)
    return headers.labelled(data, part.get_content_charset()) if isinstance(data, bytes) else ""


def body(part: Message, attachments: list[Attachment]) -> str:
    """The part's words. Whatever else it holds is added to `attachments`."""
    kind = part.get_content_type()
    name = headers.decoded("", [part.get_filename() or ""])
    if part.is_multipart():
        parts = [each for each in part.get_payload() if isinstance(each, Message)]
        if kind == "message/rfc822":
            name = name if name.lower().endswith(".eml") else f"{name or 'message'}.eml"
            attachments += [Attachment(name, each.as_bytes()) for each in parts]
            return ""
        if kind == "multipart/alternative":
            return _alternative(parts, attachments)
        return "\n\n".join(text for each in parts if (text := body(each, attachments)).strip())
    attached = part.get_content_disposition() == "attachment"
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if is_text and not attached and not name:
        if kind != "text/html":
            return text_of(part)
        from corpusmap_pipeline.readers.office.html import to_text

        return to_text(text_of(part))
    # Logos and cryptographic signatures are part of the message, not documents sent with it.
    is_logo = kind.startswith("image/") and not attached
    if not is_logo and part.get_content_subtype() not in _SIGNATURES:
        data = part.get_payload(decode=True)
        if isinstance(data, bytes) and data.strip():
            name = name or f"attachment{mimetypes.guess_extension(kind) or ''}"
            attachments.append(Attachment(name, data, kind.startswith("text/")))
    return ""


def _alternative(parts: list[Message], attachments: list[Attachment]) -> str:
    """The plainest version that is more than a placeholder. Every version's attachments count."""
    text = ""
    for part in sorted(parts, key=lambda each: each.get_content_type() != "text/plain"):
        if part.is_multipart() or len(text) < _STUB_CHARS:
            is_version = part.is_multipart() or part.get_content_type() in (
                "text/plain",
                "text/html",
            )
            if is_version or not text.strip():
                found = body(part, attachments)
                text = found if _is_placeholder(text, found) else text
    return text


def _is_placeholder(plain: str, rich: str) -> bool:
    """Whether the plain version is short and lacks most of the words of the rich one."""
    if len(plain) >= _STUB_CHARS and plain.strip():
        return False
    words = set(_WORD.findall(rich.lower()))
    return len(words & set(_WORD.findall(plain.lower()))) * 2 < len(words)
