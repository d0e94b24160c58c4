"""What the assets of one map share: their keys, partitions, resource and way of reporting."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import dagster as dg

from corpusmap_pipeline.assets import STAGES, checks, history
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.names.filenames import slug
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.runs.run import Options, Progress, Report, Run, open_run
from corpusmap_pipeline.stages.publishing import check_agreement, withdraw
from corpusmap_pipeline.storage.manifest import Revocation
from corpusmap_pipeline.storage.tables import Table

Work = Callable[[Run, dg.AssetExecutionContext], Report]
WITHDRAWN = "the map showed revoked documents, so it is withdrawn until a build succeeds"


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

    def serving(self, context: dg.InitResourceContext) -> "Session":
        """Record which run writes the map, and mark the last one as failed if it was killed."""
        note, instance = self.run.project.folder.internal / "writer", context.instance
        if instance and context.run:
            killed = instance.get_run_by_id(note.read_text()) if note.exists() else None
            if killed and not killed.is_finished and killed.run_id != context.run.run_id:
                instance.report_run_failed(killed, "Its process ended; a later run took over.")
            note.write_text(context.run.run_id)
            self.push(lambda error, *_: None if error else note.unlink(missing_ok=True))
        return self


@dataclass(frozen=True)
class Wiring:
    project: Project

    @property
    def resource(self) -> str:
        """The resource's key, and the assets' group."""
        audience = self.project.audience
        return f"corpusmap_{slug(audience).replace('-', '_')}" if audience else "corpusmap"

    @cached_property
    def partitions(self) -> dg.StaticPartitionsDefinition:
        return dg.StaticPartitionsDefinition(list(self.project.sources))

    def key(self, name: str) -> dg.AssetKey:
        return dg.AssetKey([self.resource, name] if self.project.audience else name)

    def range(self, sources: list[str]) -> dict[str, str]:
        """The tags of a run over these partitions, which must be neighbours."""
        tag = "dagster/asset_partition_range"
        return {f"{tag}_start": sources[0], f"{tag}_end": sources[-1]}

    def sources(self, run: Run, context: dg.AssetExecutionContext) -> list[str]:
        """A scheduled run also takes in the sources added since the definitions loaded."""
        is_scheduled = "dagster/schedule_name" in context.run.tags
        return list(run.project.sources if is_scheduled else context.partition_keys)

    def clean_history(self, run: Run, context: dg.AssetExecutionContext) -> None:
        """Delete what older versions recorded of this map's documents, wherever the run is kept."""
        log = _event_log(context)
        for home in run.project.instance, run.project.folder.internal / "dagster":
            if not (log and log.is_relative_to(home)):
                history.drop_old_events(home)
        if history.has_preview(context.instance, self.key("documents")):
            keys = [Wiring(m).key(name) for m in run.project.with_audiences() for name in STAGES]
            history.drop_old_previews(context.instance, keys)

    def asset(
        self,
        name: str,
        table: Table,
        *,
        after: Sequence[str] = (),
        by_source: bool = False,
        checked: Mapping[str, checks.Check] = {},
    ) -> Callable[[Work], dg.AssetsDefinition]:
        """Make an asset of a function that runs a stage. `table` is the one that it shows."""
        key, every_check = self.key(name), {"keys_are_unique": checks.unique(table), **checked}
        columns = [dg.TableColumn(n, str(kind), text) for n, (kind, text) in table.columns.items()]
        schema = {"dagster/column_schema": dg.TableSchema(columns)}

        def define(work: Work) -> dg.AssetsDefinition:
            def materialise(context: dg.AssetExecutionContext) -> dg.MaterializeResult:  # type: ignore[type-arg]
                session: Session = getattr(context.resources, self.resource)
                run = session.run
                _check_instance(run, context)
                check_agreement(run.staging, name)
                try:
                    report, results = _checked(work, every_check, run, context)
                    shown = {**report, "dagster/row_count": checks.rows(run, table), **schema}
                    return dg.MaterializeResult(metadata=shown, check_results=results)
                except Exception as error:
                    failure = session.failure(error)
                # Within the handler, Dagster would record the error as this one's context.
                raise failure

            with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
                return dg.asset(
                    key=key,
                    description=table.grain,
                    group_name=self.resource,
                    deps=[self.key(each) for each in after],
                    metadata=schema,
                    required_resource_keys={self.resource},
                    partitions_def=self.partitions if by_source else None,
                    backfill_policy=dg.BackfillPolicy.single_run() if by_source else None,
                    check_specs=[
                        dg.AssetCheckSpec(
                            n, asset=key, description=check.meaning, blocking=check.blocking
                        )
                        for n, check in every_check.items()
                    ],
                )(materialise)

        return define


def _checked(
    work: Work, wanted: Mapping[str, checks.Check], run: Run, context: dg.AssetExecutionContext
) -> tuple[Report, list[dg.AssetCheckResult]]:
    """Run a stage and its checks."""
    try:
        report = work(run, context) | advisers.report(run)
        results = [_result(run, name, check) for name, check in wanted.items()]
    except Exception as error:
        if _fail_closed(run):
            raise CorpusMapError(f"{error}; {WITHDRAWN}") from error
        raise
    if any(not each.passed and wanted[str(each.check_name)].blocking for each in results):
        _fail_closed(run)
    return report, results


def _event_log(context: dg.AssetExecutionContext) -> Path | None:
    """The folder of the instance's event log, if that is SQLite."""
    path_for_shard = getattr(context.instance.event_log_storage, "path_for_shard", None)
    return Path(path_for_shard("index")).parent.resolve() if path_for_shard else None


def _check_instance(run: Run, context: dg.AssetExecutionContext) -> None:
    """Refuse to record a run in an instance that lies in another audience's map."""
    log = _event_log(context)
    inside = [each for each in (log.parents if log else ()) if each.name == ".corpusmap"]
    if inside and inside != [run.project.folder.internal]:
        raise CorpusMapError("Dagster's instance lies in another map; start corpusmap ui again")


def _fail_closed(run: Run) -> bool:
    """Take down a map that shows a revoked document, and say whether this one did."""
    if run.staging.notes.revoked != Revocation.CERTAIN:
        return False
    withdraw(run)
    return True


def _result(run: Run, name: str, check: checks.Check) -> dg.AssetCheckResult:
    faults = check.faults(run)
    severity = dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN
    if faults and not check.blocking:
        run.warnings.append(f"check {name} failed. It expects: {check.meaning}")
    return dg.AssetCheckResult(
        check_name=name, passed=not faults, severity=severity, metadata={"faults": faults}
    )
