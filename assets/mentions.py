"""What each document names."""

import dagster as dg

from corpusmap_pipeline.assets import metadata
from corpusmap_pipeline.assets.wiring import FORCED_SOURCES, Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.mentions import stage
from corpusmap_pipeline.storage.tables import EXTRACTED, MENTIONS


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset(
        "mentions",
        MENTIONS,
        after=["documents", "catalog"],
        by_source=_partition,
        cached=lambda run: run.staging.scan(EXTRACTED),
    )
    def mentions(run: Run, context: dg.AssetExecutionContext) -> Report:
        forced = context.run.tags.get(FORCED_SOURCES)
        chosen = wiring.sources(run, context) if forced is None else forced.split(",")
        report = stage.refresh(run, chosen)
        del report["documents extracted"]  # each partition shows its own
        return report

    return mentions


def _partition(run: Run, source: str) -> Report:
    failed = run.staging.notes.unfinished.get(source, 0)
    return metadata.of_partition(run.staging.scan(MENTIONS, source)) | {
        "documents that failed": failed
    }
