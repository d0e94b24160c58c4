"""The pages themselves. This last asset publishes the map."""

import dagster as dg

from corpusmap_pipeline.assets import metadata
from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages import publishing
from corpusmap_pipeline.stages.entity_pages import stage
from corpusmap_pipeline.storage.tables import PAGES


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset("entity_pages", PAGES, after=["search_index"])
    def entity_pages(run: Run, context: dg.AssetExecutionContext) -> Report:
        return publishing.publish(run, stage.refresh(run)) | metadata.of_map(run)

    return entity_pages
