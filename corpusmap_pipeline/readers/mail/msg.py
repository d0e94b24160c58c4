"""Outlook's .msg files: MAPI properties in a compound file, as [MS-OXMSG] lays them out."""

import io
import struct
from collections.abc import Iterator
from typing import Any

from olefile import OleFileIO

from corpusmap_pipeline.readers.content import Content, Damaged
from corpusmap_pipeline.readers.mail import mails, mapi
from corpusmap_pipeline.readers.record import Record, Skip

_FIXED_VALUES = "__properties_version1.0"
_VALUE = "__substg1.0_"
_EMBEDDED = f"{_VALUE}3701000D"
_FIXED_TYPES = (0x0003, 0x0040)  # a 32-bit number and a time
# The bytes before the table of fixed values.
_MESSAGE_HEADER, _EMBEDDED_HEADER, _PART_HEADER = 32, 24, 8


def read(content: Content) -> Iterator[Record | Skip]:
    with OleFileIO(io.BytesIO(content.data())) as file:
        if not file.exists(_FIXED_VALUES):
            raise Damaged("damaged, truncated or not an Outlook message")
        message = _item(file, file.root, [], _MESSAGE_HEADER)
    return mails.alone_in_its_file(content, mapi.records(content, message))


def _item(file: OleFileIO, storage: Any, path: list[str], header: int) -> mapi.Item:
    item = mapi.Item({})
    for entry in storage.kids:
        name, inner = entry.name, [*path, entry.name]
        if name.startswith("__recip_"):
            item.recipients.append(_item(file, entry, inner, _PART_HEADER))
        elif name.startswith("__attach_"):
            item.attachments.append(_item(file, entry, inner, _PART_HEADER))
        elif name == _EMBEDDED:  # another program's object has no table of properties
            if any(each.name == _FIXED_VALUES for each in entry.kids):
                item.embedded = _item(file, entry, inner, _EMBEDDED_HEADER)
        elif name == _FIXED_VALUES:
            table = file.openstream(inner).read()[header:]
            for kind, id, value in struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16]):
                if kind in _FIXED_TYPES:
                    item.properties[id] = kind, value
        elif name.startswith(_VALUE) and len(name) == len(_EMBEDDED) and not entry.kids:
            id, kind = int(name[-8:-4], 16), int(name[-4:], 16)
            item.properties[id] = kind, _whole(file, inner, entry.size)
    return item


def _whole(file: OleFileIO, path: list[str], size: int) -> bytes:
    data: bytes = file.openstream(path).read()
    if len(data) < size:
        raise Damaged("truncated: a part of the Outlook message is missing")
    return data
