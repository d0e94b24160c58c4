import struct
import zlib
from itertools import accumulate, count

import pytest
from readers.samples import Folder

from corpusmap_pipeline.readers.mail.mapi import Tag
from corpusmap_pipeline.readers.record import Record, Skip

pytest.importorskip("pypff")

ROOT_FOLDER, ROW_ID, ATTACHMENT_METHOD = 0x122, 0x67F2, 0x3705
FOLDER, MESSAGE, ATTACHMENT, HIERARCHY, CONTENTS = 0x02, 0x04, 0x05, 0x0D, 0x0E
RECIPIENTS, ATTACHMENTS = 0x692, 0x671
TYPES = {int: 0x0003, str: 0x001F, bytes: 0x0102}


def crc(data: bytes) -> int:
    return zlib.crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF


class Heap:
    def __init__(self) -> None:
        self.items: list[bytes] = []

    def add(self, value: int | str | bytes) -> int:
        """A number is stored in place of a reference."""
        if isinstance(value, int):
            return value
        self.items.append(value.encode("utf-16-le") if isinstance(value, str) else value)
        return len(self.items) << 5

    def tree(self, key_size: int, value_size: int, entries: list[bytes]) -> int:
        leaves = self.add(b"".join(entries))
        return self.add(struct.pack("<4BI", 0xB5, key_size, value_size, 0, leaves))

    def packed(self, kind: int, root: int) -> bytes:
        ends = [*accumulate(map(len, self.items), initial=12)]
        start = struct.pack("<HBBI4x", ends[-1], 0xEC, kind, root)
        return b"".join(
            [start, *self.items, struct.pack(f"<H2x{len(ends)}H", len(ends) - 1, *ends)]
        )


def properties(values: dict) -> bytes:
    heap = Heap()
    entries = [
        struct.pack("<HHI", tag, TYPES[type(value)], heap.add(value))
        for tag, value in sorted(values.items())
    ]
    return heap.packed(0xBC, heap.tree(2, 6, entries))


def table(rows: list[dict]) -> bytes:
    """Each row has the same columns, and the first is its id."""
    heap, width = Heap(), 4 * len(rows[0])
    cells = [struct.pack(f"<{len(row)}IB", *map(heap.add, row.values()), 0xFF) for row in rows]
    index = heap.tree(4, 4, [struct.pack("<II", row[ROW_ID], at) for at, row in enumerate(rows)])
    ends = (width, width, width, width + 1)
    about = struct.pack("<BB4HII4x", 0x7C, len(rows[0]), *ends, index, heap.add(b"".join(cells)))
    for at, (tag, value) in enumerate(rows[0].items()):
        about += struct.pack("<HHHBB", TYPES[type(value)], tag, 4 * at, 4, at)
    return heap.packed(0x7C, heap.add(about))


class DataFile:
    """A small Unicode file in the layout of [MS-PST], with one page to each of its indexes."""

    def __init__(self) -> None:
        self.data, self.blocks, self.nodes = bytearray(1024), [], []
        self.numbers = count(0x400 << 5, 1 << 5)
        self.node(0x21, properties({Tag.DISPLAY_NAME: "Store"}))
        self.node(ROOT_FOLDER, properties({Tag.DISPLAY_NAME: "Root"}), ROOT_FOLDER)

    def block(self, data: bytes, flags: int = 0) -> int:
        number = 4 * (len(self.blocks) + 1) + flags
        self.blocks.append(struct.pack("<QQHH4x", number, len(self.data), len(data), 2))
        self.data += data + bytes(-(len(data) + 16) % 64)
        self.data += struct.pack("<H2xIQ", len(data), crc(data), number)
        return number

    def node(self, number: int, data: bytes, parent: int = 0, parts: dict | None = None) -> int:
        listed = [struct.pack("<QQ8x", key, self.block(parts[key])) for key in sorted(parts or ())]
        listing = struct.pack("<BxH4x", 2, len(listed)) + b"".join(listed)
        inner = self.block(listing, flags=2) if listed else 0
        self.nodes.append((number, self.block(data), inner, parent))
        return number

    def folder(self, name: str, *messages: tuple[dict, dict]) -> None:
        base = next(self.numbers)
        folder = self.node(base + FOLDER, properties({Tag.DISPLAY_NAME: name}), ROOT_FOLDER)
        rows = [
            {ROW_ID: self.node(next(self.numbers) + MESSAGE, properties(values), folder, parts)}
            for values, parts in messages
        ]
        self.node(base + CONTENTS, table(rows))

    def page(self, kind: int, entries: list[bytes]) -> bytes:
        size = len(entries[0])
        body = struct.pack("<488s3B5x", b"".join(entries), len(entries), 488 // size, size)
        self.data += bytes(-len(self.data) % 512)
        reference = struct.pack("<QQ", kind << 8, len(self.data))
        self.data += body + struct.pack("<BB2xIQ", kind, kind, crc(body), kind << 8)
        return reference

    def packed(self) -> bytes:
        folders = [{ROW_ID: each} for each, *_ in self.nodes[2:] if each & 0x1F == FOLDER]
        self.node(ROOT_FOLDER - FOLDER + HIERARCHY, table(folders))
        nodes = [struct.pack("<QQQI4x", *each) for each in sorted(self.nodes)]
        indexes = self.page(0x81, nodes) + self.page(0x80, self.blocks)
        header = struct.pack(
            "<2sHHBB168xQ24x32sB263xB11x", b"SM", 23, 19, 1, 1, len(self.data), indexes, 2, 0x80
        )
        self.data[:528] = struct.pack("<4sI516sI", b"!BDN", crc(header[:471]), header, crc(header))
        return bytes(self.data)


def test_a_data_file_gives_its_mail_and_counts_the_rest(folder: Folder) -> None:
    note = {Tag.MESSAGE_CLASS: "IPM.Note", Tag.SENDER_NAME: "Oda", Tag.SENDER_ADDRESS: "o@x.org"}
    weir = {Tag.SUBJECT: "\x01\x05Re: Weir", Tag.BODY: "Die Mühle steht."}
    weir |= {Tag.TRANSPORT_HEADERS: "Date: Mon, 02 Mar 2026 09:00:00 +0100\r\n"}
    copied = {ROW_ID: 1, Tag.RECIPIENT_TYPE: 2, Tag.DISPLAY_NAME: "Jon", Tag.ADDRESS: "j@x.org"}
    attached = {ATTACHMENT_METHOD: 1, Tag.FILE_NAME: "gate.txt", Tag.ATTACHED_DATA: b"Oil it."}
    parts = {
        RECIPIENTS: table([copied]),
        ATTACHMENTS: table([{ROW_ID: 0x8000 + ATTACHMENT}]),
        0x8000 + ATTACHMENT: properties(attached),
    }
    file = DataFile()
    file.folder("Inbox", (note | weir, parts), ({Tag.MESSAGE_CLASS: "IPM.Appointment"}, {}))
    file.folder("Junk Email", (note | {Tag.BODY: "Pay now."}, {}))
    items = folder.items("a.pst", file.packed())
    message, attachment = (each for each in items if isinstance(each, Record))
    assert (message.title, message.text) == ("Re: Weir", "Die Mühle steht.")
    assert (message.author, message.date) == ("Oda <o@x.org>", "2026-03-02T08:00:00")
    assert (message.metadata["Cc"], attachment.text) == ("Jon <j@x.org>", "Oil it.")
    assert [each.by_rule for each in items if isinstance(each, Skip)] == [True, True]
