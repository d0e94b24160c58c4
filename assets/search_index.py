"""What search reads: every document's terms and text, and the graph over them."""

import dagster as dg

from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.search_index import stage
from corpusmap_pipeline.storage.tables import DOCUMENTS, SEARCH_INDEX


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset(
        "search_index",
        SEARCH_INDEX,
        after=["relations"],
        cached=lambda run: run.staging.published(DOCUMENTS),
    )
    def search_index(run: Run, context: dg.AssetExecutionContext) -> Report:
        report = stage.refresh(run)
        run.processed["search_index", ""] = int(report["documents indexed"])
        return report

    return search_index
