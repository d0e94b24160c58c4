"""The Dagster definitions of a project: its assets, jobs, schedules and sensors."""

import json
import os
import re
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

import dagster as dg
from dagster._core.definitions.unresolved_asset_job_definition import UnresolvedAssetJobDefinition

from corpusmap_pipeline.assets import STAGES, following, session, upstream
from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.digests import digest
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.paths import DEFAULT_MAP
from corpusmap_pipeline.runs.project import Project, locate, remembered
from corpusmap_pipeline.settings import FILE_NAME
from corpusmap_pipeline.storage.manifest import MapFolder, read_manifest

os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
JOB = "corpusmap_refresh"
# Given one map and its cursor: a run to start or the reason not to, and the new cursor.
Request = Callable[
    [Wiring, dg.DagsterInstance, int | None], tuple[dg.RunRequest | dg.SkipReason, int | None]
]


def definitions(project: Project, key_prefix: str | Sequence[str] | None = None) -> dg.Definitions:
    """The assets of the project's map and of its audiences' maps, with all that runs them.

    With the `key_prefix` "kb", the assets are `kb/documents` and so on, and the names of the
    resources, jobs, schedules and sensors start with `kb_`.
    """
    claims = dict(map(_claim, project.with_audiences()))
    return dg.Definitions.merge(
        _definitions(project, _parts(key_prefix)), dg.Definitions(resources=claims)
    )


def _claim(project: Project) -> tuple[str, dg.ResourceDefinition]:
    """An unused resource named after the map's folder.

    Two maps in one folder would overwrite each other. Dagster refuses to merge two resources
    with one key, so they do not load together.
    """
    root = project.folder.root
    name = re.sub(r"\W", "_", root.name, flags=re.ASCII)
    return (
        f"one_map_per_folder__{name}_{digest(str(root))[:8]}",
        dg.ResourceDefinition.none_resource("Keeps a second map out of this map's folder."),
    )


def _definitions(project: Project, prefix: tuple[str, ...] = ()) -> dg.Definitions:
    wirings = [Wiring(each, prefix) for each in project.with_audiences()]
    if len({wiring.resource for wiring in wirings}) < len(wirings):
        raise CorpusMapError("two audiences have names that differ only in case, accents, _ or -")
    _check_deps(wirings)
    name = wirings[0].name
    made = [asset for wiring in wirings for asset in assets(wiring)]
    job = dg.define_asset_job(
        name(JOB),
        made,
        description="Refreshes the map: the chosen partitions, or else every source.",
        executor_def=dg.in_process_executor,
    )
    every_source = wirings[0].range(list(project.sources))
    fresh = [freshness(wiring) for wiring in wirings]
    watch = dg.ScheduleDefinition(
        name=name("corpusmap_watch"),
        job=dg.define_asset_job(name("corpusmap_freshness"), dg.AssetSelection.checks(*fresh)),
        cron_schedule="30 */6 * * *",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    purpose = "Runs the later assets once, after a backfill or an asset that was rerun alone."
    sensors = [_sensor(name("corpusmap_follow"), purpose, following.request, wirings, job)]
    if wirings[0].deps:
        purpose = "Refreshes a source after one of its `deps` has been materialised."
        sensors.append(_sensor(name("corpusmap_upstream"), purpose, upstream.request, wirings, job))
    return dg.Definitions(
        assets=made,
        asset_checks=fresh,
        jobs=[job],
        schedules=[_nightly(wirings[0], job), watch],
        sensors=sensors,
        resources={
            wiring.resource: session.resource(wiring.project, job.name, every_source)
            for wiring in wirings
        },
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
    """The definitions for a code location of their own, in which every run uses one process."""
    in_process = dg.Definitions(executor=dg.in_process_executor)
    return dg.Definitions.merge(_definitions(project), in_process)


def assets(wiring: Wiring) -> list[dg.AssetsDefinition]:
    return [import_module(f"corpusmap_pipeline.assets.{name}").define(wiring) for name in STAGES]


def _parts(key_prefix: str | Sequence[str] | None) -> tuple[str, ...]:
    whole = key_prefix if isinstance(key_prefix, str) else "/".join(key_prefix or ())
    if whole and not re.fullmatch(r"[A-Za-z]\w*(/\w+)*", whole, re.ASCII):
        raise CorpusMapError(
            f'key_prefix "{whole}" must start with a letter, and may hold letters, digits, _ and /'
        )
    return tuple(whole.split("/")) if whole else ()


def _check_deps(wirings: list[Wiring]) -> None:
    own = {wiring.key(name) for wiring in wirings for name in STAGES}
    for source, keys in wirings[0].deps.items():
        for key in own.intersection(keys):
            raise CorpusMapError(
                f'[sources.{source}] depends on "{key.to_user_string()}", which is one of the '
                "map's own assets; give the map a key_prefix"
            )


def _nightly(wiring: Wiring, job: UnresolvedAssetJobDefinition) -> dg.ScheduleDefinition:
    when, tags = wiring.project.settings.schedule, wiring.range(list(wiring.project.sources))
    try:
        return dg.ScheduleDefinition(
            name=wiring.name("corpusmap_nightly"),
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


def _sensor(
    name: str,
    description: str,
    request: Request,
    wirings: list[Wiring],
    job: UnresolvedAssetJobDefinition,
) -> dg.SensorDefinition:
    """A sensor that asks `request` about each audience's map."""

    def evaluate(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        cursors, runs, reasons = json.loads(context.cursor or "{}"), [], []
        for wiring in wirings:
            label = wiring.resource
            answer, cursors[label] = request(wiring, context.instance, cursors.get(label))
            if isinstance(answer, dg.RunRequest):
                runs.append(answer)
            else:
                reasons.append(f"{label}: " * (len(wirings) > 1) + str(answer.skip_message))
        return dg.SensorResult(runs, None if runs else " ".join(reasons), json.dumps(cursors))

    return dg.SensorDefinition(
        name,
        evaluation_fn=evaluate,
        description=description,
        job=job,
        minimum_interval_seconds=10,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )


def freshness(wiring: Wiring) -> dg.AssetChecksDefinition:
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
