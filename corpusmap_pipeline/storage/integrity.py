"""A stored file is named after the digest of its bytes, so its name shows whether it is whole."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
import xxhash

from corpusmap_pipeline.batching import on_threads
from corpusmap_pipeline.digests import of_file, stamp
from corpusmap_pipeline.storage.manifest import MapFolder

RECHECK_SECONDS = 7 * 24 * 3600  # a failing disk changes a file and leaves its times alone


def file_name(stem: str, suffix: str, pieces: Iterable[memoryview]) -> str:
    total = xxhash.xxh3_128()
    for piece in pieces:
        total.update(piece)
    return f"{stem}-{total.hexdigest()}{suffix}"


def is_whole(path: Path) -> bool:
    try:
        return path.stem.endswith(of_file(path))
    except FileNotFoundError:
        return False


class _Record(msgspec.Struct):
    all_read_at: float = 0
    stamps: set[int] = set()  # of the files that were whole


class Checks:
    """Finds damaged files, without reading those that are untouched since they were found whole.

    It reads them all once a week, and after a run that did not publish.
    """

    def __init__(self, folder: MapFolder) -> None:
        self._folder, self._all_read_at = folder, 0.0
        self._whole: list[os.stat_result] = []

    def remove_damaged_files(self, thorough: bool) -> None:
        last = _Record()
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            last = msgspec.json.decode(self._folder.checked.read_bytes(), type=_Record)
        self._folder.checked.unlink(missing_ok=True)
        if thorough or not 0 <= time.time() - last.all_read_at < RECHECK_SECONDS:
            last = _Record(time.time())
        self._all_read_at = last.all_read_at

        def check(path: Path) -> None:
            status = path.stat()
            if stamp(status) in last.stamps or is_whole(path):
                self._whole.append(status)
            else:
                path.unlink()

        on_threads(check, self._folder.data.iterdir())

    def trust(self, path: Path) -> None:
        """Note a file that this run has just written."""
        self._whole.append(path.stat())

    def save(self) -> None:
        record = _Record(self._all_read_at, {*map(stamp, self._whole)} - {0})
        with suppress(OSError):  # the map is published, and without this all files are read
            self._folder.checked.write_bytes(msgspec.json.encode(record))
