"""Tables with a `doc` column, kept in parts so that no stage needs the whole of one in memory.

A document's rows lie together in one part. The documents come in no fixed order.
"""

from pathlib import Path

import polars as pl

from corpusmap_pipeline.batching import batched, on_threads
from corpusmap_pipeline.storage.sorting import positions
from corpusmap_pipeline.storage.staging import Staging, Tables, entry
from corpusmap_pipeline.storage.tables import Table

PART_BYTES = 24 << 20
SMALL_PART_BYTES = 1 << 20
MOST_SMALL_PARTS = 8  # each refresh adds one; past this many they are joined


def among(docs: pl.Series) -> pl.Expr:
    """Whether a row belongs to one of these documents."""
    return pl.col("doc").is_in(docs.implode())


def rows_of(by_doc: pl.DataFrame, docs: pl.Series) -> pl.DataFrame:
    """These documents' rows, of a frame sorted by `doc`. A join would go through all of it."""
    return by_doc[positions(by_doc["doc"], docs).drop_nulls()]


def compact(rows: pl.DataFrame) -> pl.DataFrame:
    """A copy. Strings that were filtered out of a file keep all its other strings in memory."""
    return pl.read_ipc(rows.write_ipc(None).getvalue())


class Parts:
    """Adds documents to a table, or to one source's share of it, and removes them."""

    def __init__(self, staging: Staging, table: Table, source: str | None = None) -> None:
        self.staging, self.table = staging, table
        self.names = staging.manifest.files.setdefault(entry(table, source), [])
        self._pending: list[pl.DataFrame] = []
        self._pending_bytes = 0.0

    def add(self, frame: pl.DataFrame) -> None:
        """Hold whole documents' rows, and write them once they fill a part."""
        if frame.height:
            self._pending.append(self.table.conform(frame))
            self._pending_bytes += self._pending[-1].estimated_size()
        if self._pending_bytes >= PART_BYTES:
            self.flush()

    def flush(self) -> None:
        """Write the rows that are held."""
        if self._pending:
            self.names.append(self.staging.put_part(self.table, pl.concat(self._pending)))
        self._pending, self._pending_bytes = [], 0

    def close(self) -> None:
        """Like `flush`, but a table without rows gets an empty part, which gives its columns."""
        self.flush()
        if not self.names:
            self.names.append(self.staging.put_part(self.table, self.table.empty()))

    def clear(self) -> None:
        self.names.clear()

    def keep(self, docs: pl.Series) -> None:
        """Drop all other rows. Only the parts that hold some, and small ones, are rewritten."""
        wanted = DocSet(docs)
        small = {name for name in self.names if self._size(name) < SMALL_PART_BYTES}
        due = small if len(small) > MOST_SMALL_PARTS else set()
        due |= {name for name in self.names if not wanted.holds(_docs(self._path(name))).all()}

        def rewritten(names: list[str]) -> str | None:
            rows = pl.read_parquet([*map(self._path, names)], glob=False)
            kept = rows.filter(wanted.holds(rows["doc"]))
            return self.staging.put_part(self.table, kept) if kept.height else None

        groups = batched([n for n in self.names if n in due], self._size, 2 * SMALL_PART_BYTES)
        new = on_threads(rewritten, groups, threads=2)
        self.names[:] = [*(name for name in self.names if name not in due), *filter(None, new)]
        self.close()

    def _path(self, name: str) -> Path:
        return self.staging.folder.data / name

    def _size(self, name: str) -> int:
        return self._path(name).stat().st_size


class DocSet:
    """A set of documents that many parts are tested against. `is_in` would hash it each time."""

    def __init__(self, docs: pl.Series) -> None:
        self._sorted = docs.sort()

    def holds(self, docs: pl.Series) -> pl.Series:
        return positions(self._sorted, docs.fill_null(0)).is_not_null()


class Lookup:
    """Reads some documents' rows, from only the stretches of the parts that hold them."""

    def __init__(self, tables: Tables, table: Table, source: str | None = None) -> None:
        self._table, self._paths = table, tables.paths(entry(table, source))
        schema = {"doc": pl.UInt64, "part": pl.UInt32, "start": pl.UInt32, "end": pl.UInt32}
        places = (_places(path, number) for number, path in enumerate(self._paths))
        self._places = pl.concat([pl.DataFrame(schema=schema), *places]).sort("doc").rechunk()

    def rows(self, docs: pl.Series, *columns: str) -> pl.DataFrame:
        """With `doc` and the given columns, or else with all."""
        wanted = ["doc", *columns] if columns else self._table.schema.names()
        frames = [self._table.empty().select(wanted)]
        if self._places.height:
            found = rows_of(self._places, docs)
            stretches = found.group_by("part").agg(pl.col("start").min(), pl.col("end").max())
            for part, start, end in stretches.sort("part").iter_rows():
                stretch = pl.scan_parquet(self._paths[part], glob=False).slice(start, end - start)
                rows = stretch.select(wanted).filter(among(docs)).collect()
                frames.append(compact(rows) if 2 * rows.height < end - start else rows)
        return pl.concat(frames)


def _docs(path: Path) -> pl.Series:
    return pl.read_parquet(path, columns=["doc"], glob=False)["doc"]


def _places(path: Path, part: int) -> pl.DataFrame:
    """The rows of the part between which each document's lie."""
    end = pl.col("len").cum_sum()
    return (
        _docs(path)
        .rle()
        .struct.unnest()
        .select(doc="value", start=end - pl.col("len"), end=end)
        .drop_nulls()
        .group_by("doc")
        .agg(part=pl.lit(part, pl.UInt32), start=pl.col("start").min(), end=pl.col("end").max())
    )
