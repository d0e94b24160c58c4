"""Tells a file's format from its first bytes, where they leave no doubt."""

import codecs
import re

HEAD_BYTES = 65536
# The line that opens a message in a mailbox, with the header line after it. It gives a sender
# and a time, or at most one word, so a sentence that starts with "From" is not taken for it.
MAILBOX_SEPARATOR = re.compile(
    rb"From (?:[^\n]{0,300}? \d\d?:\d\d(?::\d\d)? [^\n]{0,20}?\d{4}[^\n]{0,80}|\S{0,300}[ \r]{0,9})"
    rb"\n[A-Za-z][\w.-]{0,80}:"
)
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_MAGIC = {b"%PDF-": "pdf", b"{\\rtf": "rtf", b"!BDN": "pst"}
_OFFICE = {b"word/document": "docx", b"xl/workbook": "xlsx", b"ppt/presentation": "pptx"}
_HEADER = re.compile(rb"([A-Za-z][\w.-]{0,80}):(.*(?:\n[ \t].*)*)(?:\n|\Z)")
_ADDRESS = re.compile(rb"\S(?:@| at )\w")
# People type "From:" and "Subject:" at the top of a memo. Only mail programs write these.
_MACHINE_HEADERS = {b"message-id", b"received", b"mime-version", b"return-path", b"delivered-to"}
_TYPED_HEADERS = {b"to", b"date", b"subject"}
_HTML = re.compile(rb"(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|meta|body|table)\b", re.I)
# Web applications export HTML under these names, so that Word or Excel opens it.
_HTML_IN_DISGUISE = ("doc", "xls")
# Git writes a patch as a mailbox, but its reader wants the lines of the file.
_NEVER_MAIL = ("patch", "diff")


def sniff(head: bytes, suffix: str) -> str | None:
    """The usual suffix of the format that `head` shows. `suffix` is "" if the name says nothing."""
    for magic, found in _MAGIC.items():
        if head.startswith(magic):
            return found
    if head.startswith(b"PK\3\4") and suffix in ("", "txt", "doc", "xls"):
        is_office = b"[Content_Types].xml" in head
        return next((found for part, found in _OFFICE.items() if is_office and part in head), None)
    head = normalised(head)
    if suffix in _HTML_IN_DISGUISE and _HTML.match(head):
        return "html"
    return None if suffix in _NEVER_MAIL else _mail_format(head, suffix)


def normalised(data: bytes) -> bytes:
    """Converts mail that an editor saved in UTF-16, or with old Mac line ends, for parsing."""
    if data.startswith(_BYTE_ORDER_MARKS):
        encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-16"
        data = data.decode(encoding, "replace").encode()
    return (data if b"\n" in data else data.replace(b"\r", b"\n")).lstrip()


def _mail_format(head: bytes, suffix: str) -> str | None:
    in_mailbox = MAILBOX_SEPARATOR.match(head)
    headers = _headers(head, head.index(b"\n") + 1 if in_mailbox else 0)
    if not headers:
        return None
    if in_mailbox and (not suffix or b"from" in headers or headers.keys() & _MACHINE_HEADERS):
        return "mbox"
    is_addressed = _ADDRESS.search(headers.get(b"from", b""))
    if b"multipart/related" in headers.get(b"content-type", b"").lower() and not is_addressed:
        return "mhtml"
    if b"from" not in headers:
        return None
    if headers.keys() & _MACHINE_HEADERS and (
        is_addressed or b"<" in headers.get(b"message-id", b"")
    ):
        return "eml"
    is_likely = suffix in ("", "msg") and headers.keys() & (_TYPED_HEADERS | _MACHINE_HEADERS)
    return "eml" if is_likely else None


def _headers(head: bytes, position: int) -> dict[bytes, bytes]:
    found = {}
    while line := _HEADER.match(head, position):
        found[line[1].lower()] = line[2]
        position = line.end()
    return found
