"""The one writer of a map: it stages files, and publishes them once all steps agree."""

import io
import os
import shutil
import threading
import time
from collections.abc import Container, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import filelock
import msgspec
import polars as pl

from corpusmap_pipeline.digests import digest
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.storage import integrity, recovery
from corpusmap_pipeline.storage.manifest import (
    DamagedManifest,
    Entry,
    Manifest,
    MapFolder,
    Notes,
    read_manifest,
    write_durably,
)
from corpusmap_pipeline.storage.tables import Table

MODES = {"owner": 0o700, "group": 0o750, "everyone": 0o755}


def entry(table: Table, source: str | None = None) -> str:
    return str(Entry(table.name, source or ""))


def claim(folder: MapFolder) -> None:
    """Make the folder a map, unless it already holds something else."""
    root = folder.root
    if root.exists() and not folder.internal.is_dir() and (root.is_file() or any(root.iterdir())):
        raise CorpusMapError(f"{root} is not empty and is not a map; give --map a new folder")
    if outer := [each for each in root.parents if MapFolder(each).data.is_dir()]:
        raise CorpusMapError(f"{root} lies in the map {outer[0]}; give it a folder of its own")
    if not folder.internal.is_dir():
        root.mkdir(parents=True, exist_ok=True)
        root.chmod(MODES["owner"])
    folder.data.mkdir(parents=True, exist_ok=True)


