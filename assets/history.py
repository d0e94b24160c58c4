"""Keeps documents' text and names out of Dagster's history, which cannot forget them.

Only counts are recorded. Versions that wrote maps of format 1 also recorded previews of tables
and the messages of errors, so their events are deleted once. Their runs stay listed.
"""

import shutil
import traceback
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import dagster as dg

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.runs.run import Run

CLEAN = "holds-no-document-text"  # an empty file that marks an instance's folder
FAILURE = "failure.txt"
PREVIEW = "[//]: # (preview starts)"
PAGE_SIZE = 500


def drop_old_events(home: Path) -> None:
    """Delete the event log of one of the project's own instances, unless it is marked clean."""
    if home.is_dir() and not (home / CLEAN).exists():
        if (events := home / "history" / "runs").exists():
            shutil.rmtree(events)
        (home / CLEAN).touch()


def has_preview(instance: dg.DagsterInstance, key: dg.AssetKey) -> bool:
    """Whether an older version made the asset last."""
    last = instance.get_latest_materialization_event(key)
    return bool(
        last and last.asset_materialization and "preview" in last.asset_materialization.metadata
    )


def drop_old_previews(instance: dg.DagsterInstance, keys: Collection[dg.AssetKey]) -> None:
    """In somebody else's instance, delete the events of runs that hold a preview of these assets.

    A run that also made other assets keeps its events, since they are not this project's alone.
    """
    for run_id in {run_id for key in keys for run_id in _runs_with_previews(instance, key)}:
        made = instance.all_logs(run_id, of_type=dg.DagsterEventType.ASSET_MATERIALIZATION)
        if all(event.get_dagster_event().asset_key in keys for event in made):
            instance.event_log_storage.delete_events(run_id)


def materialisations(
    instance: dg.DagsterInstance, wanted: dg.AssetKey | dg.AssetRecordsFilter
) -> Iterator[dg.EventLogRecord]:
    cursor, has_more = None, True
    while has_more:
        records, cursor, has_more = instance.fetch_materializations(wanted, PAGE_SIZE, cursor)
        yield from records


def _runs_with_previews(instance: dg.DagsterInstance, key: dg.AssetKey) -> Iterator[str]:
    for record in materialisations(instance, key):
        made = record.asset_materialization
        if made and (preview := made.metadata.get("preview")) and PREVIEW in str(preview.value):
            yield record.run_id


def recordable(run: Run, error: Exception) -> CorpusMapError:
    """An error for Dagster that quotes no document. The whole message goes to a private file."""
    told = error.recordable if isinstance(error, CorpusMapError) else None
    summary = told or f"the stage failed with {type(error).__name__}"
    if not run.staging.notes.revoked:
        path = run.project.folder.internal / FAILURE
        with suppress(OSError):
            path.touch(mode=0o600)
            path.write_text("".join(traceback.format_exception(error)), "utf-8", "backslashreplace")
            return CorpusMapError(f"{summary}; the whole message is in {path} until the next run")
    return run.project.folder.needs_build(f"{summary}; only a build shows the whole message")
