"""Tables that cache work by document, kept in parts so that a refresh touches what changed."""

from pathlib import Path

import polars as pl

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
        """Rewrite the parts that hold any other document. Small parts are joined on the way."""
        wanted = docs.implode()
        whole = {name for name in self.names if self._docs(name).is_in(wanted).all()}
        small = [name for name in self.names if self._path(name).stat().st_size < SMALL_PART_BYTES]
        if len(small) > 8:
            whole -= set(small)
        redo = [name for name in self.names if name not in whole]
        self.names[:] = [name for name in self.names if name in whole]
        pending = self.table.empty()
        for name in redo:
            rows = pl.read_parquet(self._path(name), glob=False)
            pending = pl.concat([pending, rows.filter(pl.col("doc").is_in(wanted))])
            if pending.estimated_size() >= PART_BYTES // 2:
                self.add(pending)
                pending = self.table.empty()
        self.add(pending)
        if not self.names:
            self.names.append(self.staging.put_part(self.table, self.table.empty()))

    def _path(self, name: str) -> Path:
        return self.staging.folder.data / name

    def _docs(self, name: str) -> pl.Series:
        return pl.read_parquet(self._path(name), columns=["doc"], glob=False)["doc"]
