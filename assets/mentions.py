"""What each document names."""

import dagster as dg

from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.mentions import stage
from corpusmap_pipeline.storage.tables import MENTIONS


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset("mentions", MENTIONS, after=["documents", "catalog"], by_source=True)
    def mentions(run: Run, context: dg.AssetExecutionContext) -> Report:
        return stage.refresh(run, wiring.sources(run, context))

    return mentions
