"""Tells which of a map's runs are alive, since Dagster cannot see that a process was killed.

A run holds a file lock, which the system frees when its process ends. It leaves a marker beside
the lock, and removes that when it ends in good order.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg
import filelock

from corpusmap_pipeline.storage.manifest import MapFolder

MARKER, LOCK = ".running", ".lock"


@contextmanager
def alive(folder: MapFolder, run_id: str) -> Iterator[None]:
    marker = _marker(folder, run_id)
    marker.parent.mkdir(exist_ok=True)
    with filelock.FileLock(marker.with_suffix(LOCK)):
        marker.touch()
        try:
            yield
        finally:
            marker.unlink(missing_ok=True)
    _remove(marker)


def is_alive(folder: MapFolder, run_id: str) -> bool:
    marker = _marker(folder, run_id)
    return marker.exists() and not _is_abandoned(marker)


def fail_killed_runs(folder: MapFolder, instance: dg.DagsterInstance) -> None:
    """Mark as failed the instance's runs whose process ended while it worked on this map."""
    for marker in _marker(folder, "*").parent.glob(f"*{MARKER}"):
        if _is_abandoned(marker) and (run := instance.get_run_by_id(marker.stem)):
            if not run.is_finished:
                instance.report_run_failed(run, "Its process was killed. Run it again.")
            _remove(marker)


def _marker(folder: MapFolder, run_id: str) -> Path:
    return folder.internal / "runs" / f"{run_id}{MARKER}"


def _is_abandoned(marker: Path) -> bool:
    try:
        with filelock.FileLock(marker.with_suffix(LOCK), blocking=False):
            return marker.exists()
    except OSError:  # the lock is held, or the folder is mounted read-only
        return False


def _remove(marker: Path) -> None:
    for path in marker, marker.with_suffix(LOCK):
        with suppress(OSError):
            path.unlink()
