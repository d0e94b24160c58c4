"""The end of a build: check that the stages agree, note what changed, and show the result."""

from itertools import takewhile

import polars as pl

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.entity_pages.writing import Files
from corpusmap_pipeline.storage.manifest import Entry
from corpusmap_pipeline.storage.parts import Parts
from corpusmap_pipeline.storage.recovery import READ_FROM_SOURCES
from corpusmap_pipeline.storage.staging import MODES, Staging
from corpusmap_pipeline.storage.tables import (
    CONTENTS,
    DOCUMENTS,
    EXTRACTED,
    MENTIONS,
    PAGES,
    PASSED_OVER,
    REGISTRY,
    SKIPPED,
)

UPSTREAM = ("documents", "catalog", "mentions", "registry", "links", "relations", "search_index")


def check_agreement(staging: Staging, stage: str = "entity_pages") -> None:
    """Raise unless every stage before this one has seen the staged documents."""
    sources = staging.manifest.sources("contents")
    needed = {*UPSTREAM, *(str(Entry("mentions", source)) for source in sources)} - {"mentions"}
    undone = (*staging.behind(), *(needed - staging.manifest.steps.keys()))
    late = {Entry.parse(name).name for name in undone}
    if names := [name for name in takewhile(stage.__ne__, UPSTREAM) if name in late]:
        raise CorpusMapError(f"materialise {', '.join(names)} before {stage}")


def publish(run: Run, report: dict[str, int]) -> Report:
    staging = run.staging
    check_agreement(staging)
    before, now = (
        each.select("doc_id", "doc").collect()
        for each in (staging.published(DOCUMENTS), staging.scan(DOCUMENTS))
    )
    both = now.join(before, on="doc_id")
    old_pages, pages = (
        each.select("entity_id").collect()
        for each in (staging.published(PAGES), staging.scan(PAGES))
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
    by_reason = staging.scan(PASSED_OVER).group_by("reason").agg(pl.col("count").sum())
    staging.notes.passed_over = dict(by_reason.sort("reason").collect().iter_rows())
    advisers.prune(run)
    # A correction may name what only a restricted document holds.
    if run.is_partial:
        staging.notes.unmatched = []
    failure = staging.notes.failure
    _publish_and_open(run)
    if failure:
        raise CorpusMapError(f"revoked documents were removed and nothing else changed: {failure}")
    return {**changes}


def _publish_and_open(run: Run) -> None:
    """Open the folder as `readable_by` says, once it holds nothing that those users cannot read."""
    notes, wanted = run.staging.notes, run.project.readable_by
    has_changed, notes.readable_by = notes.readable_by != wanted, wanted
    # Files of earlier states were written for other readers, so they get no grace.
    run.staging.publish(0 if has_changed else run.grace_seconds)
    if has_changed:
        run.project.folder.root.chmod(MODES[wanted])


def withdraw(run: Run) -> None:
    """Remove the pages and all tables but the cached work on documents that are still staged."""
    staging, manifest = run.staging, run.staging.manifest
    run.project.folder.published.unlink(missing_ok=True)
    Files(staging).finish()
    present = staging.scan(CONTENTS).select("doc").collect().to_series()
    kept = {table.name for table in (*READ_FROM_SOURCES, MENTIONS, EXTRACTED)}
    manifest.files = {
        k: files for k, files in manifest.files.items() if Entry.parse(k).name in kept
    }
    manifest.steps, manifest.retired = {}, {}
    staging.notes.unmatched = []
    for table in MENTIONS, EXTRACTED:
        for source in manifest.sources(table.name):
            Parts(staging, table, source).keep(present)
    staging.save()
    staging.sweep()
    advisers.prune(run)
