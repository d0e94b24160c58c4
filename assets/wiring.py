"""What the assets of one map share: their keys, partitions, resource and way of reporting."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import dagster as dg
import polars as pl

from corpusmap_pipeline.assets import STAGES, checks, history, metadata
from corpusmap_pipeline.assets.session import Session
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.names.filenames import slug
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.runs.run import Report, Run, Work
from corpusmap_pipeline.stages.publishing import check_agreement, withdraw
from corpusmap_pipeline.storage.manifest import Revocation
from corpusmap_pipeline.storage.tables import Table

Stage = Callable[[Run, dg.AssetExecutionContext], Report]
WITHDRAWN = "the map showed revoked documents, so it is withdrawn until a build succeeds"
# A run that follows a backfill covers every source, but forces only the ones in this tag.
FORCED_SOURCES = "corpusmap/forced_sources"


@dataclass(frozen=True)
class Wiring:
    project: Project
    prefix: tuple[str, ...] = ()

    def name(self, name: str) -> str:
        """The name of a job, schedule, sensor or resource."""
        return "_".join((*self.prefix, name))

    @property
    def _map_name(self) -> str:
        audience = self.project.audience
        return f"corpusmap_{slug(audience).replace('-', '_')}" if audience else "corpusmap"

    @property
    def resource(self) -> str:
        """The resource's key, and the assets' group."""
        return self.name(self._map_name)

    @cached_property
    def partitions(self) -> dg.StaticPartitionsDefinition:
        return dg.StaticPartitionsDefinition(list(self.project.sources))

    @property
    def deps(self) -> dict[str, list[dg.AssetKey]]:
        """By source: the other assets that fill it."""
        return {
            name: [dg.AssetKey.from_user_string(key) for key in source.deps]
            for name, source in self.project.sources.items()
            if source.deps
        }

    def key(self, name: str) -> dg.AssetKey:
        audience = [self._map_name] if self.project.audience else []
        return dg.AssetKey([*self.prefix, *audience, name])

    def range(self, sources: list[str]) -> dict[str, str]:
        """The tags of a run over these partitions, and all that lie between them."""
        tag = "dagster/asset_partition_range"
        return {f"{tag}_start": sources[0], f"{tag}_end": sources[-1]}

    def sources(self, run: Run, context: dg.AssetExecutionContext) -> list[str]:
        """The sources that a run refreshes. A scheduled run takes all, also newly added ones."""
        is_scheduled = "dagster/schedule_name" in context.run.tags
        return list(run.project.sources if is_scheduled else context.partition_keys)

    def clean_history(self, run: Run, context: dg.AssetExecutionContext) -> None:
        """Delete what older versions recorded of this map's documents, wherever the run is kept."""
        log = _event_log(context)
        for home in run.project.instance, run.project.folder.internal / "dagster":
            if not (log and log.is_relative_to(home)):
                history.drop_old_events(home)
        # Those versions had no prefixes.
        if history.has_preview(context.instance, replace(self, prefix=()).key("documents")):
            keys = [Wiring(m).key(name) for m in run.project.with_audiences() for name in STAGES]
            history.drop_old_previews(context.instance, keys)

    def asset(
        self,
        name: str,
        table: Table,
        *,
        after: Sequence[str] = (),
        upstream: Sequence[dg.AssetDep] = (),
        by_source: Callable[[Run, str], Report] | None = None,
        cached: Callable[[Run], pl.LazyFrame] | None = None,
        checked: Mapping[str, checks.Check] = {},
    ) -> Callable[[Stage], dg.AssetsDefinition]:
        """Make an asset of a function that runs a stage. `table` is the one that it shows.

        `by_source` partitions the asset, and gives what one partition shows. A stage that caches
        its work by document gives `cached`, the documents that it has done.
        """
        key, every_check = self.key(name), {"keys_are_unique": checks.unique(table), **checked}
        declared = metadata.of_table(table, self.key)

        def observed(stage: Stage, session: Session, context: dg.AssetExecutionContext) -> Report:
            """Run the stage, and say what it did."""
            run = session.run
            before = metadata.docs(cached(run)) if cached else None
            report = stage(run, context) | advisers.report(run)
            if before is None:
                report["result"] = "rebuilt" if name in run.due else "reused"
                context.log.info(f"{name}: {report['result']}")
                return report
            sources = {*run.project.sources, *context.partition_keys} if by_source else {""}
            work = {source: metadata.work(run, name, before, source) for source in sources}
            session.note_work(name, work)
            context.log.info(f"{name}: {Work.total(work.values())}")
            if not by_source:
                return report | metadata.of_work(work[""])
            for source in context.partition_keys:
                own = by_source(run, source) | metadata.of_work(work[source])
                context.add_asset_metadata(own, partition_key=source)
            return report

        def define(stage: Stage) -> dg.AssetsDefinition:
            def materialise(context: dg.AssetExecutionContext) -> dg.MaterializeResult:  # type: ignore[type-arg]
                session: Session = getattr(context.resources, self.resource)
                run = session.run
                _check_instance(run, context)
                check_agreement(run.staging, name)
                try:
                    report, results = _checked(
                        lambda: observed(stage, session, context), every_check, run
                    )
                    rows = {} if by_source else {"dagster/row_count": checks.rows(run, table)}
                    shown = {**report, **rows, **declared}
                    return dg.MaterializeResult(metadata=shown, check_results=results)  # type: ignore[arg-type]
                except Exception as error:
                    failure = session.failure(error)
                # Within the handler, Dagster would record the error as this one's context.
                raise failure

            with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
                return dg.asset(
                    key=key,
                    description=table.grain,
                    group_name=self.resource,
                    deps=[*map(self.key, after), *upstream],
                    metadata=declared,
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
    stage: Callable[[], Report], wanted: Mapping[str, checks.Check], run: Run
) -> tuple[Report, list[dg.AssetCheckResult]]:
    """Run a stage and its checks."""
    try:
        report = stage()
        results = [check.result(name, run) for name, check in wanted.items()]
    except Exception as error:
        if _fail_closed(run):
            raise CorpusMapError(f"{error}; {WITHDRAWN}", recordable=WITHDRAWN) from error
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
