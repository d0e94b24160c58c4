"""Prepares a damaged or older map for a build, which then redoes whatever is missing."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from corpusmap_pipeline.digests import digest
from corpusmap_pipeline.storage import tables
from corpusmap_pipeline.storage.manifest import FORMAT, Entry, Revocation
from corpusmap_pipeline.storage.tables import (
    BASIS,
    CATALOG,
    CONTENTS,
    DOCUMENTS,
    ENTRIES,
    EXTRACTED,
    FILES,
    MENTIONS,
    NAMES,
    PAGES,
    PASSED_OVER,
    REGISTRY,
    SKIPPED,
    WRITTEN,
    Table,
)

if TYPE_CHECKING:
    from corpusmap_pipeline.storage.staging import Staging

READ_FROM_SOURCES = (CONTENTS, FILES, ENTRIES, SKIPPED, PASSED_OVER)
# What a build cannot derive again: the last documents, which the guards compare with, the frozen
# catalog, the entities' ids, and which files in the map's folder are its own.
CARRIED_OVER = (*READ_FROM_SOURCES, CATALOG, BASIS, REGISTRY, NAMES, WRITTEN)
# New columns that older ones imply, by table. Any other starts blank.
IMPLIED = {FILES.name: [pl.col("digest").str.split(".").list.first().alias("content")]}
GUIDES = ("AGENTS.md", "index.md")
WRITTEN_SUFFIXES = (".md", ".tsv")


def repair(staging: Staging) -> None:
    """Forget the listed files that are gone, and make due the work that produces them."""
    manifest = staging.manifest
    lost = {name for name in manifest.file_names() if not (staging.folder.data / name).exists()}
    entries = [entry for entry, names in manifest.files.items() if not lost.isdisjoint(names)]
    if not entries:
        return
    manifest.steps = {}
    for entry in entries:
        manifest.files[entry] = [name for name in manifest.files[entry] if name not in lost]
    for table, source in map(Entry.parse, entries):
        if source and table not in (MENTIONS.name, EXTRACTED.name):
            _read_again(staging, source)
        if source and table not in (each.name for each in READ_FROM_SOURCES):
            manifest.files.pop(str(Entry(EXTRACTED.name, source)), None)
        # Without its old documents, a build cannot tell whether one of them has been revoked.
        if table == CONTENTS.name and staging.notes.partial:
            staging.notes.revoked = staging.notes.revoked or Revocation.POSSIBLE
    if CATALOG.name in entries:
        staging.notes.catalog_by = None
    if WRITTEN.name in entries:
        _adopt_written_files(staging)


def upgrade(staging: Staging) -> None:
    """Give the tables that are carried over their declared columns, and drop all others.

    It compares the files with `tables`, so a change there needs no code here.
    """
    manifest, schemas = staging.manifest, _digest_of_schemas()
    if (manifest.format, manifest.schemas) == (FORMAT, schemas):
        return
    manifest.files = {
        entry: [_upgraded(staging, table, name) for name in names]
        for table in CARRIED_OVER
        for entry, names in manifest.entries(table.name).items()
    }
    manifest.format, manifest.schemas, manifest.steps = FORMAT, schemas, {}
    for source in manifest.sources(CONTENTS.name):
        _read_again(staging, source)


def _digest_of_schemas() -> str:
    declared = (each for each in vars(tables).values() if isinstance(each, Table))
    return digest({table.name: [*map(str, table.schema.items())] for table in declared})


def _upgraded(staging: Staging, table: Table, name: str) -> str:
    old = pl.read_parquet(staging.folder.data / name, glob=False)
    if old.schema == table.schema:
        return name
    if old.is_empty():
        return staging.put_part(table, table.empty())
    implied = old.select(IMPLIED.get(table.name, []))
    old = old.with_columns(implied.drop(old.columns, strict=False))
    columns = {column: _column(old, column, kind) for column, kind in table.schema.items()}
    return staging.put_part(table, pl.DataFrame(columns))


def _column(old: pl.DataFrame, name: str, kind: pl.DataType) -> pl.Series:
    """The old values where they fit the declared type, and otherwise blank ones."""
    if name in old.columns:
        with suppress(pl.exceptions.PolarsError):
            return old[name].cast(kind)
    if kind == pl.UInt64:  # a digest; equal ones would mark the rows as copies of each other
        return old.hash_rows()
    python_type = kind.to_python()
    is_blankable = python_type in (str, int, float, bool, list) and not isinstance(kind, pl.Enum)
    return pl.Series([python_type() if is_blankable else None] * old.height, dtype=kind)


def _read_again(staging: Staging, source: str) -> None:
    """Mark the source to be read, and each of its files as changed."""
    staging.notes.reread = sorted({*staging.notes.reread, source})
    if names := staging.manifest.files.get(str(Entry(FILES.name, source))):
        names[:] = [_upgraded(staging, FILES, name) for name in names]
        files = staging.read(FILES, source)
        staging.write(FILES, files.with_columns(pl.col("digest") + "?"), source)


def _adopt_written_files(staging: Staging) -> None:
    """Rebuild the lost list of the map's own files from the tables that name them."""
    root = staging.folder.root
    paths = [*GUIDES]
    for folder, table, column in ("documents", DOCUMENTS, "path"), ("entities", PAGES, "page"):
        found = (each for each in (root / folder).rglob("*") if each.suffix in WRITTEN_SUFFIXES)
        present = [each.relative_to(root).as_posix() for each in found if each.is_file()]
        if staging.paths(table.name):
            present = _named(present, staging.read(table)[column].to_list())
        paths += present
    staging.write(WRITTEN, WRITTEN.of([(path, None) for path in paths]))


def _named(present: list[str], named: Collection[str]) -> list[str]:
    """The files that are named, and the lists that lie beside them under the same stem."""
    stems = {Path(path).with_suffix("") for path in named}
    return [path for path in present if Path(path).with_suffix("") in stems]
