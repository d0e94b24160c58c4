"""The end of a build: check that the stages agree, note what changed, and show readers the result."""

import polars as pl

from corpusmap_pipeline import advisers
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.run import Report, Run
from corpusmap_pipeline.storage.manifest import read_manifest
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import DOCUMENTS, PAGES, REGISTRY, SKIPPED, Table

UPSTREAM = ("documents", "catalog", "mentions", "registry", "links", "search_index")


def check_agreement(staging: Staging) -> None:
    steps = staging.manifest.steps
    sources = [name.partition(":")[2] for name in staging.manifest.entries("contents")]
    needed = [
        *(name for name in UPSTREAM if name != "mentions"),
        *(f"mentions:{s}" for s in sources),
    ]
    late = {name.partition(":")[0] for name in (*staging.behind(), *(set(needed) - steps.keys()))}
    if names := [name for name in UPSTREAM if name in late]:
        raise CorpusMapError(f"{', '.join(names)} must be materialised before the map is published")


def published(run: Run, table: Table) -> pl.LazyFrame:
    """A table as readers see it now."""
    folder = run.project.folder
    manifest = read_manifest(folder.published)
    paths = folder.paths(manifest, table.name) if manifest else []
    return pl.scan_parquet(paths, glob=False) if paths else table.empty().lazy()


def publish(run: Run, report: Report) -> Report:
    staging = run.staging
    before, now = (
        each.select("doc_id", "doc").collect()
        for each in (published(run, DOCUMENTS), staging.scan(DOCUMENTS))
    )
    both = now.join(before, on="doc_id")
    old_pages, pages = (
        each.select("entity_id").collect() for each in (published(run, PAGES), staging.scan(PAGES))
    )
    kept_pages = pages.join(old_pages, on="entity_id").height
    changes: Report = {
        "documents added": now.height - both.height,
        "documents changed": both.filter(pl.col("doc") != pl.col("doc_right")).height,
        "documents removed": before.height - both.height,
        "pages added": pages.height - kept_pages,
        "pages removed": old_pages.height - kept_pages,
        **report,
    }
    staging.notes["changes"] = changes
    staging.notes["counts"] = {
        "documents": now.height,
        "entities": staging.scan(REGISTRY).select(pl.len()).collect().item(),
        "pages": pages.height,
        "skipped": staging.scan(SKIPPED).select(pl.len()).collect().item(),
        "repeated ids": now["doc_id"].str.contains("~[0-9a-f]{10}$").sum(),
    }
    advisers.prune(run)
    run.grace_seconds = (
        0 if staging.notes.pop("revoked", False) else run.project.settings.grace_hours * 3600
    )
    staging.publish(run.grace_seconds)
    return changes
