"""Reads the words in an image with Tesseract, through the `ocr` extra."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import xxhash

from corpusmap_pipeline.errors import missing_extra
from corpusmap_pipeline.language import code_of
from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.office import marks
from corpusmap_pipeline.readers.office.tessdata import installed_models
from corpusmap_pipeline.readers.secrets import mask

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 40_000_000  # a larger page is scaled down
_MODELS = words.groups("tesseract")
# Tesseract reads a photograph's texture, or a page that is upside down, as doubtful words.
_LEAST_CONFIDENCE = 60
_TURNS = (0, 180, 90, 270)
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-\n(?=\w)")


class OcrUnavailable(Unreadable):
    """Tesseract, or its file for a language, is not installed."""


class Ocr:
    """Reads the pages of one file. `results` is what the next build gets as its cache."""

    def __init__(self, content: Content, data: bytes) -> None:
        self.results: dict[str, str] = {}
        self._content, self._data = content, data
        self._engine: Any = None

    def read(self, page: int, render: Callable[[], "Image"]) -> str:
        """The page's words, with U+FFFE for a hyphen that ends a line, as PDFium writes it."""
        key, context = f"{self._digest}/{self.models()}/{page}", self._content.ocr
        if (text := context.cached.get(key)) is None:
            text = mask(self._recognise(render()))
            if context.heartbeat:
                context.heartbeat()
        self.results[key] = text
        return text

    def models(self) -> str:
        """Tesseract's names for the source's language, or else for the usual ones installed."""
        if self._installed is None:
            raise OcrUnavailable(str(missing_extra("ocr")))
        setting = self._content.source.language
        wanted = _MODELS.get(code_of(setting), [setting]) if setting else _MODELS["default"]
        if found := [name for name in wanted if name in self._installed]:
            return "+".join(found)
        package = f"tesseract-ocr-{wanted[0].replace('_', '-')}"
        raise OcrUnavailable(f"OCR needs a language file: install {package} or set TESSDATA_PREFIX")

    def close(self) -> None:
        if self._engine is not None:
            self._engine.End()

    @cached_property
    def _installed(self) -> dict[str, Path] | None:
        return installed_models()

    @cached_property
    def _digest(self) -> str:
        return xxhash.xxh3_128_hexdigest(self._data)

    def _recognise(self, image: "Image") -> str:
        self._engine = self._engine or self._start()
        for degrees in _TURNS:
            turned = image.rotate(degrees, expand=True)
            self._engine.SetImageBytes(turned.tobytes(), *turned.size, 1, turned.width)
            text = self._engine.GetUTF8Text().strip()
            if not text:
                break
            if self._engine.MeanTextConf() >= _LEAST_CONFIDENCE:
                return _BROKEN_WORD.sub("\ufffe", marks.resolve(text))
        return ""

    def _start(self) -> Any:
        os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # each worker has one core
        from tesserocr import PyTessBaseAPI

        models = self.models()
        folder = (self._installed or {})[models.partition("+")[0]].parent
        try:
            return PyTessBaseAPI(str(folder), models, variables={"debug_file": os.devnull})
        except RuntimeError:
            raise OcrUnavailable(f"Tesseract cannot load its language file for {models}") from None
