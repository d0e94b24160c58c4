"""Scans, faxes and screenshots, through OCR."""

import io
import math
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from PIL import Image, ImageOps, ImageSequence

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.office.layout import Layout
from corpusmap_pipeline.readers.office.ocr import MOST_PIXELS, Ocr
from corpusmap_pipeline.readers.office.pdf_text import rejoin
from corpusmap_pipeline.readers.record import Record, Skip

_KINDS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP")
_SMALLEST_SIDE = 400  # pixels, along the longer side


def read(content: Content) -> Iterator[Record | Skip]:
    data = content.data()
    with Image.open(io.BytesIO(data), formats=_KINDS) as image, closing(Ocr(content, data)) as ocr:
        if max(image.size) < _SMALLEST_SIDE:
            yield Skip("icons and logos", by_rule=True)
            return
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        pages = [ocr.read(index, partial(_grey, frame)) for index, frame in enumerate(frames)]
    layout = Layout()
    for number, text in enumerate(rejoin(pages), 1):
        if text:
            layout.add_page(f"page {number}", text)
    if not layout:
        raise Unreadable("OCR found no words")
    record = layout.record(content.stem, "image", content.source)
    record.ocr = ocr.results
    yield record
    if blank := pages.count(""):
        yield Skip(f"OCR found no words on {blank} of its pages", "scanned pages")


def _grey(frame: Image.Image) -> Image.Image:
    """Upright as the camera noted, on white paper, and no larger than OCR takes."""
    image = ImageOps.exif_transpose(frame)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L").reduce(math.ceil(math.sqrt(image.width * image.height / MOST_PIXELS)))
