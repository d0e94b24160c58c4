"""Models' replies, kept as they arrive and for as long as the documents that they drew on."""

import sqlite3
from array import array
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import xxhash
from msgspec import msgpack

from corpusmap_pipeline.storage.manifest import MapFolder

FILE_NAME = "replies.sqlite"
# One reply has a row for each set of documents that led to the same request.
_SET_UP = """
PRAGMA secure_delete = ON;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS replies (key BLOB, docs BLOB, reply TEXT, PRIMARY KEY (key, docs));
"""


def key_of(*request: object) -> bytes:
    return xxhash.xxh3_128_digest(msgpack.encode(request, order="deterministic"))


class Replies:
    """Only digests of requests are stored. A deleted reply is overwritten on the disk."""

    def __init__(self, folder: MapFolder) -> None:
        self.path = folder.internal / FILE_NAME
        self.used: set[bytes] = set()
        if self.path.exists() and _is_damaged(self.path):
            self.path.unlink()

    def recall(self, wanted: Iterable[tuple[bytes, Iterable[int]]]) -> dict[bytes, str]:
        """The replies known for these keys. Each now also belongs to the documents given."""
        known: dict[bytes, str] = {}
        with self._connection() as connection:
            for key, docs in wanted:
                found = connection.execute("SELECT reply FROM replies WHERE key = ?", [key])
                if row := found.fetchone():
                    known[key] = row[0]
                    self._insert(connection, key, docs, row[0])
        return known

    def keep(self, replies: Iterable[tuple[bytes, Iterable[int], str]]) -> None:
        with self._connection() as connection:
            for key, docs, reply in replies:
                self._insert(connection, key, docs, reply)

    def prune(self, present: set[int], only_used: bool) -> None:
        with self._connection() as connection:
            lost = [
                (row,)
                for row, key, docs in connection.execute("SELECT rowid, key, docs FROM replies")
                if not present.issuperset(array("Q", docs)) or (only_used and key not in self.used)
            ]
            connection.executemany("DELETE FROM replies WHERE rowid = ?", lost)

    def _insert(
        self, connection: sqlite3.Connection, key: bytes, docs: Iterable[int], reply: str
    ) -> None:
        self.used.add(key)
        packed = array("Q", sorted(set(docs))).tobytes()
        connection.execute("INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", [key, packed, reply])

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as connection, connection:
                connection.executescript(_SET_UP)
                yield connection
        except sqlite3.DatabaseError as error:
            raise OSError(f"{self.path}: {error}") from None


def _is_damaged(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as connection:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",))
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
