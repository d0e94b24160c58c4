"""Runs the refresh job in this process, for `build`."""

import uuid
import warnings
from collections.abc import Sequence

import dagster as dg
from dagster._core.errors import DagsterAssetCheckFailedError

from corpusmap_pipeline import definitions
from corpusmap_pipeline.assets import STAGES, history, liveness
from corpusmap_pipeline.assets.session import Session
from corpusmap_pipeline.assets.wiring import Wiring
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.orchestration.instance import open_instance

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialise(session: Session, sources: Sequence[str]) -> None:
    """Run the same job here and now, and record it in the map's instance."""
    project = session.run.project
    wiring, everything = Wiring(project), list(project.sources)
    job = dg.Definitions(
        definitions.assets(wiring),
        asset_checks=[definitions.freshness(wiring)],
        jobs=[dg.define_asset_job(definitions.JOB, executor_def=dg.in_process_executor)],
        resources={wiring.resource: dg.ResourceDefinition.hardcoded_resource(session)},
    ).resolve_job_def(definitions.JOB)
    # One run takes a range of partitions, so chosen sources go one by one. The last publishes.
    *first, last = (
        [everything] if {*sources} == {*everything} else [[n] for n in sorted({*sources})]
    )
    by_source = [wiring.key(name) for name in STAGES[: STAGES.index("mentions") + 1]]
    try:
        with open_instance(project) as instance, warnings.catch_warnings():
            # Dagster cannot close an event loop of its own inside a notebook's. It never used it.
            warnings.filterwarnings("ignore", "coroutine .*shutdown_asyncgens")
            liveness.fail_killed_runs(project.folder, instance)
            for chosen in first:
                _execute(job, instance, wiring, chosen, by_source)
            _execute(job, instance, wiring, last)
    except CorpusMapError as recorded:
        (project.folder.internal / history.FAILURE).unlink(missing_ok=True)
        raise session.error or recorded from None
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except DagsterAssetCheckFailedError as error:
        raise CorpusMapError(f"the map was not published: {error}") from None


def _execute(
    job: dg.JobDefinition,
    instance: dg.DagsterInstance,
    wiring: Wiring,
    sources: list[str],
    assets: list[dg.AssetKey] | None = None,
) -> None:
    run_id, tags = str(uuid.uuid4()), wiring.range(sources)
    with liveness.alive(wiring.project.folder, run_id):
        try:
            job.execute_in_process(
                QUIET, instance, asset_selection=assets, run_id=run_id, tags=tags
            )
        except (KeyboardInterrupt, dg.DagsterExecutionInterruptedError):
            # Dagster records the end of a run only if the interrupt comes within a step.
            if (run := instance.get_run_by_id(run_id)) and not run.is_finished:
                instance.report_run_canceled(run, "The build was interrupted.")
            raise
