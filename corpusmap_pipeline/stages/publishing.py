"""The end of a build: check that the stages agree, note what changed, and show the result."""

from itertools import takewhile

import polars as pl

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.entity_pages.writing import Files
from corpusmap_pipeline.storage.manifest import read_manifest
from corpusmap_pipeline.storage.parts import Parts
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import (
    CONTENTS,
    DOCUMENTS,
    EXTRACTED,
    FILES,
    MENTIONS,
    PAGES,
    REGISTRY,
    SKIPPED,
    WRITTEN,
    Table,
)

UPSTREAM = ("documents", "catalog", "mentions", "registry", "links", "search_index")


def check_agreement(staging: Staging, stage: str = "entity_pages") -> None:
    """Raise unless every stage before this one has seen the staged documents."""
    sources = (name.partition(":")[2] for name in staging.manifest.entries("contents"))
    needed = {*UPSTREAM, *(f"mentions:{source}" for source in sources)} - {"mentions"}
    undone = (*staging.behind(), *(needed - staging.manifest.steps.keys()))
    late = {name.partition(":")[0] for name in undone}
    if names := [name for name in takewhile(stage.__ne__, UPSTREAM) if name in late]:
        raise CorpusMapError(f"materialise {', '.join(names)} before {stage}")


def published(run: Run, table: Table) -> pl.LazyFrame:
    """A table as readers see it now."""
    folder = run.project.folder
    manifest = read_manifest(folder.published)
    paths = folder.paths(manifest, table.name) if manifest else []
    return pl.scan_parquet(paths, glob=False) if paths else table.empty().lazy()


def publish(run: Run, report: dict[str, int]) -> Report:
    staging = run.staging
    check_agreement(staging)
    before, now = (
        each.select("doc_id", "doc").collect()
        for each in (published(run, DOCUMENTS), staging.scan(DOCUMENTS))
    )
    both = now.join(before, on="doc_id")
    old_pages, pages = (
        each.select("entity_id").collect() for each in (published(run, PAGES), staging.scan(PAGES))
    )
    kept_pages = pages.join(old_pages, on="entity_id").height
    changes = {
        "documents added": now.height - both.height,
        "documents changed": both.filter(pl.col("doc") != pl.col("doc_right")).height,
        "documents removed": before.height - both.height,
        "pages added": pages.height - kept_pages,
        "pages removed": old_pages.height - kept_pages,
        **report,
    }
    staging.notes.changes = changes
    staging.notes.counts = {
        "documents": now.height,
        "entities": staging.scan(REGISTRY).select(pl.len()).collect().item(),
        "pages": pages.height,
        "skipped": staging.scan(SKIPPED).select(pl.len()).collect().item(),
        "repeated ids": int(now["doc_id"].str.contains("~[0-9a-f]{10}$").sum()),
    }
    advisers.prune(run)
    # A correction may name what only a restricted document holds.
    if run.is_partial:
        staging.notes.unmatched = []
    failure = staging.notes.failure
    staging.publish(run.grace_seconds)
    if failure:
        raise CorpusMapError(f"revoked documents were removed and nothing else changed: {failure}")
    return {**changes}


def withdraw(run: Run) -> None:
    """Remove the pages and all tables but the cached work on documents that are still staged."""
    staging, manifest = run.staging, run.staging.manifest
    run.project.folder.published.unlink(missing_ok=True)
    Files(staging).finish(WRITTEN.empty(), [])
    present = staging.scan(CONTENTS).select("doc").collect().to_series()
    kept = {table.name for table in (CONTENTS, FILES, SKIPPED, MENTIONS, EXTRACTED)}
    manifest.files = {n: files for n, files in manifest.files.items() if n.split(":")[0] in kept}
    manifest.steps, manifest.retired = {}, {}
    staging.notes.unmatched = []
    for table in MENTIONS, EXTRACTED:
        for name in manifest.entries(table.name):
            Parts(staging, table, name.partition(":")[2]).keep(present)
    staging.save()
    staging.sweep()
    advisers.prune(run)
