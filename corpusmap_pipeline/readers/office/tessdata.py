"""Finds Tesseract and its language files without loading either."""

import os
from importlib.util import find_spec
from pathlib import Path

# Where Debian, Fedora, Arch and Homebrew install the language files.
_FOLDERS = (
    "usr/share/tesseract-ocr/*/tessdata",
    "usr/share/tesseract/tessdata",
    "usr/share/tessdata",
    "opt/homebrew/share/tessdata",
    "usr/local/share/tessdata",
)


def installed_models() -> dict[str, Path] | None:
    """The language files by Tesseract's name for them, or None without the `ocr` extra."""
    if find_spec("tesserocr") is None:
        return None
    if chosen := os.environ.get("TESSDATA_PREFIX"):
        folders = [Path(chosen)]
    else:
        folders = [each for pattern in _FOLDERS for each in sorted(Path("/").glob(pattern))]
    files = (file for folder in folders for file in folder.glob("*.traineddata"))
    return {file.stem: file for file in files if file.is_file()}


def fingerprint() -> list[tuple[str, int]] | None:
    """A value that changes when OCR or a language is installed, so scans are read again."""
    if (models := installed_models()) is None:
        return None
    return sorted((name, file.stat().st_size) for name, file in models.items())
