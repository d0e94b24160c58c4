"""Stages what a source holds: its `contents`, and the tables that say how they were read."""

from collections import Counter

import polars as pl

from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.documents import revocations
from corpusmap_pipeline.stages.documents.outcome import Outcome
from corpusmap_pipeline.stages.documents.source_files import complete
from corpusmap_pipeline.stages.documents.versions import Version
from corpusmap_pipeline.storage.parts import Parts, among
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS, ENTRIES, FILES, PASSED_OVER, SKIPPED


def as_it_is(run: Run, outcome: Outcome) -> None:
    """Stage the source as it has just been read."""
    staging, source, docs = run.staging, outcome.source, outcome.kept()
    _store_documents(staging, source, docs, outcome.entries)
    skipped = SKIPPED.of(sorted(set(outcome.skipped)))
    _store_files(staging, source, outcome.files, skipped, outcome.passed_over)
    run.processed["documents", source] = docs.n_unique() - outcome.reused


def as_it_was(run: Run, outcome: Outcome, revoked: pl.Series) -> None:
    """Stage the source as the map holds it, less what is revoked."""
    staging, source = run.staging, outcome.source
    closed = {*outcome.withheld, *outcome.before.filter(among(revoked))["file"]}
    is_closed = pl.col("file").is_in(list(closed))
    files = {name: version for name, version in outcome.recorded.items() if name not in closed}
    lost = revocations.lost_skips(run, outcome).filter(is_closed)
    skipped = staging.read(SKIPPED, source).filter(~pl.col("path").is_in(lost["path"].implode()))
    counted = staging.read(PASSED_OVER, source).filter(~is_closed)
    passed_over = Counter({(file, reason): n for file, reason, n in counted.iter_rows()})
    _store_documents(staging, source, outcome.before.filter(~among(revoked))["doc"], [])
    _store_files(staging, source, files, skipped, passed_over)


def _store_documents(
    staging: Staging, source: str, docs: pl.Series, new_entries: list[pl.DataFrame]
) -> None:
    """Keep these documents. An earlier entry stays if none of its documents has a new one."""
    Parts(staging, CONTENTS, source).keep(docs)
    new = pl.concat([ENTRIES.empty(), *new_entries])
    earlier = complete(
        staging.read(ENTRIES, source), docs.filter(~docs.is_in(new["doc"].implode()))
    )
    entries = pl.concat([earlier, new]).unique(["entry", "doc"], maintain_order=True)
    staging.write(ENTRIES, complete(entries, docs).rechunk(), source)


def _store_files(
    staging: Staging,
    source: str,
    files: dict[str, Version],
    skipped: pl.DataFrame,
    passed_over: Counter[tuple[str, str]],
) -> None:
    """A count names its file only where that file's reading is cached."""
    counts: Counter[tuple[str, str]] = Counter()
    for (file, reason), count in passed_over.items():
        counts[file if file in files else "", reason] += count
    staging.write(FILES, FILES.of([(name, *files[name]) for name in sorted(files)]), source)
    staging.write(SKIPPED, skipped, source)
    staging.write(PASSED_OVER, PASSED_OVER.of([(*k, counts[k]) for k in sorted(counts)]), source)
