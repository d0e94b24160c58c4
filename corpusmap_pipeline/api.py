"""A built map, for Python programs. Each call sees the latest refresh."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.storage.manifest import MapFolder

if TYPE_CHECKING:
    import polars as pl

TABLES = (
    "documents",
    "catalog",
    "mentions",
    "registry",
    "links",
    "skipped",
    "occurrences",
    "names",
    "citations",
)


class Map:
    def __init__(self, map_dir: str | Path = "corpus-map") -> None:
        self.folder = MapFolder(Path(map_dir).resolve())
        self.folder.manifest()

    def sql(self, query: str) -> pl.DataFrame:
        import polars as pl

        from corpusmap_pipeline.storage import sql

        with sql.connect(self.folder) as connection:
            return pl.DataFrame(sql.query(connection, query))

    def table(self, name: str) -> pl.DataFrame:
        if name not in TABLES:
            raise CorpusMapError(f'unknown table "{name}"; {did_you_mean(name, TABLES)}')
        return self.sql(f"FROM {name}")


def open_map(map_dir: str | Path = "corpus-map") -> Map:
    return Map(map_dir)