class Tables:
    """Reads the tables of one state of a map."""

    def __init__(self, folder: MapFolder, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest

    @property
    def notes(self) -> Notes:
        return self.manifest.notes

    def paths(self, name: str) -> list[Path]:
        return self.folder.paths(self.manifest, name)

    def scan(self, table: Table, source: str | None = None) -> pl.LazyFrame:
        paths = self.paths(entry(table, source))
        return pl.scan_parquet(paths, glob=False) if paths else table.empty().lazy()

    def read(self, table: Table, source: str | None = None) -> pl.DataFrame:
        return self.scan(table, source).collect()

    def parts(self, table: Table, source: str | None = None) -> Iterator[pl.LazyFrame]:
        """The table a file at a time, for work in bounded memory."""
        return (pl.scan_parquet(path, glob=False) for path in self.paths(entry(table, source)))


class Staging(Tables):
    def __init__(self, folder: MapFolder) -> None:
        super().__init__(folder, folder.latest() or Manifest())
        self.scratch = folder.internal / "scratch"
        self._checks = integrity.Checks(folder)
        # Files reach the disk while the stages work on, and before the map is published. If a power
        # cut damages a staged one, the next run finds that by its name and does the work again.
        self._flusher = ThreadPoolExecutor(1)
        self._flushes: list[Future[None]] = []

    @classmethod
    @contextmanager
    def open(
        cls, folder: MapFolder, wait: bool = False, thorough: bool = False
    ) -> Iterator["Staging"]:
        """With `wait`, let another writer finish first. With `thorough`, check every file."""
        claim(folder)
        lock = filelock.FileLock(folder.internal / "lock", blocking=wait)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise CorpusMapError(
                f"{folder.root}: another build is writing this map; try again when it ends"
            ) from None
        try:
            staging = cls(folder)
            shutil.rmtree(staging.scratch, ignore_errors=True)
            staging.scratch.mkdir()
            staging._restore_manifests()
            staging.sweep()
            try:
                staging._checks.remove_damaged_files(thorough)
                recovery.repair(staging)
                recovery.upgrade(staging)
                yield staging
            finally:
                staging._flusher.shutdown()
                staging.sweep()
        finally:
            lock.release()

    def _restore_manifests(self) -> None:
        """Remove the damaged ones, and put the latest state back in its place."""
        folder = self.folder
        for path in folder.staged, folder.backup, folder.published:
            try:
                read_manifest(path)
            except DamagedManifest:
                path.unlink()
        home = folder.staged if self.manifest.is_staged else folder.published
        if folder.backup.exists() and not home.exists():
            write_durably(home, msgspec.json.encode(self.manifest))

    def published(self, table: Table) -> pl.LazyFrame:
        """A table as readers see it now, in their format and without its lost files."""
        manifest = read_manifest(self.folder.published) or Manifest()
        paths = [path for path in self.folder.paths(manifest, table.name) if path.exists()]
        return pl.scan_parquet(paths, glob=False) if paths else table.empty().lazy()

    def put(self, stem: str, suffix: str, pieces: Sequence[memoryview]) -> str:
        """Store bytes under a name of their own, and return it. No entry lists it yet."""
        name = integrity.file_name(stem, suffix, pieces)
        if not (path := self.folder.data / name).exists():
            draft = self.scratch / f"{name}.{threading.get_ident()}"
            with draft.open("wb") as file:
                file.writelines(pieces)
            draft.replace(path)
            self._checks.trust(path)
            self._flushes.append(self._flusher.submit(_flush, path))
        return name

    def _write_manifest(self, path: Path, manifest: Manifest) -> None:
        content = msgspec.json.encode(manifest)
        write_durably(path, content)
        write_durably(self.folder.backup, content)

    def put_part(self, table: Table, frame: pl.DataFrame) -> str:
        content = io.BytesIO()
        table.conform(frame).write_parquet(content, compression="lz4", statistics=False)
        return self.put(table.name, ".parquet", [content.getbuffer()])

    def write(self, table: Table, frame: pl.DataFrame, source: str | None = None) -> None:
        part = self.put_part(table, frame if frame.height else table.empty())
        self.manifest.files[entry(table, source)] = [part]

    def drop_partitions(self, keeping: Container[str]) -> None:
        """Drop the partitions and steps of every source but these."""
        for listed in self.manifest.files, self.manifest.steps:
            for name in list(listed):
                if (source := Entry.parse(name).source) and source not in keeping:
                    del listed[name]

    def step(self, name: str, reads: Iterable[str], *depends_on: object) -> "Step":
        """A piece of work, due if the entries that it reads, its code or its settings changed."""
        return Step(self, name, {"": digest(*depends_on), **self._digests(reads)})

    def _digests(self, reads: Iterable[str]) -> dict[str, str]:
        return {name: digest(self.manifest.entries(name)) for name in reads if name}

    def behind(self) -> list[str]:
        """The steps whose inputs have changed since they ran."""
        steps = self.manifest.steps
        return [name for name, read in steps.items() if read | self._digests(read) != read]

    def save(self) -> None:
        """Save the staged state, so that the next run can resume if this one is killed."""
        self.manifest.is_staged = True
        self._write_manifest(self.folder.staged, self.manifest)

    def publish(self, grace_seconds: float) -> None:
        """Make the staged state the published one. Replaced files stay for the grace period."""
        before, now = read_manifest(self.folder.published) or Manifest(), time.time()
        current = self.manifest.file_names()
        replaced = before.retired | dict.fromkeys(before.file_names(), now)
        state = msgspec.structs.replace(
            self.manifest,
            published_at=now,
            is_staged=False,
            notes=msgspec.structs.replace(self.notes, revoked=None, failure=None, reread=[]),
            retired={
                name: since
                for name, since in replaced.items()
                if name not in current and now - since < grace_seconds
            },
        )
        while self._flushes:
            self._flushes.pop().result()
        self._write_manifest(self.folder.published, state)
        self.manifest = state
        self.folder.staged.unlink(missing_ok=True)
        self.sweep()
        self._checks.save()

    def sweep(self) -> None:
        """Remove the files that no saved state lists."""
        states = filter(None, map(read_manifest, (self.folder.published, self.folder.staged)))
        listed = {name for each in states for name in (*each.file_names(), *each.retired)}
        for path in self.folder.data.iterdir():
            if path.name not in listed:
                path.unlink()


def _flush(path: Path) -> None:
    with suppress(FileNotFoundError), path.open("r+b") as file:  # it may have been swept
        os.fsync(file.fileno())


@dataclass(frozen=True)
class Step:
    staging: Staging
    name: str
    inputs: dict[str, str]

    @property
    def due(self) -> bool:
        return self.staging.manifest.steps.get(self.name) != self.inputs

    def done(self, complete: bool = True) -> None:
        """An incomplete step can be published, and is due again next run."""
        self.staging.manifest.steps[self.name] = self.inputs | ({} if complete else {"": ""})
        self.staging.save()
