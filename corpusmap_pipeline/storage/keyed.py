"""Joins that hash a corpus-wide table once.

Polars goes through both sides of every join. A stage that joins each of its parts to all entities
or all documents would so take time by the square of the corpus.
"""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[Any]
ABSENT = -1


class HashIndex:
    """Finds the places of 64-bit keys. Equal keys share the place of one of them.

    Keys that lose their slot of a table to another go on to a further, smaller table.
    """

    def __init__(self, keys: Array) -> None:
        self._keys = keys
        self._tables: list[Array] = []
        self.places = np.empty(len(keys), np.int32)  # of the keys themselves
        left = np.arange(len(keys), dtype=np.int32)
        while len(left):
            self._tables.append(table := np.zeros(2 ** len(left).bit_length(), np.int32))
            slots = self._slots(keys, len(self._tables) - 1)
            table[slots] = left
            self.places[left] = found = table.take(slots)
            lost = np.flatnonzero(self._keys.take(found) != keys)
            left, keys = left[lost], keys[lost]

    def find(self, wanted: Array) -> Array:
        """The place of each wanted key, or `ABSENT`."""
        places, left = np.empty(len(wanted), np.int32), np.arange(len(wanted))
        for level, table in enumerate(self._tables):
            places[left] = found = table.take(self._slots(wanted, level))
            lost = np.flatnonzero(self._keys.take(found) != wanted)
            left, wanted = left[lost], wanted[lost]
        places[left] = ABSENT
        return places

    def _slots(self, keys: Array, level: int) -> Array:
        # Each table takes other bits of a key, so that the same keys do not meet again.
        mixed: Array = keys * np.uint64(pow(0x9E3779B97F4A7C15, level + 1, 2**64))
        mixed >>= np.uint64(65 - len(self._tables[level]).bit_length())
        return mixed.view(np.int64)


class Keyed:
    """A frame whose rows are looked up by one column."""

    def __init__(self, frame: pl.DataFrame, key: str) -> None:
        self._frame, self._key = frame.drop_nulls(key).rechunk(), key
        self._index = HashIndex(self._frame[key].hash().to_numpy())

    def added_to(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A left join that keeps the order of `rows`. No key of this frame may repeat."""
        places = pl.Series(self._places(rows[self._key]))
        at = pl.select(pl.when(places != ABSENT).then(places).cast(pl.UInt32)).to_series()
        return rows.hstack(self._frame.drop(self._key).select(pl.all().gather(at)))

    def having(self, keys: pl.Series) -> pl.DataFrame:
        """The rows with any of these keys."""
        is_wanted = np.zeros(self._frame.height + 1, bool)  # the last stands for `ABSENT`
        is_wanted[self._places(keys)] = True
        return self._frame.filter(pl.Series(is_wanted.take(self._index.places)))

    def _places(self, keys: pl.Series) -> Array:
        return self._index.find(keys.hash().to_numpy())
