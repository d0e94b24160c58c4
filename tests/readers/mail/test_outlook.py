import struct
from typing import Any

import compressed_rtf
import pytest
from readers.samples import Folder

from corpusmap_pipeline.readers.mail.discarded import DRAFT
from corpusmap_pipeline.readers.mail.mapi import Tag
from corpusmap_pipeline.readers.record import Skip

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF
Storage = dict[str, Any]


def compound_file(root: Storage) -> bytes:
    """Small streams in the layout of [MS-CFB]: a table, a directory, a mini table, the data."""
    entries: list[list[Any]] = []
    data, mini_table = bytearray(), []

    def add(name: str, node: Storage | bytes, sibling: int) -> int:
        entries.append(entry := [name, 1, sibling, FREE, 0, 0])
        index = len(entries) - 1
        if isinstance(node, bytes):
            first, count = len(mini_table), -(-len(node) // 64)
            mini_table.extend([*range(first + 1, first + count), END])
            data.extend(node.ljust(count * 64, b"\0"))
            entry[1], entry[4], entry[5] = 2, first, len(node)
        else:
            for child, value in node.items():
                entry[3] = add(child, value, entry[3])
        return index

    add("Root Entry", root, FREE)
    sizes = [-(-size // 512) for size in (len(entries) * 128, len(mini_table) * 4, len(data))]
    table, starts = [0xFFFFFFFD], []
    for size in sizes:
        starts.append(len(table))
        table += [*range(len(table) + 1, len(table) + size), END]
    entries[0][1], entries[0][4], entries[0][5] = 5, starts[2], len(data)
    directory = b"".join(
        struct.pack("<64sH", name.encode("utf-16-le"), 2 * len(name) + 2)
        + struct.pack("<BBIII36xIQ", kind, 1, FREE, sibling, child, start, size)
        for name, kind, sibling, child, start, size in entries
    )
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9I", 1, starts[0], 0, 4096, starts[1], sizes[1], END, 0, 0)
    tables = [struct.pack(f"<{len(each)}I", *each) for each in (table, mini_table)]
    parts = [(header, b"\xff"), (tables[0], b"\xff"), (directory, b"\0"), (tables[1], b"\xff")]
    return b"".join(each + fill * (-len(each) % 512) for each, fill in [*parts, (data, b"\0")])


def item(header: int, **properties: str | bytes | int) -> Storage:
    storage, table = {}, bytes(header)
    for name, value in properties.items():
        if isinstance(value, int):
            table += struct.pack("<HH4xQ", 0x40 if "TIME" in name else 3, Tag[name], value)
        elif isinstance(value, str):
            storage[f"__substg1.0_{Tag[name]:04X}001F"] = value.encode("utf-16-le")
        else:
            kind = "0102" if name in ("RTF", "ATTACHED_DATA") else "001E"
            storage[f"__substg1.0_{Tag[name]:04X}{kind}"] = value
    return storage | {"__properties_version1.0": table}


def message(**properties: str | bytes | int) -> Storage:
    return item(32, MESSAGE_CLASS="IPM.Note", SUBJECT="Weir", **properties)


def test_people_have_internet_addresses_and_their_own_roles(folder: Folder) -> None:
    internal = "/O=MILL/OU=GROUP/CN=7"
    storage = message(
        BODY="Shut.", SENDER_NAME="Oda", SENDER_ADDRESS=internal, SENDER_SMTP_ADDRESS="o@x.org"
    )
    storage["__recip_version1.0_#00000000"] = item(
        8, DISPLAY_NAME="Li, Jon", ADDRESS=internal, RECIPIENT_TYPE=2
    )
    record = folder.record("a.msg", compound_file(storage))
    assert record.metadata == {"From": "Oda <o@x.org>", "Cc": "Li, Jon"}


def test_a_body_in_rtf_alone_is_read(folder: Folder) -> None:
    rtf = compressed_rtf.compress(rb"{\rtf1\ansi Die M\'fchle steht.\par}")
    assert folder.record("a.msg", compound_file(message(RTF=rtf))).text == "Die Mühle steht."


def test_a_code_page_and_the_time_of_delivery_are_used(folder: Folder) -> None:
    storage = message(BODY="水門①".encode("cp932"), CODE_PAGE=932, DELIVERY_TIME=132223104 * 10**9)
    record = folder.record("a.msg", compound_file(storage))
    assert (record.text, record.date) == ("水門①", "2020-01-01T00:00:00")


def test_an_unsent_message_is_left_out(folder: Folder) -> None:
    data = compound_file(message(BODY="I resign.", MESSAGE_FLAGS=9))
    assert folder.items("a.msg", data) == [Skip(DRAFT, by_rule=True)]


def test_attached_messages_and_files_are_read(folder: Folder) -> None:
    inner = {"__substg1.0_3701000D": item(24, SUBJECT="Gate", BODY="It rusts.")}
    storage = message(BODY="See these.")
    storage["__attach_version1.0_#00000000"] = item(8, DISPLAY_NAME="Gate") | inner
    storage["__attach_version1.0_#00000001"] = item(
        8, SHORT_FILE_NAME="a.txt", ATTACHED_DATA=b"Oil"
    )
    records = folder.records("a.msg", compound_file(storage))
    assert [each.text for each in records] == ["See these.", "Oil", "It rusts."]


def test_a_message_that_is_cut_off_is_damaged(folder: Folder) -> None:
    assert folder.skip("a.msg", compound_file(message(BODY="word " * 300))[:-900]).damaged


def test_a_data_file_that_is_cut_off_is_damaged(folder: Folder) -> None:
    pytest.importorskip("pypff")
    assert folder.skip("a.pst", b"!BDN" + bytes(100)).damaged
