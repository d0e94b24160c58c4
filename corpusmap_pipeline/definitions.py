"""The Dagster definitions of a project: its assets, job, schedules, sensor and instance."""

import os
import sqlite3
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import dagster as dg
from dagster._core.errors import DagsterAssetCheckFailedError
from sqlalchemy.exc import DBAPIError

from corpusmap_pipeline.assets import STAGES, following, history
from corpusmap_pipeline.assets.wiring import Session, Wiring
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.runs.project import DEFAULT_MAP, Project, locate, remembered
from corpusmap_pipeline.runs.run import Options
from corpusmap_pipeline.settings import FILE_NAME
from corpusmap_pipeline.storage.manifest import MapFolder, read_manifest, write_durably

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
    if len({wiring.resource for wiring in wirings}) < len(wirings):
        raise CorpusMapError("two audiences have names that differ only in case, accents, _ or -")
    assets = [asset for wiring in wirings for asset in _assets(wiring)]
    job = dg.define_asset_job(JOB, assets, executor_def=dg.in_process_executor)
    when, tags = project.settings.schedule, wirings[0].range(list(project.sources))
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
        raise CorpusMapError(
            f"[schedule] in the settings: {' '.join(str(error).split())}"
        ) from None
    freshness = [_freshness(wiring) for wiring in wirings]
    watch = dg.ScheduleDefinition(
        name="corpusmap_watch",
        job=dg.define_asset_job("corpusmap_freshness", dg.AssetSelection.checks(*freshness)),
        cron_schedule="30 */6 * * *",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )

    @dg.sensor(job=job, minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
    def corpusmap_follow(context: dg.SensorEvaluationContext) -> list[dg.RunRequest]:
        """Runs the later assets once, after a backfill or an asset that was rerun alone."""
        return [each for wiring in wirings if (each := following.request(wiring, context.instance))]

    return dg.Definitions(
        assets=assets,
        asset_checks=freshness,
        jobs=[job],
        schedules=[nightly, watch],
        sensors=[corpusmap_follow],
        resources={wiring.resource: _resource(wiring.project) for wiring in wirings},
    )


def from_environment() -> dg.Definitions:
    """For `corpusmap ui`: the map in CORPUSMAP_MAP, else `corpus-map`."""
    return _alone(locate(*_named()))


def in_checkout() -> dg.Definitions:
    """For `dagster dev`: the same, or the example where there is neither a map nor settings."""
    is_own = any(_named()) or remembered(MapFolder(Path(DEFAULT_MAP))) or Path(FILE_NAME).exists()
    return from_environment() if is_own else _alone(locate("examples/company"))


def _named() -> list[str | None]:
    return [os.environ.get(f"CORPUSMAP_{name}") for name in ("CORPUS", "MAP", "CONFIG")]


def _alone(project: Project) -> dg.Definitions:
    """With no other assets about, ad hoc runs can do without a process for each step too."""
    in_process = dg.Definitions(executor=dg.in_process_executor)
    return dg.Definitions.merge(definitions(project), in_process)


def materialise(session: Session, sources: Sequence[str]) -> None:
    """Run the same job here and now, and record it in the map's instance."""
    project = session.run.project
    wiring, everything = Wiring(project), list(project.sources)
    job = dg.Definitions(
        _assets(wiring),
        asset_checks=[_freshness(wiring)],
        jobs=[dg.define_asset_job(JOB, executor_def=dg.in_process_executor)],
        resources={wiring.resource: dg.resource(lambda context: session.serving(context))},
    ).resolve_job_def(JOB)
    # One run takes a range of partitions, so chosen sources go one by one. The last publishes.
    *first, last = (
        [everything] if {*sources} == {*everything} else [[n] for n in sorted({*sources})]
    )
    by_source = [wiring.key(name) for name in STAGES[: STAGES.index("mentions") + 1]]
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    try:
        with (
            instance_home(project) as home,
            dg.DagsterInstance.from_config(home) as instance,
            warnings.catch_warnings(),
        ):
            # Dagster cannot close an event loop of its own inside a notebook's. It never used it.
            warnings.filterwarnings("ignore", "coroutine .*shutdown_asyncgens")
            for chosen in first:
                job.execute_in_process(
                    quiet, instance, asset_selection=by_source, tags=wiring.range(chosen)
                )
            job.execute_in_process(quiet, instance, tags=wiring.range(last))
    except CorpusMapError as recorded:
        (project.folder.internal / history.FAILURE).unlink(missing_ok=True)
        raise session.error or recorded from None
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except DagsterAssetCheckFailedError as error:
        raise CorpusMapError(f"the map was not published: {error}") from None
    except (DBAPIError, sqlite3.Error) as error:
        raise CorpusMapError(
            f"{project.instance}: cannot record the run ({getattr(error, 'orig', error)}); "
            "free some disk space, or delete this folder to start a new history of runs"
        ) from None


@contextmanager
def instance_home(project: Project) -> Iterator[str]:
    """The folder of the project's instance, set up, under a name that Dagster can use."""
    project.instance.mkdir(mode=0o700, exist_ok=True)
    history.drop_old_events(project.instance)
    if not (settings := project.instance / "dagster.yaml").exists():
        write_durably(settings, shipped("dagster.yaml"))
    if not set("[?%") & set(str(project.instance)):
        yield str(project.instance)
        return
    # Dagster reads the path as a glob and as a URL. It would miss that telemetry is off.
    with TemporaryDirectory() as folder:
        (link := Path(folder, "dagster")).symlink_to(project.instance)
        yield str(link)


def shipped(name: str) -> bytes:
    return (files("corpusmap_pipeline.templates") / name).read_bytes()


def _assets(wiring: Wiring) -> list[dg.AssetsDefinition]:
    return [import_module(f"corpusmap_pipeline.assets.{name}").define(wiring) for name in STAGES]


def _resource(project: Project) -> dg.ResourceDefinition:
    @dg.resource(config_schema=OPTIONS)
    def session(context: dg.InitResourceContext) -> Iterator[Session]:
        # The settings are read again for each run, so that a new restriction applies at once.
        with Session(project.reloaded, Options(**context.resource_config)) as opened:
            # Dagster starts resources in the order of their keys, so waiting runs cannot deadlock.
            # A map that does not open fails in its own assets, and the other audiences go on.
            with suppress(CorpusMapError):
                opened.serving(context)
            yield opened

    return session


def _freshness(wiring: Wiring) -> dg.AssetChecksDefinition:
    limit = wiring.project.settings.schedule.stale_after_hours

    @dg.asset_check(
        asset=wiring.key("entity_pages"),
        description=f"The map was published in the last {limit:g} hours.",
    )
    def is_fresh() -> dg.AssetCheckResult:
        manifest = read_manifest(wiring.project.folder.published)
        hours = (time.time() - (manifest.published_at if manifest else 0)) / 3600
        return dg.AssetCheckResult(
            passed=hours <= limit, severity=dg.AssetCheckSeverity.WARN, metadata={"hours": hours}
        )

    return is_fresh
