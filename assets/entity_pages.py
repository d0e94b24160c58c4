"""The pages themselves. This last asset publishes the map."""

import dagster as dg
from corpusmap_pipeline.assets.wiring import Wiring, event_log

from corpusmap_pipeline import previews
from corpusmap_pipeline.entity_pages import stage
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.run import Report, Run
from corpusmap_pipeline.storage.tables import PAGES


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset("entity_pages", PAGES, after=["search_index"])
    def entity_pages(run: Run, context: dg.AssetExecutionContext) -> Report:
        report = stage.refresh(run)
        previews.erase_old(run, event_log(context), current=context.run.run_id)
        if run.failures:
            raise CorpusMapError(f"revoked documents were removed, but {run.failures[0]}")
        return report

    return entity_pages
