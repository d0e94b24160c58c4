"""Parquet, a batch of rows at a time."""

import glob
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.tables import Row, read_table

_BATCH = 2048


def read(content: Content) -> Iterator[Record | Skip]:
    # DuckDB opens only files on disk, and only those whose names are valid Unicode.
    if content.file and str(path := content.file.path.absolute()).isprintable():
        yield from read_table(content, lambda: _rows(path), "parquet")
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.parquet")
        with content.open() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield from read_table(content, lambda: _rows(path), "parquet")


def _rows(path: Path) -> Iterator[Row]:
    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as database:
        database.execute(
            "FROM read_parquet(?, hive_partitioning = false)", [glob.escape(str(path))]
        )
        yield [column[0] for column in database.description]
        while batch := database.fetchmany(_BATCH):
            yield from batch
