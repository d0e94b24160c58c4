"""Writes small sample files of each format, and reads them back."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from email.message import EmailMessage
from pathlib import Path
from typing import Any

import msgspec

from corpusmap_pipeline.readers import read
from corpusmap_pipeline.readers.record import Record, Skip, SourceFile
from corpusmap_pipeline.settings import Source


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def write(self, name: str, data: str | bytes, **settings: Any) -> SourceFile:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return SourceFile(path, name, msgspec.convert({"path": ".", **settings}, Source))

    def items(self, name: str, data: str | bytes, **settings: Any) -> list[Record | Skip]:
        return list(read(self.write(name, data, **settings)))

    def records(self, name: str, data: str | bytes, **settings: Any) -> list[Record]:
        items = self.items(name, data, **settings)
        assert [each for each in items if isinstance(each, Skip)] == []
        return [each for each in items if isinstance(each, Record)]

    def record(self, name: str, data: str | bytes, **settings: Any) -> Record:
        (record,) = self.records(name, data, **settings)
        return record

    def skip(self, name: str, data: str | bytes, **settings: Any) -> Skip:
        (skip,) = (each for each in self.items(name, data, **settings) if isinstance(each, Skip))
        return skip


def evidence(record: Record) -> str:
    """The text outside the ignored spans, with white space collapsed."""
    text = record.text
    for start, end in reversed(record.ignored):
        text = f"{text[:start]} {text[end:]}"
    return " ".join(text.split())


def jsonl(*records: Mapping[str, object]) -> str:
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def mail(body: str, attachments: Mapping[str, bytes] | None = None, **headers: str) -> bytes:
    message = EmailMessage()
    usual = {"From": "Mira Osei <mira@example.com>", "Subject": "Launch"}
    usual["Date"] = "Mon, 02 Mar 2026 09:00:00 -0500"
    for name, value in (usual | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    for name, data in (attachments or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def mbox(*mails: bytes) -> bytes:
    envelope = b"From mira@example.com Mon Mar  2 09:00:00 2026\n"
    return b"".join(envelope + each.replace(b"\nFrom ", b"\n>From ") + b"\n" for each in mails)


def pdf(*pages: str) -> bytes:
    """A page's text is in a standard font. An empty string gives a page that holds an image."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for text in pages:
        shown = " ".join(f"({line}) '" for line in text.splitlines())
        image = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        stream = f"BT /F 9 Tf 11 TL 40 760 Td {shown} ET" if text else image
        page = f"/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}"
        objects.append(f"<</Type/Page{page}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def docx(body: str) -> bytes:
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": document})


def paragraph(text: str) -> str:
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def pptx(*slides: tuple[str, str, str]) -> bytes:
    """Each slide is a title, a body and notes."""
    from pptx import Presentation

    presentation: Any = Presentation()
    for title, body, notes in slides:
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = body
        if notes:
            slide.notes_slide.notes_text_frame.text = notes
    presentation.save(buffer := io.BytesIO())
    return buffer.getvalue()


def xlsx(sheets: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def parquet(query: str, scratch: Path) -> bytes:
    import duckdb

    path = scratch / "sample.parquet"
    with duckdb.connect() as database:
        database.sql(query).write_parquet(str(path))
    return path.read_bytes()
