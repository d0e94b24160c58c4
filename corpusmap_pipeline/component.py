"""CorpusMap as a Dagster Component, for `dg` and `defs.yaml`."""

import dagster as dg
from pydantic import Field

from corpusmap_pipeline.definitions import definitions
from corpusmap_pipeline.paths import DEFAULT_MAP
from corpusmap_pipeline.runs.project import locate


class CorpusMapComponent(dg.Component, dg.Model, dg.Resolvable):
    """The assets, checks, jobs, schedules and sensors of one CorpusMap map.

    Paths start from the root of the Dagster project.
    """

    config: str = Field(description="The settings file, which names the corpus or its sources.")
    map: str = Field(DEFAULT_MAP, description="The map's folder.")
    key_prefix: str | None = Field(
        None, description="Starts every asset key and name, so that several maps load together."
    )

    def build_defs(self, context: dg.ComponentLoadContext) -> dg.Definitions:
        root = context.project_root
        project = locate(map_dir=root / self.map, config=root / self.config)
        return definitions(project, key_prefix=self.key_prefix)
