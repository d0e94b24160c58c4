"""Keeps the map's plain files as they should be, touching only those that change."""

import os
import threading
from collections.abc import Iterable
from contextlib import suppress

import polars as pl

from corpusmap_pipeline.batching import batched, on_threads
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import WRITTEN

BATCH_BYTES = 16 << 20
FOLDERS = ("entities", "documents")


class Files:
    """The ledger of written files. A file that is not in it is never replaced or removed."""

    def __init__(self, staging: Staging) -> None:
        self.staging, self.root = staging, f"{staging.folder.root}/"
        self.ledger = staging.read(WRITTEN)
        self.present = pl.Series("path", list(self._listed()), pl.String).implode()
        self.removed = 0

    def _listed(self) -> Iterable[str]:
        yield from os.listdir(self.root)
        for top in FOLDERS:
            for folder, _, names in os.walk(self.root + top):
                inner = folder[len(self.root) :].replace(os.sep, "/")
                yield from (f"{inner}/{name}" for name in names if name.isascii())

    def intact(self) -> bool:
        whole = pl.col("path").is_in(self.present) & pl.col("digest").is_not_null()
        return bool(self.ledger.select(whole.all()).item())

    def stale(self, wanted: pl.DataFrame) -> pl.Series:
        """The paths to write."""
        return wanted.join(self._current(wanted), on="path", how="anti")["path"]

    def _current(self, wanted: pl.DataFrame) -> pl.DataFrame:
        there = self.ledger.filter(pl.col("path").is_in(self.present))
        return wanted.join(there, on=["path", "digest"], how="semi")

    def begin(self, wanted: pl.DataFrame) -> None:
        """Note the paths to write, so that a killed run leaves no stray file."""
        ours, there = (
            pl.col("path").is_in(self.ledger["path"].implode()),
            pl.col("path").is_in(self.present),
        )
        if (foreign := wanted.filter(there & ~ours)).height:
            raise CorpusMapError(
                f"{self.root}{foreign['path'][0]} was not written by a build; move it"
            )
        current = self._current(wanted)
        unsure = (
            pl.concat([self.ledger, wanted])
            .select("path")
            .unique()
            .join(current, on="path", how="anti")
        )
        self.staging.write(WRITTEN, pl.concat([current, unsure], how="diagonal"))
        self.staging.save()

    def write(self, files: Iterable[tuple[str, str]]) -> int:
        """How many of them differed from what was there."""
        written = 0
        for batch in batched(files, lambda file: len(file[1]) + 4096, BATCH_BYTES):
            for folder in {os.path.dirname(self.root + path) for path, _ in batch}:
                os.makedirs(folder, exist_ok=True)
            written += sum(on_threads(self._write, batch))
        return written

    def _write(self, file: tuple[str, str]) -> bool:
        target, content = self.root + file[0], file[1].encode()
        if _holds(target, content):
            return False
        draft = f"{self.staging.scratch}/{threading.get_ident()}"
        with open(draft, "wb") as opened:
            opened.write(content)
        os.replace(draft, target)
        return True

    def finish(self, wanted: pl.DataFrame, unfinished: list[str]) -> None:
        """Remove the files that are wanted no more. The unfinished ones stay due."""
        stale = self.ledger.join(wanted, on="path", how="anti")["path"]
        for path in stale:
            with suppress(FileNotFoundError):
                os.unlink(self.root + path)
                self.removed += 1
        for folder in {os.path.dirname(path) for path in stale}:
            with suppress(OSError):
                os.removedirs(self.root + folder)
        settled = pl.when(~pl.col("path").is_in(unfinished)).then("digest")
        self.staging.write(WRITTEN, wanted.with_columns(digest=settled).sort("path"))


def _holds(path: str, content: bytes) -> bool:
    try:
        if os.stat(path).st_size != len(content):
            return False
    except FileNotFoundError:
        return False
    with open(path, "rb") as file:
        return file.read() == content
