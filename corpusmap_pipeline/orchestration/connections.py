"""Dagster's SQLite event log, with its connections kept open for the length of a build.

Dagster's own opens the file and compiles its SQL again for every event, which doubles the time
of a refresh that has nothing to do.
"""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from dagster._core.storage.event_log import SqliteEventLogStorage
from sqlalchemy import Connection, Engine, create_engine, event

BUSY_SECONDS = 30  # how long to wait while the daemon writes
Transaction = AbstractContextManager[Connection]


class PooledEventLog(SqliteEventLogStorage):
    """An instance loads it by name, as it does any storage. It writes the same files."""

    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._engines: dict[str, Engine] = {}
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "PooledEventLog":
        return cls(config_value["base_dir"], inst_data)

    def run_connection(self, run_id: str | None = None) -> Transaction:
        return self._begin(str(run_id), partial(super().run_connection, run_id))

    def index_connection(self) -> Transaction:
        return self._begin("index", super().index_connection)

    def has_table(self, table_name: str) -> bool:
        with self.index_connection() as connection:
            return connection.dialect.has_table(connection, table_name)

    def dispose(self) -> None:
        super().dispose()
        while self._engines:
            self._engines.popitem()[1].dispose()

    def _begin(self, shard: str, connect_once: Callable[[], Transaction]) -> Transaction:
        if shard not in self._engines:
            with connect_once() as first:  # which creates the tables
                url = first.engine.url
            self._engines[shard] = create_engine(url, connect_args={"timeout": BUSY_SECONDS})
            # With its write-ahead log, SQLite survives a power cut without syncing each event.
            event.listen(self._engines[shard], "connect", _sync_rarely)
        return self._engines[shard].begin()


def _sync_rarely(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA synchronous = NORMAL")
