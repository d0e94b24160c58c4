"""The files of each source, read into documents."""

import dagster as dg

from corpusmap_pipeline.assets import checks
from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.documents import stage
from corpusmap_pipeline.storage.tables import DOCUMENTS


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset(
        "documents",
        DOCUMENTS,
        by_source=True,
        checked={"no_sudden_fall": checks.no_fall(DOCUMENTS)},
    )
    def documents(run: Run, context: dg.AssetExecutionContext) -> Report:
        wiring.clean_history(run, context)
        return stage.refresh(run, wiring.sources(run, context))

    return documents
