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
    return {file.stem: file for folder in folders for file in sorted(folder.glob("*.traineddata"))}


def fingerprint() -> list[str] | None:
    """Changes when OCR or a language is installed, so that skipped scans are read again."""
    models = installed_models()
    return None if models is None else sorted(models)
