"""A table's first rows for Dagster's UI, and their erasure from its event log."""

import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import polars as pl

from corpusmap_pipeline.entity_pages import inert
from corpusmap_pipeline.run import Run
from corpusmap_pipeline.storage.tables import DOCUMENTS, SKIPPED, Table

ROWS = 5
SKIPPED_ROWS = 50
COLUMNS = 7
# Markdown comments, by which a preview is found again.
START, END = "[//]: # (preview starts)", "[//]: # (preview ends)"
_PREVIEW = re.compile(f"{re.escape(START)}.*?{re.escape(END)}", re.DOTALL)
# Where Dagster's SQLite storage keeps materialisations.
_STORED_IN = {"event_logs": "event", "asset_keys": "last_materialization"}


def of(run: Run, table: Table) -> dict[str, str]:
    shown = {"preview": _markdown(run.staging.scan(table).head(ROWS).collect())}
    if (
        table is DOCUMENTS
        and (skipped := run.staging.scan(SKIPPED).head(SKIPPED_ROWS).collect()).height
    ):
        shown["skipped"] = _markdown(skipped.select("path", "reason"))
    return shown


def _markdown(frame: pl.DataFrame) -> str:
    frame = frame[:, :COLUMNS]
    rows = [frame.columns, ["---"] * frame.width]
    rows += [[inert.words(str(value).replace("|", "¦")) for value in row] for row in frame.rows()]
    return "\n".join([START, "", *(f"| {' | '.join(row)} |" for row in rows), "", END])


def erase_old(run: Run, event_log: str | None, current: str) -> None:
    """Erase the previews of runs older than the grace period. The runs themselves stay."""
    own = run.project.folder.internal / "dagster" / "history" / "runs"
    oldest_kept = time.time() - (run.grace_seconds or 0)
    for folder in {own, Path(event_log or own)}:
        runs = {path: path.stat().st_mtime for path in folder.glob("*-*.db")}
        recent = [current, *(path.stem for path, changed in runs.items() if changed > oldest_kept)]
        erased = [_erase(path, recent) for path in runs if path.stem not in recent]
        if any(erased):
            _erase(folder / "index.db", recent)


def _erase(database: Path, recent: list[str]) -> bool:
    def erased(event: str) -> str:
        is_recent = any(run_id in event for run_id in recent)
        return event if is_recent else _PREVIEW.sub("This preview has expired.", event)

    with closing(sqlite3.connect(database, timeout=30, isolation_level=None)) as connection:
        connection.create_function("erased", 1, erased)
        for table, column in _STORED_IN.items():
            update = f"UPDATE {table} SET {column} = erased({column}) WHERE instr({column}, ?)"
            connection.execute(update, [START])
        if changed := connection.total_changes > 0:
            connection.execute("VACUUM")  # freed pages still hold the text
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return changed
