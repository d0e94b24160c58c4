"""Finds the Slack exports that a file lies in, on disk or in an archive."""

import os
import stat
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from corpusmap_pipeline.readers.chat.slack_listings import DAY, LISTINGS, UPLOADS, Export
from corpusmap_pipeline.readers.chat.trees import Archive, Folder

TEXT_FOLDERS = ("channels", "dms", "files")
_WORKSPACES = "teams"  # the folder in which an Enterprise Grid export has one for each workspace
# The export, perhaps empty, in a folder. Without `thorough`, a folder that has no channels.json
# gives None at the cost of one system call, which every file pays for each folder above it.
Finder = Callable[[tuple[str, ...], bool], Export | None]


class Place(NamedTuple):
    export: Export
    path: tuple[str, ...]  # from the export's root to the file


def places(parts: tuple[str, ...], find: Finder) -> Iterator[Place]:
    """Each export around the file with this path, the innermost first."""
    for depth in reversed(range(len(parts))):
        path = parts[depth:]
        is_likely = path[0] in (UPLOADS, *TEXT_FOLDERS, *LISTINGS) or (
            len(path) == 2 and DAY.fullmatch(path[1]) is not None
        )
        export = find(parts[:depth], is_likely)
        if export and (
            export.is_json_export or (path[0] in TEXT_FOLDERS and export.is_text_export)
        ):
            yield Place(export, path)


def companions(path: Path) -> list[Path]:
    """The files of the exports around this one that affect how it is read."""
    found = []
    for export, inner in places(path.parts, on_disk):
        root = path.parents[len(inner) - 1]
        names = [name for name in LISTINGS if name in export.listings]
        if inner[0] == UPLOADS and len(inner) > 2:
            names += export.days_sharing(inner[1])
        # A folder has no bytes, but its name in the list shows that the file is in an export.
        found += [root / name for name in names or [inner[0]]]
    return found


def on_disk(folder: tuple[str, ...], thorough: bool) -> Export | None:
    if not folder:
        return None
    root = "/".join(folder)
    if not (thorough or os.access(f"{root}/channels.json", os.F_OK)):
        return None
    versions = tuple(_versions(root))
    parent = on_disk(folder[:-2], True) if folder[-2:-1] == (_WORKSPACES,) else None
    return _export(root, versions, parent) if versions else None


def in_archive(archive: Archive) -> Finder:
    @cache
    def export(folder: tuple[str, ...]) -> Export:
        tree = archive.at(folder)
        parent = export(folder[:-2]) if folder[-2:-1] == (_WORKSPACES,) else None
        return Export(tree, {*tree.names("")}.intersection(LISTINGS), parent)

    return lambda folder, _: export(folder)


@lru_cache(maxsize=16)
def _export(root: str, versions: tuple[tuple[str, int, int], ...], parent: Export | None) -> Export:
    return Export(Folder(root), [name for name, *_ in versions if name in LISTINGS], parent)


def _versions(root: str) -> Iterator[tuple[str, int, int]]:
    """The name, size and change time of each of an export's listings and folders."""
    for name in (*LISTINGS, UPLOADS, *TEXT_FOLDERS):
        try:
            status = os.lstat(f"{root}/{name}")
        except OSError:
            continue
        if (stat.S_ISREG if name in LISTINGS else stat.S_ISDIR)(status.st_mode):
            yield name, status.st_size, status.st_ctime_ns
