"""Another audience's map, from which this one copies the work on documents that both may hold."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import polars as pl

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.storage.integrity import is_whole
from corpusmap_pipeline.storage.manifest import Manifest, MapFolder
from corpusmap_pipeline.storage.staging import Staging, Tables

# A lender is not locked, so its files may go at any time. The borrower then does the work itself.
FAILURES = (OSError, pl.exceptions.PolarsError)


class Lender(Tables):
    def __init__(self, folder: MapFolder, manifest: Manifest) -> None:
        super().__init__(folder, manifest)
        self._checked: set[Path] = set()

    def paths(self, name: str) -> list[Path]:
        paths = super().paths(name)
        for path in paths:
            if path not in self._checked and not is_whole(path):
                raise OSError(f"{path} is damaged or missing")
            self._checked.add(path)
        return paths


def lenders(staging: Staging, folders: Iterable[MapFolder]) -> list[Lender]:
    """Those of the maps that can be read, and whose tables have today's columns."""
    found = []
    for folder in folders:
        with suppress(OSError, CorpusMapError):
            manifest = folder.latest()
            if manifest and manifest.schemas == staging.manifest.schemas:
                found.append(Lender(folder, manifest))
    return found
