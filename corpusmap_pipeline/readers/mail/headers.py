"""A mail's headers as text: people, subjects, dates and ids."""

import re
from collections.abc import Iterable
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parsedate_to_datetime
from urllib.parse import unquote

import webencodings

from corpusmap_pipeline.readers import dates
from corpusmap_pipeline.readers.content import decode
from corpusmap_pipeline.readers.records.values import address_lines

ADDRESSES = ("From", "To", "Cc", "Bcc", "Reply-To")
Headers = dict[str, str]  # by name in lower case; decoded, with one person to a line

# A bounded run at a time, since decode_header is quadratic in its words.
_WORD = r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_WORD}(?:\s*{_WORD}){{0,99}}")
# A list's archive writes " at " for "@", and old programs put the name after the address.
_SPELLED_AT = re.compile(r"(^|<|, )([^\s@<>,\"]{1,64}) at ([\w-]+(?:\.[\w-]+)+)(?=$|>|,| \()")
_NAME_AFTER = re.compile(r"(?:^|(?<=, ))([^\s@<>,\"]{1,64}@[^\s<>,]{1,255}) \((.{0,200}?)\)(?=$|,)")
# Exchange wraps another system's address in one of its own, with "+40" for "@".
_ENCAPSULATED = re.compile(r"IMCEA[A-Z0-9]+-([^@]{1,1000})@")
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_LIST_TAG = re.compile(r"\[([^\[\]]{1,60})\]")
_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
_PYTHON_ONLY = ("utf-7", "iso-2022-kr", "cp932", "cp949", "cp950", "cp874", "cp850", "cp437")


def decoded(name: str, values: list[str], encoding: str | None = None) -> str:
    """A header's text. Addresses are split before decoding, since a name may hold a comma."""
    is_list = name.title() in ADDRESSES
    value = " ".join((", ".join(values) if is_list else values[0]).split())
    if encoding:
        value = decode(value.encode("ascii", "surrogateescape"), encoding)
    if not is_list:
        return _ENCODED_WORDS.sub(_decoded_words, value)
    value = _SPELLED_AT.sub(r"\1\2@\3", value)
    value = _NAME_AFTER.sub(lambda m: '"{}" <{}>'.format(m[2].replace('"', ""), m[1]), value)
    lines = _ENCODED_WORDS.sub(_decoded_words, address_lines(value)).split("\n")
    return "\n".join(filter(None, (person(*_name_and_address(line)) for line in lines)))


def person(name: str, address: str) -> str:
    """ "Name <address>", or whichever of the two is known. Exchange's "/O=..." is no address."""
    name = name.strip(" '\"")
    if wrapped := _ENCAPSULATED.match(address):
        inner = _ADDRESS.search(unquote(wrapped[1].replace("+", "%")))
        address = inner[0] if inner else ""
        name = " ".join(word for word in name.split() if "@" not in word)
    if "@" not in address or address.startswith("/"):
        address = "" if name or address.startswith("/") else address
    if name.startswith("/") or name.lower().replace(" at ", "@") == address.lower():
        name = ""
    return f"{name} <{address}>" if name and address else name or address


def sender(headers: Headers) -> str:
    """The mail's writer. A list that puts its own address in From would make all writers one."""
    given = headers.get("from", "")
    name, address = _name_and_address(given)
    if not (name and address) or "\n" in given:
        return given
    tags = _LIST_TAG.findall(headers.get("subject", "").lower())
    is_list = f"mailto:{address}".lower() in headers.get("list-post", "").lower()
    if " via " in name and (is_list or "list-id" in headers):
        name = name.rpartition(" via ")[0].strip("'")
    elif not (is_list or address.lower().partition("@")[0] in tags):
        return given
    others = f"{headers.get('reply-to', '')}\n{headers.get('cc', '')}".split("\n")
    own = (each for each in others if each.startswith(f"{name} <") and address not in each)
    return next(own, name)


def date_of(written: str, delivered: Iterable[str] = ()) -> str:
    """The date that the writer's program gave, or where that is absurd, the one of delivery."""
    for value in (written, *delivered):
        try:
            date = dates.stamp(parsedate_to_datetime(value))
        except (ValueError, OverflowError):
            date = dates.parse(value) or ""
        if date and not dates.is_absurd(date, is_message=True):
            return date
    return ""


def first_id(header: str) -> str:
    if match := _MESSAGE_ID.search(header):
        return match[1]
    return header if "@" in header and " " not in header else ""


def labelled(data: bytes, label: str | None) -> str:
    """Decodes text by its charset label.

    A label means its superset, as in WHATWG's Encoding Standard. Programs label mail ASCII by
    default, so with that label or an unknown one the encoding is detected.
    """
    label = (label or "ascii").lower()
    known = None if label in ("ascii", "us-ascii") else webencodings.lookup(label)
    if known is None or known.name in ("replacement", "x-user-defined"):
        if data.isascii() and b"\x1b" not in data and label != "utf-7":
            return data.decode()
        return decode(data, label if label in _PYTHON_ONLY else None)
    # The standard decodes GBK as GB18030, and Python's codec of that name does not.
    return decode(data, "gb18030" if known.name == "gbk" else known.codec_info.name)


def _name_and_address(line: str) -> tuple[str, str]:
    if line.endswith(">") and "<" in line:
        name, _, address = line[:-1].rpartition("<")
        return name.strip(), address
    return ("", line) if "@" in line else (line, "")


def _decoded_words(match: re.Match[str]) -> str:
    try:
        parts = decode_header(match[0])
    except HeaderParseError:
        return match[0]
    texts = (each if isinstance(each, str) else labelled(each, label) for each, label in parts)
    return " ".join("".join(texts).split())
