"""Polars columns in the shapes that `search.store.arrays` reads."""

import numpy as np
import polars as pl

from corpusmap_pipeline.search.store.arrays import Array, numbers, offsets

STEP = 1 << 20  # rows that are worked on at a time
# A date as a number such as 20260331, with zeros for what is not known.
DAY = (
    pl.col("date")
    .str.head(10)
    .str.replace_all("-", "")
    .str.pad_end(8, "0")
    .cast(pl.Int32, strict=False)
    .fill_null(0)
)


def joined(texts: pl.Series) -> Array:
    return np.frombuffer(texts.str.join("").cast(pl.Binary).item(), np.uint8)


def strings(name: str, texts: pl.Series) -> dict[str, Array]:
    texts = texts.fill_null("")
    return {name: joined(texts), f"{name}.at": offsets(texts.str.len_bytes().to_numpy())}


def lookup(name: str, texts: pl.Series, rows: pl.Series) -> dict[str, Array]:
    filed = pl.DataFrame({"number": numbers(texts.to_list()), "row": rows.cast(pl.Int32)})
    filed = filed.unique().sort("number", "row")
    return {name: filed["number"].to_numpy(), f"{name}.row": filed["row"].to_numpy()}


def place(start: str | None) -> pl.Expr:
    """A document's row and a character of its text, as one number."""
    return pl.col("row").cast(pl.Int64) * 2**32 + (pl.col(start).fill_null(0) if start else 0)


def pairs(rows: Array, values: Array) -> Array:
    """Each row and its value as one number, which sorts by row and then by value."""
    both = rows.astype(np.int64)
    both <<= 32
    both |= values
    return both


def lists(name: str, both: Array, count: int) -> dict[str, Array]:
    """For each of `count` rows, its values in rising order. The distinct pairs are sorted here."""
    both.sort()
    at = np.zeros(count + 1, np.int32)
    for first in range(0, len(both), STEP):
        rows = both[first : first + STEP] >> 32
        sizes = np.bincount(rows - rows[0])
        at[rows[0] + 1 : rows[-1] + 2] += sizes
    at.cumsum(dtype=np.int32, out=at)
    return {name: both.astype(np.int32), f"{name}.at": at}
