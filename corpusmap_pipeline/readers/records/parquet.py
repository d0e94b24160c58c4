"""Parquet, a batch of rows at a time."""

import glob
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.header import Row, is_filled
from corpusmap_pipeline.readers.records.tables import Table, read_table

_BATCH = 2048


def read(content: Content) -> Iterator[Record | Skip]:
    # DuckDB opens only files on disk, and only those whose names are valid Unicode.
    if content.file and str(path := content.file.path.absolute()).isprintable():
        yield from _read(content, path)
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.parquet")
        with content.open() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield from _read(content, path)


def _read(content: Content, path: Path) -> Iterator[Record | Skip]:
    table = Table(lambda: _rows(path), content.source.fields, header_at=0)
    return read_table(content, table, "parquet")


def _rows(path: Path) -> Iterator[Row]:
    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as database:
        database.execute(
            "FROM read_parquet(?, hive_partitioning = false)", [glob.escape(str(path))]
        )
        yield [column[0] for column in database.description]
        while batch := database.fetchmany(_BATCH):
            yield from filter(is_filled, batch)
