"""PDF: its text layer, form values and comments, and OCR for scanned pages.

PDFium is not thread-safe: a process reads one file at a time.
"""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from pypdfium2 import PdfDocument, PdfiumError, PdfPage, raw

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.readers.content import Content, Unreadable, unix_lines
from corpusmap_pipeline.readers.office import marks
from corpusmap_pipeline.readers.office.layout import Layout
from corpusmap_pipeline.readers.office.ocr import MOST_PIXELS, Ocr, OcrUnavailable
from corpusmap_pipeline.readers.office.pdf_text import page_text, rejoin
from corpusmap_pipeline.readers.office.properties import Properties, describe
from corpusmap_pipeline.readers.record import Record, Skip

_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_OBJECT = re.compile(rb"\d \d+ obj")
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_NO_COMMENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET)
_STAMP_CHARS = 100  # a scanner or a fax machine may print this much over a page's image
_DPI = 300


@dataclass
class _Page:
    text: str
    values: list[str] = field(default_factory=list)
    comments: list[tuple[str, str, str]] = field(default_factory=list)  # text, author and date
    problem: str = ""


def read(content: Content) -> Iterator[Record | Skip]:
    data = content.data()
    with closing(_opened(content, data)) as document, closing(Ocr(content, data)) as ocr:
        form = document.get_formtype()
        if form in (raw.FORMTYPE_ACRO_FORM, raw.FORMTYPE_XFA_FOREGROUND):
            document.init_forms()
        pages = [_read_page(document, index, ocr) for index in range(len(document))]
        about = document.get_metadata_dict()
        attached = document.count_attachments()
    layout = Layout()
    texts = rejoin([page.text for page in pages])
    for number, (page, text) in enumerate(zip(pages, texts, strict=True), 1):
        if text or page.values or page.comments:
            layout.add_page(f"page {number}", "\n".join(filter(None, [text, *page.values])))
        for comment in page.comments:
            layout.add_comment(*comment)
    problems = Counter(page.problem for page in pages if page.problem)
    if not layout:
        raise Unreadable(f"no text layer; {min(problems)}" if problems else "holds no text")
    # A PDF may store the first page's header or footer after any number of lines.
    layout.margins += texts[:1]
    record = layout.record(content.stem, "pdf", content.source)
    record.ocr = ocr.results
    describe(record, Properties(about["Title"], about["Author"], _date(about["CreationDate"])))
    yield record
    if problems:
        reason = f"no text layer on {problems.total()} of its pages; {min(problems)}"
        yield Skip(reason, "scanned pages")
    if form == raw.FORMTYPE_XFA_FULL:
        yield Skip("an XFA form's values cannot be read; print it to a new PDF", "form")
    if attached:
        yield Skip(f"files attached to a PDF are not read: {attached}", "attachments")


def _opened(content: Content, data: bytes) -> PdfDocument:
    # PDFium would open some files that are cut short, and give part of their text.
    end = max(data.rfind(b"%%EOF"), data.rfind(b"startxref"))
    if b"%PDF-" in data[:1024] and (end < 0 or _OBJECT.search(data, end)):
        reason = "truncated: the end of the file is missing"
        # A file on disk may still be arriving, so its skip is transient. An attachment's is not.
        raise CorpusMapError(reason) if content.file else Unreadable(reason)
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("password-protected") from None
        raise


def _read_page(document: PdfDocument, index: int, ocr: Ocr) -> _Page:
    with closing(document[index]) as page:
        found = _Page(page_text(page))
        if len(found.text) <= _STAMP_CHARS and _is_scan(page, found.text):
            area = max(page.get_width() * page.get_height(), 1)
            scale = min(_DPI / 72, math.sqrt(MOST_PIXELS / area))
            try:
                text = ocr.read(index, lambda: page.render(scale, grayscale=True).to_pil())
                found.problem = "" if text else "OCR found no words"
                found.text = max(found.text, text, key=len)
            except OcrUnavailable as error:
                found.problem = str(error)
        for number in range(raw.FPDFPage_GetAnnotCount(page)):
            annotation = raw.FPDFPage_GetAnnot(page, number)
            try:
                _read_annotation(document, annotation, found)
            finally:
                raw.FPDFPage_CloseAnnot(annotation)
    return found


def _is_scan(page: PdfPage, text: str) -> bool:
    """Whether the page's words may be in a picture or in drawn outlines, and so need OCR."""
    if not text:
        many_paths = raw.FPDFPage_CountObjects(page) > _STAMP_CHARS
        return many_paths or any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    boxes = (each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > 0.8 * page.get_width() * page.get_height())


def _read_annotation(document: PdfDocument, annotation: object, page: _Page) -> None:
    def entry(key: bytes) -> str:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, key)

    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind not in _NO_COMMENT:
        text = entry(b"Contents")
        text = (
            f"(strikes out words on this page) {text}" if kind == raw.FPDF_ANNOT_STRIKEOUT else text
        )
        page.comments += [(text, entry(b"T"), _date(entry(b"M")))] if text else []
    elif kind == raw.FPDF_ANNOT_WIDGET and document.formenv:
        control = (document.formenv, annotation)
        name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, *control)
        name = name or _string(raw.FPDFAnnot_GetFormFieldName, *control)
        field_type = raw.FPDFAnnot_GetFormFieldType(*control)
        if field_type in _BOXES:
            box = marks.TICKED if raw.FPDFAnnot_IsChecked(*control) else marks.UNTICKED
            if field_type == raw.FPDF_FORMFIELD_RADIOBUTTON:
                name += f": {_string(raw.FPDFAnnot_GetFormFieldExportValue, *control)}"
            page.values.append(f"{box} {name}")
        elif value := _string(raw.FPDFAnnot_GetFormFieldValue, *control):
            page.values.append(f"{name}: {value}")


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """Calls a PDFium getter twice: for the string's size, and then to fill a buffer."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return unix_lines(buffer.raw.decode("utf-16-le", "replace").rstrip("\0")).strip()


def _date(value: str) -> str:
    found = _DATE.match(value)
    return "-".join(found.groups()) if found else ""
