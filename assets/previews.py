"""A table's first rows for Dagster's UI, and their erasure from its event log."""

import re
import sqlite3
import time
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

import polars as pl

from corpusmap_pipeline import markdown
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.storage.tables import DOCUMENTS, SKIPPED, Table

ROWS = 5
SKIPPED_ROWS = 50
COLUMNS = 7
# Markdown comments, by which a preview is found again.
START, END = "[//]: # (preview starts)", "[//]: # (preview ends)"
_PREVIEW = re.compile(f"{re.escape(START)}.*?{re.escape(END)}", re.DOTALL)
_MESSAGE = re.compile(r'(?<=message": ")(?:[^"\\]|\\.)+')
_COUNT = re.compile(r'(?<="IntMetadataValue", "value": )\d+')
# Where Dagster's SQLite storage keeps events: by table, the columns of the event and its run.
_STORED_IN = {
    "event_logs": ("event", "run_id"),
    "asset_keys": ("last_materialization", "last_materialization ->> '$.event_log_entry.run_id'"),
    "asset_check_executions": ("evaluation_event", "run_id"),
}


def of(run: Run, table: Table) -> dict[str, str]:
    shown = {"preview": _markdown(run.staging.scan(table).head(ROWS).collect())}
    if table is DOCUMENTS:
        skipped = run.staging.scan(SKIPPED).select("path", "reason").head(SKIPPED_ROWS).collect()
        shown |= {"skipped": _markdown(skipped)} if skipped.height else {}
    return shown


def _markdown(frame: pl.DataFrame) -> str:
    frame = frame[:, :COLUMNS]
    rows = [frame.columns, ["---"] * frame.width]
    rows += [
        [markdown.escape(str(value).replace("|", "¦")) for value in row] for row in frame.rows()
    ]
    return "\n".join([START, "", *(f"| {' | '.join(row)} |" for row in rows), "", END])


def erase_old(run: Run, event_log: Path | None, current: str) -> None:
    """Erase the previews that are older than the grace period. The runs themselves stay.

    After a revocation, earlier runs in the map's own folder lose their counts and messages too.
    """
    own = run.project.folder.internal / "dagster" / "history" / "runs"
    for folder in {own, event_log or own}:
        if not (index := folder / "index.db").exists():
            continue
        if folder == own and run.staging.notes.revoked:
            runs, erase = {path.stem for path in folder.glob("*-*.db")}, _without_findings
        else:
            runs, erase = _with_previews(index, time.time() - run.grace_seconds), _without_previews
        # The index goes last, so that a killed run's successor finds what is left to do.
        if runs := runs - {current}:
            for database in *(folder / f"{each}.db" for each in runs), index:
                if database.exists():
                    _rewrite(database, runs, erase)


def _without_previews(event: str) -> str:
    return _PREVIEW.sub("This preview has expired.", event)


def _without_findings(event: str) -> str:
    return _COUNT.sub("null", _MESSAGE.sub("Erased after a revocation.", _without_previews(event)))


def _with_previews(index: Path, before: float) -> set[str]:
    query = """
        SELECT run_id FROM event_logs WHERE dagster_event_type = 'ASSET_MATERIALIZATION'
        AND datetime(timestamp) <= datetime(?, 'unixepoch') AND instr(event, ?)
    """
    with closing(sqlite3.connect(index, timeout=30)) as connection:
        return {run_id for (run_id,) in connection.execute(query, [before, START])}


def _rewrite(database: Path, runs: Collection[str], erase: Callable[[str], str]) -> None:
    with closing(sqlite3.connect(database, timeout=30, isolation_level=None)) as connection:
        connection.create_function("erased", 1, lambda event: event and erase(event))
        connection.create_function("is_old", 1, runs.__contains__)
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        for table in tables & _STORED_IN.keys():
            event, run_id = _STORED_IN[table]
            connection.execute(
                f"UPDATE {table} SET {event} = erased({event}) "
                f"WHERE is_old({run_id}) AND {event} <> erased({event})"
            )
        if connection.total_changes:
            connection.execute("VACUUM")  # freed pages still hold the text
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
