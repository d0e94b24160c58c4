"""Finds the assets that must follow a backfill, or an asset that was rerun alone.

Dagster's own `eager` condition starts `mentions` beside `catalog`, and then again after it. Nor
would it pass on a backfill's run configuration.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import dagster as dg
from dagster._core.execution.backfill import BulkActionsFilter, BulkActionStatus

from corpusmap_pipeline.assets import STAGES, history, liveness
from corpusmap_pipeline.assets.wiring import FORCED_SOURCES, Wiring

PASSED_ON = ("force", "since", "until")


@dataclass(frozen=True)
class Forced:
    """A forced run that stopped short of publishing."""

    config: dict[str, object]
    next_stage: int  # the first one that it left to do, as an index of STAGES
    sources: set[str]  # those whose documents it redid, but not their mentions
    last_event: int


def request(
    wiring: Wiring, instance: dg.DagsterInstance, cursor: int | None
) -> tuple[dg.RunRequest | dg.SkipReason, int | None]:
    """One run of all the later stages, once the earlier work has ended well, and the new cursor.

    The cursor is the last event that has been followed.
    """
    liveness.fail_killed_runs(wiring.project.folder, instance)
    keys = [wiring.key(name) for name in STAGES]
    entries = [record.asset_entry for record in instance.get_asset_records(keys)]
    made = {each.asset_key: at for each in entries if (at := each.last_materialization_record)}
    published = made[keys[-1]].storage_id if keys[-1] in made else 0
    cursor = published if cursor is None else cursor
    if busy := waiting(instance, keys):
        return busy, cursor
    if not made:
        return dg.SkipReason("Nothing has been materialised yet."), cursor
    newest = max(made.values(), key=lambda record: record.storage_id)
    ahead = [n for n, key in enumerate(keys) if key in made and made[key].storage_id > published]
    forced = list(_forced_runs(wiring, instance, cursor, newest.storage_id))
    if not (ahead or forced):
        return dg.SkipReason("The map is published; there is nothing to follow."), newest.storage_id
    last = instance.get_run_by_id(newest.run_id)
    if ahead and not (last and last.is_success):
        return _unpublished(f"Run {newest.run_id[:8]}"), cursor
    if cursor >= newest.storage_id:
        return _unpublished("The run that followed the last backfill"), cursor

    # Runs with other dates are followed in their turn.
    alike = list(takewhile(lambda each: each.config == forced[0].config, forced))
    cursor = alike[-1].last_event if len(alike) < len(forced) else newest.storage_id
    start = min([*(n + 1 for n in ahead), *(each.next_stage for each in alike)])
    tags = wiring.range(list(wiring.project.sources))
    if alike:
        tags[FORCED_SOURCES] = ",".join(sorted({name for each in alike for name in each.sources}))
    config = {"resources": {wiring.resource: {"config": alike[0].config}}} if alike else {}
    return dg.RunRequest(str(cursor), config, tags, asset_selection=keys[start:]), cursor


def waiting(instance: dg.DagsterInstance, keys: Collection[dg.AssetKey]) -> dg.SkipReason | None:
    """The reason to wait, if a run or a backfill is still at work on these assets."""
    planned = {record.asset_entry.last_run_id for record in instance.get_asset_records([*keys])}
    for run_id in sorted(filter(None, planned)):
        if (run := instance.get_run_by_id(run_id)) and not run.is_finished:
            return dg.SkipReason(f"Waiting for run {run_id[:8]}; terminate it if it is stuck.")
    for each in instance.get_backfills(BulkActionsFilter(statuses=[BulkActionStatus.REQUESTED])):
        if set(keys) & set(each.asset_selection or ()):
            return dg.SkipReason(f"Waiting for backfill {each.backfill_id} to end.")
    return None


def _unpublished(run: str) -> dg.SkipReason:
    return dg.SkipReason(
        f"{run} did not succeed, so its work is not published. "
        "Re-execute it, or wait for the next refresh or backfill."
    )


def _forced_runs(
    wiring: Wiring, instance: dg.DagsterInstance, after: int, through: int
) -> Iterator[Forced]:
    """The forced runs that left stages to do, oldest first.

    A later refresh does not do their forced work, so they count even if one has published since.
    """
    by_run: dict[str, list[tuple[int, dg.EventLogRecord]]] = defaultdict(list)
    for stage, name in enumerate(STAGES if after < through else ()):
        wanted = dg.AssetRecordsFilter(
            wiring.key(name), after_storage_id=after, before_storage_id=through + 1
        )
        for record in history.materialisations(instance, wanted):
            by_run[record.run_id].append((stage, record))
    ends = {run_id: max(each.storage_id for _, each in made) for run_id, made in by_run.items()}
    for run_id in sorted(ends, key=ends.__getitem__):
        if not ((run := instance.get_run_by_id(run_id)) and run.is_success):
            continue
        config: Mapping[str, Any] = run.run_config
        given = config.get("resources", {}).get(wiring.resource, {}).get("config", {})
        stages = {stage for stage, _ in by_run[run_id]}
        left = set(range(min(stages), len(STAGES))) - stages
        if given.get("force") and left:
            read = {each.partition_key for _, each in by_run[run_id] if each.partition_key}
            yield Forced(
                {name: given[name] for name in PASSED_ON if given.get(name)},
                min(left),
                read if STAGES.index("mentions") in left else set(),
                ends[run_id],
            )
