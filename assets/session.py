"""The resource that a map's assets share, and its run configuration."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cached_property
from typing import cast

import dagster as dg

from corpusmap_pipeline.assets import history, liveness
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.runs.run import Options, Progress, Run, Work, open_run
from corpusmap_pipeline.storage.staging import claim

# The launchpad leaves out a key whose default is null, so the dates' default is "".
OPTIONS = {
    "force": dg.Field(
        bool, False, description="Redo cached work, here and in the run that follows a backfill."
    ),
    "since": dg.Field(
        dg.Noneable(str), "", description="With force: the first date to redo, as 2026-03-01."
    ),
    "until": dg.Field(
        dg.Noneable(str), "", description="With force: the last date to redo, as 2026-03-31."
    ),
    "allow_deletions": dg.Field(
        bool, False, description="Accept a missing or shrunken source, and drop its lost documents."
    ),
    "strict": dg.Field(bool, False, description="Fail if any file or record is skipped."),
}


class Session(ExitStack):
    """The resource of one Dagster run, which holds the map's lock."""

    def __init__(
        self,
        project: Callable[[], Project],
        options: Options,
        progress: Progress | None = None,
        wait: bool = True,
    ) -> None:
        super().__init__()
        self.error: Exception | None = None  # why a stage failed, which Dagster is not told
        self.work: dict[str, dict[str, Work]] = {}  # by stage and source
        self._open: Callable[[], AbstractContextManager[Run]] = lambda: open_run(
            project(), options, progress, wait
        )

    @cached_property
    def run(self) -> Run:
        run = self.enter_context(self._open())
        (run.project.folder.internal / history.FAILURE).unlink(missing_ok=True)
        return run

    def failure(self, error: Exception) -> CorpusMapError:
        """Keep a stage's error for the caller, and return one that Dagster may record."""
        self.error = error
        return history.recordable(self.run, error)

    def note_work(self, stage: str, by_source: dict[str, Work]) -> None:
        """Records a stage's counts.

        If it runs once for each source, the run that did work counts.
        """
        noted = self.work.setdefault(stage, {})
        noted |= {s: w for s, w in by_source.items() if w.new or w.redone or s not in noted}


def resource(project: Project, job: str, every_source: dict[str, str]) -> dg.ResourceDefinition:
    """The resource that opens the map. `every_source` tags a run that names no partition."""

    # A backfill's editor starts empty, and shows only this description.
    @dg.resource(config_schema=OPTIONS, description=f"Its config takes {', '.join(OPTIONS)}.")
    def session(context: dg.InitResourceContext) -> Iterator[Session]:
        if context.instance and context.run and context.run.job_name == job:
            _default_partitions(context.instance, context.run, every_source)
        options = Options(**context.resource_config, is_run_config=True)
        # The settings are read again for each run, so that a new restriction applies at once.
        with Session(project.reloaded, options) as opened:
            # Dagster starts resources in the order of their keys, so waiting runs cannot deadlock.
            # A map that does not open fails in its own assets, and the other audiences go on.
            with suppress(CorpusMapError):
                claim(project.folder)
                if context.instance and context.run:
                    opened.enter_context(liveness.alive(project.folder, context.run.run_id))
                    liveness.fail_killed_runs(opened.run.project.folder, context.instance)
            yield opened

    return session


def _default_partitions(
    instance: dg.DagsterInstance, run: dg.DagsterRun, tags: dict[str, str]
) -> None:
    """Gives a run that names no partition the range of all of them.

    Set as the job's `run_tags`, that range would make Dagster refuse a run of one partition.
    """
    if run.tags.keys().isdisjoint(["dagster/partition", *tags]):
        instance.add_run_tags(run.run_id, tags)
        cast("dict[str, str]", run.tags).update(tags)  # the steps read this copy
