"""Finds the section, line or sentence that holds a place in a document."""

import numpy as np
import polars as pl

from corpusmap_pipeline.storage.sorting import (
    argsort,
    positions,
    rows_where,
    runs,
    taken,
)


class Stretches:
    """Finds places among some rows that have a `doc` and a `start`, and are in order of those."""

    def __init__(self, rows: pl.DataFrame) -> None:
        docs = rows["doc"].to_numpy()
        starts, sizes = runs(docs)
        self._docs = pl.Series(docs[starts])
        numbers = np.arange(1, len(starts) + 1, dtype=np.int64).repeat(sizes)
        # Documents count from 1, and a place in none comes first, so that each has one before it.
        self._places = np.concatenate([[-1], numbers << 32 | rows["start"].to_numpy()])

    def holding(self, places: pl.DataFrame) -> pl.Series:
        """For each place, the last row that starts no later in the same document; else null."""
        numbers = (positions(self._docs, places["doc"]) + 1).fill_null(0).to_numpy()
        wanted = numbers.astype(np.int64) << 32 | places["start"].to_numpy()
        at = self._places.searchsorted(wanted, "right") - 1
        return rows_where(self._places[at] >> 32 == numbers, at - 1)


def located(inner: pl.DataFrame, outer: pl.DataFrame) -> pl.DataFrame:
    """Each inner row, with the columns of the outer row that holds its start."""
    rows = Stretches(outer).holding(inner)
    return inner.hstack(outer.drop("doc", "start").select(pl.all().gather(rows)))


def in_order(frame: pl.DataFrame, column: str = "start") -> pl.DataFrame:
    """In order of `doc` and this column."""
    starts, sizes = runs(docs := frame["doc"].to_numpy())
    ranks = np.unique(docs[starts], return_inverse=True)[1].repeat(sizes)
    return taken(frame, argsort(ranks, frame[column].to_numpy()))
