"""What search reads: every document's terms and text, and the graph over them."""

import dagster as dg

from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.search_index import stage
from corpusmap_pipeline.storage.tables import SEARCH_INDEX


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset("search_index", SEARCH_INDEX, after=["links"])
    def search_index(run: Run, context: dg.AssetExecutionContext) -> Report:
        return stage.refresh(run)

    return search_index
