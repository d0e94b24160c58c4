"""Which thing each name is."""

import dagster as dg

from corpusmap_pipeline.assets import checks
from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.registry import stage
from corpusmap_pipeline.storage.tables import REGISTRY


def define(wiring: Wiring) -> dg.AssetsDefinition:
    @wiring.asset(
        "registry",
        REGISTRY,
        after=["mentions"],
        checked={"no_sudden_fall": checks.no_fall(REGISTRY)},
    )
    def registry(run: Run, context: dg.AssetExecutionContext) -> Report:
        return stage.refresh(run)

    return registry
