"""The files of each source, read into documents."""

import dagster as dg

from corpusmap_pipeline.assets import checks, metadata
from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.documents import stage
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS


def define(wiring: Wiring) -> dg.AssetsDefinition:
    upstream = dict.fromkeys(key for keys in wiring.deps.values() for key in keys)

    @wiring.asset(
        "documents",
        DOCUMENTS,
        # An upstream asset may have partitions of its own, such as days.
        upstream=[dg.AssetDep(key, partition_mapping=dg.AllPartitionMapping()) for key in upstream],
        by_source=_partition,
        cached=lambda run: run.staging.scan(CONTENTS),
        checked={
            "no_sudden_fall": checks.no_fall(DOCUMENTS),
            "nothing_skipped": checks.NOTHING_SKIPPED,
        },
    )
    def documents(run: Run, context: dg.AssetExecutionContext) -> Report:
        wiring.clean_history(run, context)
        return stage.refresh(run, wiring.sources(run, context))

    return documents


def _partition(run: Run, source: str) -> Report:
    rows = run.staging.scan(DOCUMENTS).filter(source=source)
    return metadata.of_partition(rows) | metadata.of_skips(run, source)
