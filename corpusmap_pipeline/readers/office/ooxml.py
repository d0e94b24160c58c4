"""The checks that every zipped Office file passes before its library opens it."""

import io
import zipfile

from corpusmap_pipeline.readers.content import Content, Unreadable, too_large
from corpusmap_pipeline.readers.limits import LIMITS

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def opened(content: Content) -> io.BytesIO:
    data = content.data()
    if data.startswith(_COMPOUND_FILE) and _ENCRYPTED in data:
        raise Unreadable("password-protected")
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            size = sum(member.file_size for member in package.infolist())
        if size > LIMITS.office_bytes:
            raise too_large(LIMITS.office_bytes, "unpacks to too much")
        content.unpack_budget.spend(size)
    return io.BytesIO(data)
