"""Tables that cache work by document, kept in parts so that a refresh touches what changed."""

from pathlib import Path

import polars as pl

from corpusmap_pipeline.batching import batched, on_threads
from corpusmap_pipeline.storage.staging import Staging, entry
from corpusmap_pipeline.storage.tables import Table

PART_BYTES = 24 << 20
SMALL_PART_BYTES = 1 << 20


class Parts:
    """One source's share of a table with a `doc` column. A document's rows lie in one part."""

    def __init__(self, staging: Staging, table: Table, source: str | None) -> None:
        self.staging, self.table = staging, table
        self.names = staging.manifest.files.setdefault(entry(table, source), [])

    def docs(self) -> pl.Series:
        frames = [self._docs(name) for name in self.names]
        return pl.concat(frames).unique() if frames else self.table.empty()["doc"]

    def add(self, frame: pl.DataFrame) -> None:
        if frame.height:
            self.names.append(self.staging.put_part(self.table, frame))

    def clear(self) -> None:
        self.names.clear()

    def keep(self, docs: pl.Series) -> None:
        """Drop the rows of all other documents. Only their parts, and small ones, are rewritten."""
        wanted = docs.implode()
        held = [self._docs(name).to_frame().with_columns(part=pl.lit(name)) for name in self.names]
        everything = pl.concat([pl.DataFrame(schema={"doc": pl.UInt64, "part": pl.String}), *held])
        whole = set(self.names) - set(
            everything.filter(~pl.col("doc").is_in(wanted))["part"].unique()
        )
        small = [name for name in self.names if self._size(name) < SMALL_PART_BYTES]
        if len(small) > 8:
            whole -= set(small)
        redo = [name for name in self.names if name not in whole]
        self.names[:] = [name for name in self.names if name in whole]

        def rewritten(names: list[str]) -> str | None:
            rows = pl.read_parquet([*map(self._path, names)], glob=False)
            kept = rows.filter(pl.col("doc").is_in(wanted))
            return self.staging.put_part(self.table, kept) if kept.height else None

        groups = batched(redo, self._size, 2 * SMALL_PART_BYTES)
        self.names += filter(None, on_threads(rewritten, groups, threads=2))
        if not self.names:
            self.names.append(self.staging.put_part(self.table, self.table.empty()))

    def _path(self, name: str) -> Path:
        return self.staging.folder.data / name

    def _size(self, name: str) -> int:
        return self._path(name).stat().st_size

    def _docs(self, name: str) -> pl.Series:
        return pl.read_parquet(self._path(name), columns=["doc"], glob=False)["doc"]
