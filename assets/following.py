"""Finds the assets that must follow a backfill, or an asset that was rerun alone.

Dagster's own `eager` condition starts `mentions` beside `catalog`, and then again after it.
"""

import dagster as dg
from dagster._core.execution.backfill import BulkActionsFilter, BulkActionStatus

from corpusmap_pipeline.assets import STAGES
from corpusmap_pipeline.assets.wiring import Wiring


def request(wiring: Wiring, instance: dg.DagsterInstance) -> dg.RunRequest | None:
    """One run of all the later stages, once the earlier work has ended well."""
    keys = [wiring.key(name) for name in STAGES]
    entries = [record.asset_entry for record in instance.get_asset_records(keys)]
    made = {each.asset_key: at for each in entries if (at := each.last_materialization_record)}
    published = made[keys[-1]].storage_id if keys[-1] in made else 0
    ahead = [key for key in keys if key in made and made[key].storage_id > published]
    if not ahead:
        return None
    newest = max(made.values(), key=lambda record: record.storage_id)
    last = instance.get_run_by_id(newest.run_id)
    planned = (instance.get_run_by_id(each.last_run_id) for each in entries if each.last_run_id)
    backfills = instance.get_backfills(BulkActionsFilter(statuses=[BulkActionStatus.REQUESTED]))
    if (
        not (last and last.is_success)
        or any(run and not run.is_finished for run in planned)
        or any(set(keys) & set(each.asset_selection or ()) for each in backfills)
    ):
        return None
    return dg.RunRequest(
        run_key=str(newest.storage_id),
        asset_selection=keys[keys.index(ahead[0]) + 1 :],
        tags=wiring.range(list(wiring.project.sources)),
    )
