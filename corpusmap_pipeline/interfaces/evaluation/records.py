"""The rows of a small JSON, JSONL, CSV or TSV file, each with its line's number."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

import chardet

from corpusmap_pipeline.errors import CorpusMapError

_REMARK = re.compile(r"^(?:```\w*|(?://|#) .*)$", re.MULTILINE)  # a code fence, or a comment
_SPACE = re.compile(r"\s*")


def text_of(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CorpusMapError(f"{path}: {error.strerror}; check the path") from None
    if not (
        encoding := chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    ):
        raise CorpusMapError(f"{path} is not text; save it as JSONL, CSV or TSV")
    text = data.decode(encoding, "replace")
    return _REMARK.sub("", re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a")))


def is_json(text: str) -> bool:
    return text.lstrip().startswith(("{", "["))


def objects(path: Path, text: str) -> Iterator[tuple[int, dict[str, object]]]:
    """One JSON value after another, each an object or a list of them."""
    decoder, at, line, counted = json.JSONDecoder(strict=False), 0, 1, 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise CorpusMapError(f"{path}:{error.lineno}: {error.msg}; correct the JSON") from None
        for row in value if isinstance(value, list) else [value]:
            if not isinstance(row, dict):
                raise CorpusMapError(f"{path}:{line}: {row!r:.40} has no fields; give JSON objects")
            yield line, row


def cells(path: Path, text: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything. The separator is the one that most lines have."""
    lines = text.split("\n")
    counts = {mark: sum(mark in line for line in lines) for mark in "\t;,|"}
    separator = max(counts, key=counts.__getitem__)
    if not counts[separator] and all(len(line.split()) in (0, 3, 4) for line in lines):
        yield from ((at, line.split()) for at, line in enumerate(lines, 1) if line.strip())
        return
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(row := [cell.strip() for cell in row]):
                yield reader.line_num, row
    except csv.Error as error:
        raise CorpusMapError(
            f"{path}:{reader.line_num}: {error}; check its quotation marks"
        ) from None
