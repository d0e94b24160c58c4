"""The map's folder and its manifest. Readers need nothing else of storage."""

import os
import shlex
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import msgspec

from corpusmap_pipeline.errors import CorpusMapError

FORMAT = 2


class Origin(msgspec.Struct, frozen=True):
    """The arguments that a map remembers. Paths are from the map, so both can move together."""

    corpus: str | None = None
    config: str | None = None
    catalog: str | None = None
    extractor: str | None = None
    audience: str | None = None


class Revocation(StrEnum):
    """Whether the published map holds a document that its audience may no longer read."""

    POSSIBLE = "possibly"
    CERTAIN = "surely"


class Notes(msgspec.Struct, omit_defaults=True):
    """Small values that the stages keep from run to run."""

    origin: Origin | None = None
    readable_by: str = "owner"  # the setting that the folder's mode last followed
    access: dict[str, str] = {}  # by source: a digest of its restrictions
    layouts: dict[str, str] = {}  # by source: a digest of which part of the corpus it covers
    partial: bool = False  # there are documents that the map's readers may not know of
    # These two stand from the finding until the map is published.
    revoked: Revocation | None = None
    failure: str | None = None  # why the run must fail once the revoked documents are gone
    # Sources whose stored documents are outdated or damaged. Every run reads them, chosen or not.
    reread: list[str] = []
    catalog_by: str | None = msgspec.field(default=None, name="catalog by")
    extractors: dict[str, str] = {}  # by source: the version that its mentions come from
    unfinished: dict[str, int] = {}  # by source: documents whose extraction failed
    caches: dict[str, str] = {}  # by ledger: a digest of the cache's version and files
    unmatched: list[str] = []  # a warning for each correction that matches no name
    indexed_by: str | None = None  # the version that the search index comes from
    search_model: str | None = None  # the model that gave the index its vectors
    counts: dict[str, int] = {}
    changes: dict[str, int] = {}
    passed_over: dict[str, int] = {}  # by reason: files and records left out by a stated rule


class Entry(NamedTuple):
    """A table or a step, or one source's partition of it. Its `str` is its key in the manifest."""

    name: str
    source: str = ""

    @classmethod
    def parse(cls, key: str) -> "Entry":
        return cls(*key.split(":", 1))

    def __str__(self) -> str:
        return f"{self.name}:{self.source}" if self.source else self.name


class Manifest(msgspec.Struct):
    """One consistent state of the map."""

    format: int = FORMAT
    schemas: str = ""  # a digest of the tables' columns when it was written
    published_at: float = 0
    is_staged: bool = False
    # File names under `data`, by `Entry`.
    files: dict[str, list[str]] = {}
    # By step: a digest of each entry that it read, and under "" of its code and settings.
    steps: dict[str, dict[str, str]] = {}
    notes: Notes = msgspec.field(default_factory=Notes)
    # Files of earlier states that readers may still be using, and when each was replaced.
    retired: dict[str, float] = {}

    def entries(self, name: str) -> dict[str, list[str]]:
        """The entry `name`, or every partition of the table `name`."""
        return {
            entry: files
            for entry, files in sorted(self.files.items())
            if name in (entry, Entry.parse(entry).name)
        }

    def sources(self, table: str) -> list[str]:
        """The sources that have a partition of this table."""
        return [Entry.parse(key).source for key in self.entries(table)]

    def file_names(self) -> set[str]:
        return {name for names in self.files.values() for name in names}


@dataclass(frozen=True)
class MapFolder:
    root: Path

    @property
    def internal(self) -> Path:
        return self.root / ".corpusmap"

    @property
    def data(self) -> Path:
        return self.internal / "data"

    @property
    def published(self) -> Path:
        return self.internal / "manifest.json"

    @property
    def staged(self) -> Path:
        return self.internal / "staged.json"

    @property
    def backup(self) -> Path:
        """A copy of the manifest that was saved last, staged or published."""
        return self.internal / "backup.json"

    @property
    def checked(self) -> Path:
        """Says when the stored files were last checked for damage."""
        return self.internal / "checked.json"

    def needs_build(self, problem: str) -> CorpusMapError:
        """The error for a problem that the next build mends."""
        return CorpusMapError(f"{problem}; run corpusmap build --map {shlex.quote(str(self.root))}")

    def latest(self) -> Manifest | None:
        """The state that a build starts from, or None for a new map."""
        paths = self.staged, self.backup, self.published
        for path in paths:
            with suppress(DamagedManifest):
                if manifest := read_manifest(path):
                    return manifest
        # Building on without the remembered settings could publish restricted documents.
        has_pages = self.internal.is_dir() and (self.root / "index.md").exists()
        if has_pages or any(path.exists() for path in paths):
            raise CorpusMapError(
                f"{self.root} has lost its manifest and the backup, which name its settings; "
                "delete the folder, and run corpusmap build with the arguments that first built it"
            )
        return None

    def manifest(self) -> Manifest:
        """The published state. Its files outlive the next build by the grace period."""
        if manifest := read_manifest(self.published):
            return manifest
        if self.backup.exists() and not self.staged.exists():
            raise self.needs_build(f"{self.published} is missing")
        raise CorpusMapError(f"{self.root}: no map has been built here; run corpusmap build CORPUS")

    def paths(self, manifest: Manifest, name: str) -> list[Path]:
        return [self.data / file for files in manifest.entries(name).values() for file in files]


class DamagedManifest(CorpusMapError):
    """A manifest is there, but cannot be decoded."""


class _Versioned(msgspec.Struct):
    format: int


def read_manifest(path: Path) -> Manifest | None:
    try:
        content = path.read_bytes()
        if (found := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
            raise CorpusMapError(
                f"{path}: map format {found} is newer than {FORMAT}; upgrade corpusmap"
            )
        return msgspec.json.decode(content, type=Manifest)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (msgspec.DecodeError, UnicodeError):
        error = MapFolder(path.parents[1]).needs_build(f"{path} is damaged")
        raise DamagedManifest(*error.args) from None


def write_durably(path: Path, content: bytes | memoryview) -> None:
    """Replace `path` in one step, with its bytes on the disk first."""
    draft = path.with_name(f"{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None
