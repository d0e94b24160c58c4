"""The wiring to Dagster: assets, job, schedule and instance. Nothing else here imports Dagster."""

import os
import time
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import dagster as dg

from corpusmap_pipeline.assets import STAGES
from corpusmap_pipeline.assets.wiring import Session, Wiring
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.project import Project, locate
from corpusmap_pipeline.run import Options
from corpusmap_pipeline.storage.manifest import read_manifest

os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
JOB = "corpusmap_refresh"
OPTIONS = {
    "force": dg.Field(bool, False, description="Redo cached work."),
    "since": dg.Field(dg.Noneable(str), None, description="With force: the first date to redo."),
    "until": dg.Field(dg.Noneable(str), None, description="With force: the last date to redo."),
    "allow_deletions": dg.Field(bool, False, description="Accept a missing or shrunken source."),
    "strict": dg.Field(bool, False, description="Fail if any file or record is skipped."),
}


def definitions(project: Project) -> dg.Definitions:
    """The assets of the project's map and of its audiences' maps, with their job and schedule."""
    wirings = [Wiring(each) for each in project.with_audiences()]
    assets = [asset for wiring in wirings for asset in _assets(wiring)]
    job = dg.define_asset_job(JOB, assets, executor_def=dg.in_process_executor)
    when, tags = project.settings.schedule, _range(list(project.sources))
    try:
        nightly = dg.ScheduleDefinition(
            name="corpusmap_nightly",
            job=job,
            cron_schedule=when.cron,
            execution_timezone=when.timezone,
            default_status=dg.DefaultScheduleStatus.RUNNING,
            execution_fn=lambda _: dg.RunRequest(tags=tags),
        )
    except dg.DagsterInvalidDefinitionError as error:
        raise CorpusMapError(f"[schedule] in the settings: {error}") from None
    freshness = [_freshness(wiring) for wiring in wirings]
    follower = dg.AutomationConditionSensorDefinition(
        "corpusmap_follow",
        target=dg.AssetSelection.groups(*(wiring.resource for wiring in wirings)),
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    return dg.Definitions(
        assets=assets,
        asset_checks=freshness,
        jobs=[job],
        schedules=[nightly],
        sensors=[follower],
        resources={wiring.resource: _resource(wiring.project) for wiring in wirings},
    )


def from_environment() -> dg.Definitions:
    """For `corpusmap ui` and `dagster dev`: the map in CORPUSMAP_MAP, else `corpus-map`."""
    named = (os.environ.get(f"CORPUSMAP_{name}") for name in ("CORPUS", "MAP", "CONFIG"))
    in_process = dg.Definitions(executor=dg.in_process_executor)
    return dg.Definitions.merge(definitions(locate(*named)), in_process)


def materialise(session: Session, sources: Sequence[str]) -> None:
    """Run the same job here and now, and record it in the map's instance."""
    project = session.run.project
    wiring, assets = Wiring(project), _assets(Wiring(project))
    everything = list(project.sources)
    # One run takes a range of partitions, so sources that are not neighbours go one by one.
    ranges = [everything] if set(sources) == set(everything) else [[each] for each in sources]
    job = dg.Definitions(
        assets,
        jobs=[dg.define_asset_job(JOB, executor_def=dg.in_process_executor)],
        resources={wiring.resource: dg.ResourceDefinition.hardcoded_resource(session)},
    ).resolve_job_def(JOB)
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    with dg.DagsterInstance.from_config(str(prepare_instance(project))) as instance:
        for chosen in ranges:
            try:
                job.execute_in_process(quiet, instance, tags=_range(chosen))
            except dg.DagsterExecutionInterruptedError:
                raise KeyboardInterrupt from None


def prepare_instance(project: Project) -> Path:
    project.instance.mkdir(mode=0o700, exist_ok=True)
    if not (settings := project.instance / "dagster.yaml").exists():
        settings.write_bytes(shipped("dagster.yaml"))
    return project.instance


def shipped(name: str) -> bytes:
    return (files("corpusmap_pipeline.templates") / name).read_bytes()


def _assets(wiring: Wiring) -> list[dg.AssetsDefinition]:
    return [import_module(f"corpusmap_pipeline.assets.{name}").define(wiring) for name in STAGES]


def _range(sources: list[str]) -> dict[str, str]:
    tag = "dagster/asset_partition_range"
    return {f"{tag}_start": sources[0], f"{tag}_end": sources[-1]}


def _resource(project: Project) -> dg.ResourceDefinition:
    @dg.resource(config_schema=OPTIONS)
    def session(context: dg.InitResourceContext) -> Iterator[Session]:
        # The settings are read again for each run, so that a new restriction applies at once.
        with Session(project.reloaded, Options(**context.resource_config)) as opened:
            yield opened

    return session


def _freshness(wiring: Wiring) -> dg.AssetChecksDefinition:
    limit = wiring.project.settings.schedule.stale_after_hours

    @dg.asset_check(
        asset=wiring.key("entity_pages"),
        description=f"The map was published in the last {limit:g} hours.",
        automation_condition=dg.AutomationCondition.cron_tick_passed("0 */6 * * *"),
    )
    def is_fresh() -> dg.AssetCheckResult:
        manifest = read_manifest(wiring.project.folder.published)
        hours = (time.time() - (manifest.published_at if manifest else 0)) / 3600
        return dg.AssetCheckResult(
            passed=hours <= limit, severity=dg.AssetCheckSeverity.WARN, metadata={"hours": hours}
        )

    return is_fresh
