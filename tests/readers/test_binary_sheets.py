import struct
from pathlib import Path

from readers.samples import Folder, zipped

KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def by_title(folder: Folder, name: str, data: bytes):
    return {each.title: each for each in folder.records(name, data)}


def test_an_xls_sheet_is_restricted_by_its_header_comment_or_text_box(folder: Folder) -> None:
    saved_by_libreoffice = Path(__file__).parent / "office" / "files" / "works.xls"
    found = by_title(folder, "a.xls", saved_by_libreoffice.read_bytes())
    readers = [found[f"{sheet} pump"].readers for sheet in ("Open", "Head", "Note", "Box")]
    assert readers == [None, ["hr"], ["légal"], ["財務"]]
    assert found["a: comments on Note"].text.endswith("(B2) Readers: légal")


def record(kind: int, body: bytes = b"") -> bytes:
    def varint(number: int) -> bytes:
        return bytes([number] if number < 128 else [number & 127 | 128, number >> 7])

    return varint(kind) + varint(len(body)) + body


def string(text: str) -> bytes:
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def links(**targets: tuple[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="{name}" Type="{KINDS}/{kind}" Target="{target}"/>'
        for name, (kind, target) in targets.items()
    )
    package = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{package}">{entries}</Relationships>'


def xlsb(footer: str, comment: str) -> bytes:
    """One sheet, as [MS-XLSB] lays it out."""
    cells = b"".join(
        record(0, struct.pack("<I21x", number))
        + b"".join(record(6, struct.pack("<II", at, 0) + string(x)) for at, x in enumerate(row))
        for number, row in enumerate([["Title", "Description"], ["Pump", "It leaks"]])
    )
    absent = b"\xff" * 4
    sheet = record(129) + record(148, struct.pack("<4I", 0, 1, 0, 1))
    sheet += record(145) + cells + record(146)
    sheet += record(479, b"\0\0" + absent + string(footer) + absent * 4) + record(480) + record(130)
    notes = record(628) + record(630) + record(632, string("Pia Lund")) + record(631) + record(633)
    notes += record(635, struct.pack("<5I16x", 0, 1, 1, 1, 1))
    notes += record(637, b"\1" + string(f"Pia Lund:\n{comment}") + bytes(4))
    notes += record(636) + record(634) + record(629)
    book = (
        record(131)
        + record(143)
        + record(156, struct.pack("<II", 0, 1) + string("s") + string("Works"))
    )
    return zipped(
        {
            "_rels/.rels": links(b=("officeDocument", "xl/workbook.bin")),
            "xl/workbook.bin": book + record(144) + record(157, bytes(26)) + record(132),
            "xl/_rels/workbook.bin.rels": links(s=("worksheet", "worksheets/sheet1.bin")),
            "xl/worksheets/sheet1.bin": sheet,
            "xl/worksheets/_rels/sheet1.bin.rels": links(c=("comments", "../comments1.bin")),
            "xl/comments1.bin": notes,
        }
    )


def test_an_xlsb_sheet_is_restricted_by_its_footer_or_comment(folder: Folder) -> None:
    found = by_title(folder, "a.xlsb", xlsb("&L&BReaders: hr&RPage &P", "Mended."))
    assert found["Pump"].readers == ["hr"]
    assert found["a: comments on Works"].text == "[comment] Pia Lund: (B2) Mended."
    assert by_title(folder, "a.xlsb", xlsb("&P", "Readers: legal"))["Pump"].readers == ["legal"]
    assert by_title(folder, "a.xlsb", xlsb("&P", "Mended."))["Pump"].readers is None
