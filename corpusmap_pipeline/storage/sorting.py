"""Sorts and searches rows by whole numbers, in a fraction of the time and memory of Polars' way."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Numbers = NDArray[Any]


def argsort(*keys: Numbers) -> Numbers:
    """The rows in order of these keys, with ties in their present order.

    NumPy is quickest at sorting plain numbers, so as many keys as fit are packed into one number
    above the row's own. A key's range must fit there, which a digest's does not.
    """
    count = len(keys[0])
    rows: Numbers | None = None
    row_bits, left = count.bit_length(), list(keys)
    while left and count:
        packed, used = np.arange(count, dtype=np.int64), row_bits
        while left:
            least = int(left[-1].min())
            bits = (int(left[-1].max()) - least).bit_length()
            if used + bits > 63:
                break
            key = (left.pop() if rows is None else left.pop()[rows]).astype(np.int64)
            key -= least
            key <<= used
            packed |= key
            used += bits
        if left and used == row_bits and row_bits + bits > 63:
            raise ValueError(f"a key of {bits} bits is too wide to sort {count} rows by")
        packed.sort()
        packed &= (1 << row_bits) - 1
        rows = packed if rows is None else rows[packed]
    return np.arange(0) if rows is None else rows


def ordered(frame: pl.DataFrame, *keys: str | pl.Expr) -> pl.DataFrame:
    """The frame in order of these whole numbers, with ties in their present order."""
    rows = argsort(*(frame.select(key).to_series().to_numpy() for key in keys))
    return taken(frame, rows)


def taken(frame: pl.DataFrame, rows: Numbers) -> pl.DataFrame:
    return frame.rechunk().select(pl.all().gather(pl.Series(rows.astype(np.uint32))))


def pair(high: str | pl.Expr, low: str | pl.Expr) -> pl.Expr:
    """Two numbers of 32 bits as one that sorts alike."""
    first, second = (pl.col(each) if isinstance(each, str) else each for each in (high, low))
    return first.cast(pl.UInt64) * 2**32 + second


def runs(*keys: Numbers) -> tuple[Numbers, Numbers]:
    """The first row and the length of each stretch of rows whose keys are all equal."""
    is_first = np.zeros(len(keys[0]), bool)
    is_first[:1] = True
    for key in keys:
        is_first[1:] |= key[1:] != key[:-1]
    starts = np.flatnonzero(is_first)
    return starts, np.diff(starts, append=len(is_first))


def is_early(most: int, group: Numbers) -> Numbers:
    """Whether each row is one of the first of its group, whose rows must lie together."""
    found = np.ones(len(group), bool)
    found[most:] = group[most:] != group[:-most]
    return found


def positions(known: pl.Series, wanted: pl.Series) -> pl.Series:
    """The row of each wanted value among the `known`, which are sorted; else null."""
    if known.is_empty():
        return pl.repeat(None, wanted.len(), dtype=pl.UInt32, eager=True)
    keys, values = known.to_numpy(), wanted.to_numpy()
    starts, sizes = runs(values)
    at = keys.searchsorted(values[starts]).astype(np.uint32)
    is_known = keys.take(at, mode="clip") == values[starts]
    return rows_where(is_known.repeat(sizes), at.repeat(sizes))


def rows_where(is_kept: Numbers, rows: Numbers) -> pl.Series:
    """Numbers of rows to gather, with null for each that is not kept."""
    kept = pl.when(pl.Series(is_kept)).then(pl.Series(rows.astype(np.uint32, copy=False)))
    return pl.select(kept).to_series()
