"""Tells whether a file's cached reading is still good, without opening it where that is safe."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from corpusmap_pipeline import digests, readers
from corpusmap_pipeline.batching import on_threads_if_slow
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.readers.chat.slack_companions import export_test
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.formats import recognise
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.office import tessdata
from corpusmap_pipeline.readers.record import SourceFile
from corpusmap_pipeline.runs.access import Gate
from corpusmap_pipeline.settings import Source


class Version(NamedTuple):
    """A file's row of the table `files`. The default matches no file, so it forces a reading."""

    digest: str = ""  # of all that its reading depends on, besides its bytes and the audience
    content: str = ""  # of its bytes
    stamp: int = 0  # of its size, inode and times; 0 if they cannot vouch for its bytes
    groups: str = ""  # of the audience's groups, if some part of the file is restricted

    def reads_like(self, other: "Version") -> bool:
        return bool(self.digest) and (self.digest, self.content) == (other.digest, other.content)


def current(
    gate: Gate, paths: Mapping[str, str], recorded: Mapping[str, Version]
) -> dict[str, Version]:
    """The version of each file now. One whose stamp is as recorded is not opened."""
    setup = _setup(gate)
    hashed = cache(lambda path: _hash(str(path), gate.source)[0])
    shared = cache(lambda others: digests.digest(setup, [(o.name, hashed(o)) for o in others]))

    def content_of(name: str) -> tuple[str, int]:
        return _hash(paths[name], gate.source, recorded.get(name))

    versions, in_export = {}, export_test()
    for (name, path), (content, stamp) in zip(
        paths.items(), on_threads_if_slow(content_of, paths), strict=True
    ):
        others = readers.companions(Path(path)) if in_export(path.rpartition(os.sep)[0]) else ()
        versions[name] = Version(shared(tuple(others)), content, stamp) if content else Version()
    return versions


def of_objects(
    gate: Gate,
    paths: Mapping[str, str],
    content_of: Callable[[str | Path], str],
    companions: Callable[[str], list[Path]],
) -> dict[str, Version]:
    """The version of each object in a store, from its listing alone."""
    setup = _setup(gate)
    shared: dict[str, str] = {}  # by folder
    versions = {}
    for name, path in paths.items():
        if (folder := os.path.dirname(path)) not in shared:
            others = [(each.name, content_of(each)) for each in companions(path)]
            shared[folder] = digests.digest(setup, others)
        versions[name] = Version(shared[folder], content_of(path))
    return versions


def retaken(
    gate: Gate, paths: Mapping[str, str], versions: Mapping[str, Version], names: Iterable[str]
) -> dict[str, Version]:
    """The named files' versions once more. A file that has settled since then gets its stamp."""
    chosen = {name: paths[name] for name in names if versions[name].digest}
    return current(gate, chosen, versions) if chosen else {}


def content_digest(path: str, source: Source) -> str:
    """A digest of the file's bytes, or "" if it does not open."""
    return _hash(path, source)[0]


def _hash(path: str, source: Source, recorded: Version | None = None) -> tuple[str, int]:
    """The file's `content` and `stamp`. The stamp is taken first, so a later write changes it."""
    try:
        status = os.stat(path)
        if (stamp := digests.stamp(status)) and recorded and recorded.stamp == stamp:
            return recorded.content, stamp
        if is_refused(path, source, status.st_size):
            return digests.digest(status.st_size, status.st_ino, str(status.st_ctime_ns)), 0
        return digests.of_file(path), stamp
    except OSError:
        return "", 0


def is_refused(path: str, source: Source, size: int) -> bool:
    """Whether the file is too large for its reader, which will say so without reading it."""
    if size <= LIMITS.file_bytes:
        return False
    with suppress(Unreadable, CorpusMapError):
        found, _ = recognise(Content.of(SourceFile(Path(path), path, source)))
        return not found.streamed or size > LIMITS.streamed_bytes
    return True


def _setup(gate: Gate) -> str:
    """A digest of all that a reading depends on besides files. A new setting counts by default."""
    settings = replace(
        gate.source, path="", include=[], extractor=None, deps=[], readable_by="owner"
    )
    rules = [(each.readers, each.restrict, subpath) for each, subpath in gate.parent_sources]
    code = digests.of_code("readers", "language", "names", "stages.documents")
    return digests.digest(code, _libraries(), tessdata.fingerprint(), settings, rules, gate.salt)


@cache
def _libraries() -> list[tuple[str, str]]:
    """The installed version of each library that this package declares."""
    found = set()
    with suppress(metadata.PackageNotFoundError):
        for requirement in metadata.requires("corpusmap-pipeline") or ():
            name = re.split(r"[^\w.-]", requirement)[0]
            with suppress(metadata.PackageNotFoundError):
                if 'extra == "dev"' not in requirement:
                    found.add((name, metadata.version(name)))
    return sorted(found)
