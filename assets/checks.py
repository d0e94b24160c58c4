"""What must be true of the staged tables. Dagster shows these as asset checks."""

from collections.abc import Callable
from dataclasses import dataclass

import dagster as dg
import numpy as np
import polars as pl

from corpusmap_pipeline.assets.metadata import count, is_record
from corpusmap_pipeline.readers.formats import format_of, suffix_of
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.storage.tables import DOCUMENTS, LINKS, PAGES, REGISTRY, SKIPPED, Table

SUDDEN_FALL = 0.2
MOST_FILES_LISTED = 20


@dataclass(frozen=True)
class Check:
    meaning: str
    faults: Callable[[Run], int]
    blocking: bool = True  # a failure stops the map from being published
    # Markdown that says where the faults are. `build` tells of these in its own words.
    details: Callable[[Run], str] | None = None

    def result(self, name: str, run: Run) -> dg.AssetCheckResult:
        faults = self.faults(run)
        shown: dict[str, int | dg.MarkdownMetadataValue] = {"faults": faults}
        if faults and self.details:
            shown["details"] = dg.MetadataValue.md(self.details(run))
        elif faults and not self.blocking:
            run.warnings.append(f"check {name} failed. It expects: {self.meaning}")
        severity = dg.AssetCheckSeverity.ERROR if self.blocking else dg.AssetCheckSeverity.WARN
        return dg.AssetCheckResult(
            check_name=name, passed=not faults, severity=severity, metadata=shown
        )


def rows(run: Run, table: Table) -> int:
    return count(run.staging.scan(table))


def unique(table: Table) -> Check:
    def repeats(run: Run) -> int:
        keys = run.staging.scan(table).select(pl.struct(table.key).hash())
        ordered = np.sort(keys.collect(engine="streaming").to_series().to_numpy())
        return int((ordered[1:] == ordered[:-1]).sum())

    return Check(f"No two rows have the same {' and '.join(table.key)}.", repeats)


def no_fall(table: Table) -> Check:
    def lost(run: Run) -> int:
        before, now = count(run.staging.published(table)), rows(run, table)
        return before - now if now < (1 - SUDDEN_FALL) * before else 0

    meaning = f"`{table.name}` keeps {1 - SUDDEN_FALL:.0%} of the rows of the published map."
    return Check(meaning, lost, blocking=False)


def _dangling(run: Run) -> int:
    links, scan = run.staging.scan(LINKS), run.staging.scan
    return count(links.join(scan(REGISTRY), on="entity_id", how="anti")) + count(
        links.join(scan(DOCUMENTS), on="doc", how="anti")
    )


def _thin_pages(run: Run) -> int:
    scan = run.staging.scan
    spread = (
        scan(LINKS)
        .join(scan(DOCUMENTS).select("doc", file=pl.col("path").hash()), on="doc")
        .group_by("entity_id")
        .agg(least=pl.min("file"), greatest=pl.max("file"))
        .filter(pl.col("least") < pl.col("greatest"))
    )
    return count(scan(PAGES).join(spread, on="entity_id", how="anti"))


def _skips_by_file(run: Run) -> str:
    """A table of the skipped files. It numbers them, since Dagster's history holds no name."""
    file = pl.when(pl.col("file") == "").then("path").otherwise("file")
    files = (
        run.staging.read(SKIPPED)
        .group_by("source", file=file)
        .agg(rows=pl.len(), records=is_record().sum())
        .sort("rows", "source", "file", descending=[True, False, False])
    )
    lines = ["| File | Source | Type | Skipped |", "|---|---|---|---|"]
    listed = files.head(MOST_FILES_LISTED).select("source", "file", "records").iter_rows()
    for number, (source, name, records) in enumerate(listed, 1):
        what = f"{records:,} record{'s' * (records > 1)}" if records else "the file"
        kind = suffix_of(name) if format_of(name) else "other"  # an odd suffix may be a name
        lines.append(f"| {number} | `{source}` | {kind} | {what} |")
    if files.height > MOST_FILES_LISTED:
        lines.append(f"\nThe first {MOST_FILES_LISTED} of {files.height:,} files are listed.")
    lines.append('\nFor their names and the reasons, run `corpusmap sql "FROM skipped"`.')
    return "\n".join(lines)


NOTHING_SKIPPED = Check(
    "Every file and record of every source could be read.",
    lambda run: rows(run, SKIPPED),
    blocking=False,
    details=_skips_by_file,
)
NO_DANGLING_LINKS = Check("Every link joins a known entity to a known document.", _dangling)
TWO_DOCUMENTS_TO_A_PAGE = Check("Every page links to two or more files.", _thin_pages)
