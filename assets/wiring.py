"""What the assets of one map share: their keys, partitions, resource and way of reporting."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import dagster as dg

from corpusmap_pipeline import advisers, checks, previews
from corpusmap_pipeline.project import Project
from corpusmap_pipeline.run import Options, Progress, Report, Run, open_run
from corpusmap_pipeline.storage.tables import Table

Work = Callable[[Run, dg.AssetExecutionContext], Report]


class Session(ExitStack):
    """The resource of one Dagster run. It takes the map's lock when an asset first needs it."""

    def __init__(
        self, project: Callable[[], Project], options: Options, progress: Progress | None = None
    ) -> None:
        super().__init__()
        self._arguments = project, options, progress

    @cached_property
    def run(self) -> Run:
        project, options, progress = self._arguments
        return self.enter_context(open_run(project(), options, progress))


@dataclass(frozen=True)
class Wiring:
    project: Project

    @property
    def resource(self) -> str:
        """The resource's key, and the assets' group."""
        audience = self.project.audience
        return f"corpusmap_{audience.replace('-', '_')}" if audience else "corpusmap"

    @cached_property
    def partitions(self) -> dg.StaticPartitionsDefinition:
        return dg.StaticPartitionsDefinition(list(self.project.sources))

    def key(self, name: str) -> dg.AssetKey:
        return dg.AssetKey([self.resource, name] if self.project.audience else name)

    def sources(self, run: Run, context: dg.AssetExecutionContext) -> list[str]:
        """A run of every partition also takes in sources added since the definitions loaded."""
        chosen = list(context.partition_keys)
        return list(run.project.sources) if len(chosen) == len(self.project.sources) else chosen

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
                run: Run = getattr(context.resources, self.resource).run
                report = work(run, context) | advisers.report(run)
                shown = {"dagster/row_count": checks.rows(run, table)}
                return dg.MaterializeResult(
                    metadata={**report, **shown, **schema, **_previews(run, context, table)},
                    check_results=[_result(run, n, check) for n, check in every_check.items()],
                )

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
                    automation_condition=dg.AutomationCondition.eager() if after else None,
                    check_specs=[
                        dg.AssetCheckSpec(
                            n, asset=key, description=check.meaning, blocking=check.blocking
                        )
                        for n, check in every_check.items()
                    ],
                )(materialise)

        return define


def event_log(context: dg.AssetExecutionContext) -> str | None:
    """The folder of the instance's event log, if that is SQLite."""
    path_for_shard = getattr(context.instance.event_log_storage, "path_for_shard", None)
    return path_for_shard and str(Path(path_for_shard("index")).parent)


def _previews(
    run: Run, context: dg.AssetExecutionContext, table: Table
) -> dict[str, dg.MetadataValue]:  # type: ignore[type-arg]
    # A preview holds documents' text, so it goes only where it can be erased again.
    shown = previews.of(run, table) if event_log(context) else {}
    return {name: dg.MetadataValue.md(text) for name, text in shown.items()}


def _result(run: Run, name: str, check: checks.Check) -> dg.AssetCheckResult:
    faults = check.faults(run)
    severity = dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN
    if faults and not check.blocking:
        run.warnings.append(f"check {name} failed: {check.meaning}")
    return dg.AssetCheckResult(
        check_name=name, passed=not faults, severity=severity, metadata={"faults": faults}
    )
