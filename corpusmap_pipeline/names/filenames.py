"""File names that are safe on Windows, on case-insensitive disks and in a Markdown link."""

import re
from functools import lru_cache

import polars as pl
from anyascii import anyascii

from corpusmap_pipeline.digests import digest

LONGEST = 64
_UNSAFE = re.compile(r"[^a-z0-9_]+")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


@lru_cache(1 << 12)
def slug(text: str) -> str:
    """Lower-case ASCII letters, digits, _ and -, whatever the script."""
    plain = text if text.isascii() else anyascii(text)
    name = _UNSAFE.sub("-", plain.lower().replace("+", "p"))[:LONGEST].strip("-") or "untitled"
    return f"{name}_" if _RESERVED.fullmatch(name) else name


def make_unique(frame: pl.DataFrame, column: str, by: str, mark: str = "-") -> pl.DataFrame:
    """Give every repeated value a suffix that comes from its own row alone."""
    repeated = frame[column].is_duplicated().arg_true()
    rows = frame[repeated].select(column, by).iter_rows()
    renamed = [f"{value}{mark}{digest(own)[:10]}" for value, own in rows]
    return frame.with_columns(
        frame[column].clone().scatter(repeated, pl.Series(renamed, dtype=pl.String))
    )
