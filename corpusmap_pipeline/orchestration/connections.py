"""Keeps the connections to Dagster's event log open for the length of a build."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import dagster as dg
from dagster._core.storage.event_log import SqliteEventLogStorage
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS
from sqlalchemy import Connection, Engine, create_engine


@contextmanager
def kept_open(instance: dg.DagsterInstance) -> Iterator[None]:
    """Dagster otherwise opens SQLite, compiles its SQL and closes the file for every event."""
    log = instance.event_log_storage
    if not isinstance(log, SqliteEventLogStorage):
        yield
        return
    connect_once = log._connect
    engines: dict[str, Engine] = {}

    @contextmanager
    def connect(shard: str) -> Iterator[Connection]:
        if shard not in engines:
            with connect_once(shard):  # which creates the tables
                engines[shard] = create_engine(
                    log.conn_string_for_shard(shard),
                    connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS},
                )
            stack.callback(engines[shard].dispose)
        with log._db_lock, engines[shard].begin() as connection:
            yield connection

    with ExitStack() as stack:
        log._connect = connect  # type: ignore[method-assign]
        stack.callback(delattr, log, "_connect")
        yield
