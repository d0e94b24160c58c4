"""Keeps the map's plain files as they should be, touching only those that change."""

import os
import threading
from collections.abc import Iterable
from contextlib import suppress

import polars as pl

from corpusmap_pipeline.batching import batched, streamed
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.storage.keyed import Keyed
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import WRITTEN

BATCH_BYTES = 1 << 19
WRITERS = 8  # threads; replacing a file waits on the disk
FOLDERS = ("entities", "documents")


class Files:
    """The ledger of written files. A file that is not in it is never replaced or removed."""

    def __init__(self, staging: Staging, rewrite: bool = False) -> None:
        self.staging, self.root, self.rewrite = staging, f"{staging.folder.root}/", rewrite
        present = pl.DataFrame({"path": list(self._listed())}, {"path": pl.String})
        # A run that was killed has noted its claims after the rows that they replace.
        noted = staging.read(WRITTEN).unique("path", keep="last")
        # A file that has gone loses its digest, and so is written again.
        lost = noted.join(present, on="path", how="anti").with_columns(digest=None)
        self.ledger = pl.concat([noted.join(present, "path", "semi"), WRITTEN.conform(lost)])
        self._has_files = not noted.is_empty()  # a first build has none to compare with
        self._noted = Keyed(self.ledger.rename({"digest": "noted"}), "path")
        self.foreign = set(present.join(noted, on="path", how="anti")["path"])
        self.wanted, self.postponed = [WRITTEN.empty()], set[str]()
        self._counts: list[int] = []  # a list, because two threads write
        self._folders: set[str] = set()  # that are known to be there
        self.removed = 0

    @property
    def written(self) -> int:
        """How many files differed from what was there."""
        return sum(self._counts)

    def _listed(self) -> Iterable[str]:
        yield from os.listdir(self.root)
        for top in FOLDERS:
            for folder, _, names in os.walk(self.root + top):
                inner = folder[len(self.root) :].replace(os.sep, "/")
                yield from (f"{inner}/{name}" for name in names if name.isascii())

    def intact(self) -> bool:
        return not self.ledger["digest"].has_nulls()

    def check(self, paths: pl.Series) -> None:
        """Raise if a file that no build wrote is in the way of one of these."""
        if (taken := paths.filter(paths.is_in(list(self.foreign)))).len():
            raise CorpusMapError(f"{self.root}{taken.min()!s} was not written by a build; move it")

    def claim(self, wanted: pl.DataFrame) -> pl.DataFrame:
        """The rows of those that must be written.

        The ledger notes them first, so that a killed run leaves no stray or outdated file.
        """
        self.check(wanted["path"])
        self.wanted.append(WRITTEN.conform(wanted))
        is_stale = pl.col("digest").ne_missing(pl.col("noted")) | self.rewrite
        stale = self._noted.added_to(wanted).filter(is_stale).drop("noted")
        if stale.height:
            unsure = self.staging.put_part(WRITTEN, stale.with_columns(digest=None))
            self.staging.manifest.files.setdefault(WRITTEN.name, []).append(unsure)
            self.staging.save()
        return stale

    def postpone(self, paths: Iterable[str]) -> None:
        """Let these be written again by the next run."""
        self.postponed.update(paths)

    def write(self, files: Iterable[tuple[str, str | bytes]]) -> None:
        batches = batched(files, lambda file: len(file[1]) + 4096, BATCH_BYTES)
        self._counts.append(sum(streamed(self._write_batch, batches, WRITERS)))

    def _write_batch(self, batch: list[tuple[str, str | bytes]]) -> int:
        for folder in {path.rpartition("/")[0] for path, _ in batch} - self._folders:
            os.makedirs(self.root + folder, exist_ok=True)
            self._folders.add(folder)
        return sum(map(self._write, batch))

    def _write(self, file: tuple[str, str | bytes]) -> bool:
        target, text = self.root + file[0], file[1]
        content = text.encode() if isinstance(text, str) else text
        if self._has_files and _holds(target, content):
            return False
        draft = f"{self.staging.scratch}/{threading.get_ident()}"
        with open(draft, "wb", buffering=0) as opened:
            while content:  # an unbuffered write may be short
                content = content[opened.write(content) :]
        os.replace(draft, target)
        return True

    def finish(self) -> None:
        """Remove the files that this run did not claim."""
        wanted = pl.concat(self.wanted)
        stale = self.ledger.join(wanted, on="path", how="anti")["path"]
        for path in stale:
            with suppress(FileNotFoundError):
                os.unlink(self.root + path)
                self.removed += 1
        for folder in {os.path.dirname(path) for path in stale}:
            with suppress(OSError):
                os.removedirs(self.root + folder)
        settled = pl.when(~pl.col("path").is_in(list(self.postponed))).then("digest")
        self.staging.write(WRITTEN, wanted.with_columns(digest=settled).sort("path"))


def _holds(path: str, content: bytes) -> bool:
    try:
        if os.stat(path).st_size != len(content):
            return False
    except FileNotFoundError:
        return False
    with open(path, "rb") as file:
        return file.read() == content
