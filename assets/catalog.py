"""The kinds of thing that recur in the corpus."""

import dagster as dg

from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.catalog import stage
from corpusmap_pipeline.storage.tables import CATALOG


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset("catalog", CATALOG, after=["documents"])
    def catalog(run: Run, context: dg.AssetExecutionContext) -> Report:
        return stage.refresh(run)

    return catalog
