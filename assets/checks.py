"""What must be true of the staged tables. Dagster shows these as asset checks."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.links.stage import FEWEST_DOCUMENTS
from corpusmap_pipeline.storage.tables import DOCUMENTS, LINKS, PAGES, REGISTRY, Table

SUDDEN_FALL = 0.2


@dataclass(frozen=True)
class Check:
    meaning: str
    faults: Callable[[Run], int]
    blocking: bool = True  # a failure stops the map from being published


def _count(frame: pl.LazyFrame) -> int:
    return int(frame.select(pl.len()).collect().item())


def rows(run: Run, table: Table) -> int:
    return _count(run.staging.scan(table))


def unique(table: Table) -> Check:
    def repeats(run: Run) -> int:
        keys = run.staging.scan(table).select(pl.struct(table.key).hash())
        return rows(run, table) - keys.collect().to_series().n_unique()

    return Check(f"No two rows have the same {' and '.join(table.key)}.", repeats)


def no_fall(table: Table) -> Check:
    def lost(run: Run) -> int:
        before, now = _count(run.staging.published(table)), rows(run, table)
        return before - now if now < (1 - SUDDEN_FALL) * before else 0

    meaning = f"`{table.name}` keeps {1 - SUDDEN_FALL:.0%} of the rows of the published map."
    return Check(meaning, lost, blocking=False)


def _dangling(run: Run) -> int:
    links, scan = run.staging.scan(LINKS), run.staging.scan
    return _count(links.join(scan(REGISTRY), on="entity_id", how="anti")) + _count(
        links.join(scan(DOCUMENTS), on="doc", how="anti")
    )


def _thin_pages(run: Run) -> int:
    scan = run.staging.scan
    spread = (
        scan(LINKS)
        .join(scan(DOCUMENTS).select("doc", file=pl.col("path").hash()), on="doc")
        .group_by("entity_id")
        .agg(pl.col("file").n_unique())
        .filter(pl.col("file") >= FEWEST_DOCUMENTS)
    )
    return _count(scan(PAGES).join(spread, on="entity_id", how="anti"))


NO_DANGLING_LINKS = Check("Every link joins a known entity to a known document.", _dangling)
TWO_DOCUMENTS_TO_A_PAGE = Check("Every page links to two or more files.", _thin_pages)
