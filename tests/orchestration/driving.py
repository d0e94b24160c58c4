"""Stands in for Dagster's launcher and daemon, so that a test needs no other process."""

from pathlib import Path

import dagster as dg

from corpusmap_pipeline.definitions import JOB, definitions
from corpusmap_pipeline.orchestration.instance import shipped
from corpusmap_pipeline.runs.project import locate


def instance_in(home: Path) -> dg.DagsterInstance:
    home.mkdir(exist_ok=True)
    (home / "dagster.yaml").write_bytes(shipped("dagster.yaml"))
    return dg.DagsterInstance.from_config(str(home))


def materialise(*names, instance=None, source=None, raise_on_error=None, **options):
    """Run these assets of the map in the current folder, or all of them."""
    return (
        definitions(locate())
        .resolve_job_def(JOB)
        .execute_in_process(
            {"resources": {"corpusmap": {"config": options}}},
            instance,
            partition_key=source,
            asset_selection=[dg.AssetKey(name) for name in names] or None,
            raise_on_error=bool(names) if raise_on_error is None else raise_on_error,
        )
    )


def shown(instance, asset, source=None):
    """The metadata that the UI shows of an asset, or of one of its partitions."""
    key = dg.AssetKey.from_user_string(asset)
    wanted = dg.AssetRecordsFilter(key, asset_partitions=[source] if source else None)
    (record,) = instance.fetch_materializations(wanted, limit=1).records
    return {name: each.value for name, each in record.asset_materialization.metadata.items()}


def work(instance, asset, source=None):
    found = shown(instance, asset, source)
    return tuple(found[f"documents {what}"] for what in ("new or changed", "redone", "reused"))


class Sensor:
    def __init__(self, instance, name="corpusmap_follow", defs=None):
        self.instance, self.cursor = instance, None
        self.defs = defs or definitions(locate())
        self.sensor = self.defs.resolve_sensor_def(name)

    def tick(self):
        """Run what it requests. Gives those runs' results, or its reason for skipping."""
        context = dg.build_sensor_context(self.instance, self.cursor, definitions=self.defs)
        tick = self.sensor.evaluate_tick(context)
        self.cursor = tick.cursor
        job = self.defs.resolve_job_def(self.sensor.job_name)
        results = [
            job.execute_in_process(
                each.run_config,
                self.instance,
                asset_selection=each.asset_selection,
                tags=each.tags,
                raise_on_error=False,
            )
            for each in tick.run_requests
        ]
        return results or tick.skip_message
