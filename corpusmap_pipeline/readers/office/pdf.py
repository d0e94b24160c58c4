"""PDF, by its text layer. PDFium is not thread-safe: a process reads one file at a time."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from corpusmap_pipeline.readers.content import Content, Unreadable, unix_lines
from corpusmap_pipeline.readers.record import Record, Skip


def read(content: Content) -> Iterator[Record | Skip]:
    try:
        document = pypdfium2.PdfDocument(content.data())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("password-protected") from None
        raise
    pages = []
    scanned = 0
    with closing(document):
        for number, page in enumerate(document, 1):
            with closing(page):
                # U+FFFE stands where a word was hyphenated at the end of a line.
                text = page.get_textpage().get_text_range().replace("\ufffe", "").strip()
                if text:
                    pages.append(f"[page {number}]\n{unix_lines(text)}")
                elif any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned += 1
    if not pages:
        raise Unreadable("no text layer; run OCR on it first")
    yield Record(text="\n\n".join(pages), title=content.stem, format="pdf")
    if scanned:
        yield Skip(f"no text layer on {scanned} of its pages", key="scanned pages")
