"""Which entities each document has."""

import dagster as dg

from corpusmap_pipeline.assets import checks
from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.links import stage
from corpusmap_pipeline.storage.tables import LINKS


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset(
        "links",
        LINKS,
        after=["registry"],
        checked={
            "no_dangling_links": checks.NO_DANGLING_LINKS,
            "two_documents_to_a_page": checks.TWO_DOCUMENTS_TO_A_PAGE,
        },
    )
    def links(run: Run, context: dg.AssetExecutionContext) -> Report:
        return stage.refresh(run)

    return links
