"""Polars columns in the shapes that `search.store.arrays` reads."""

import numpy as np
import polars as pl

from corpusmap_pipeline.search.store.arrays import Array, distinct, numbers, offsets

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


def lists(name: str, rows: Array, values: Array, count: int) -> dict[str, Array]:
    """For each of `count` rows, its distinct values in rising order."""
    pairs = distinct(rows.astype(np.int64) << 32 | values.astype(np.int64))
    return {
        name: (pairs & 2**32 - 1).astype(np.int32),
        f"{name}.at": offsets(np.bincount(pairs >> 32, minlength=count)),
    }
