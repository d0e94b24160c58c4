"""Finds the sources whose `deps` have been materialised since the map read them."""

import dagster as dg

from corpusmap_pipeline.assets import STAGES, following, liveness
from corpusmap_pipeline.assets.wiring import Wiring


def request(
    wiring: Wiring, instance: dg.DagsterInstance, cursor: int | None
) -> tuple[dg.RunRequest | dg.SkipReason, int | None]:
    """A refresh of those sources, and the new cursor: the last upstream event acted on."""
    deps = wiring.deps
    events = {
        record.asset_entry.asset_key: record.asset_entry.last_materialization_record
        for record in instance.get_asset_records([*{key for each in deps.values() for key in each}])
    }
    unread = [
        (source, key, event.storage_id)
        for source, keys in deps.items()
        for key in keys
        if (event := events.get(key))
        and event.storage_id > (cursor or 0)
        and not _has_read(wiring, instance, source, event)
    ]
    if not unread:
        return dg.SkipReason("No upstream asset has been materialised since the last run."), cursor
    sources, changed, ids = zip(*unread, strict=True)
    own = [wiring.key(name) for name in STAGES]
    liveness.fail_killed_runs(wiring.project.folder, instance)
    if busy := following.waiting(instance, [*changed, *own]):
        return busy, cursor
    run_key = f"{wiring.resource}-{max(ids)}"
    return dg.RunRequest(run_key, tags=wiring.range([*sources]), asset_selection=own), max(ids)


def _has_read(
    wiring: Wiring, instance: dg.DagsterInstance, source: str, event: dg.EventLogRecord
) -> bool:
    """Whether the source was last read in the event's own run, or in one that began after it."""
    wanted = dg.AssetRecordsFilter(wiring.key("documents"), asset_partitions=[source])
    for read in instance.fetch_materializations(wanted, limit=1).records:
        run = instance.get_run_record_by_id(read.run_id)
        started = run.start_time if run else None
        return read.run_id == event.run_id or (started or 0) > event.timestamp
    return False
