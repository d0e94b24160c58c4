"""What documents and directories state of each entity."""

import dagster as dg

from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.relations import stage
from corpusmap_pipeline.storage.tables import RELATIONS


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset("relations", RELATIONS, after=["links"])
    def relations(run: Run, context: dg.AssetExecutionContext) -> Report:
        return stage.refresh(run)

    return relations
