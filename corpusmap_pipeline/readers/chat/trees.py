"""The files under a folder, on disk or in an archive, as a chat export's reader looks them up."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import IO, NamedTuple, Protocol

from corpusmap_pipeline.readers.limits import LIMITS

Opener = Callable[[], IO[bytes]]
Parts = tuple[str, ...]  # a path, split at each "/"


class Tree(Protocol):
    """Paths are relative to its root, with "/". The folder "" is the root."""

    def names(self, folder: str) -> Iterable[str]: ...

    def read(self, path: str, size: int = -1) -> bytes: ...


class Folder(NamedTuple):
    root: str

    @classmethod
    def at(cls, parts: Parts) -> "Folder":
        return cls("/".join(parts) or ".")

    def names(self, folder: str) -> Iterable[str]:
        if "/" in folder or folder == "..":  # a listing may give a channel any name
            return []
        try:
            with os.scandir(f"{self.root}/{folder}") as entries:
                return [each.name for each in entries if not each.is_symlink()]
        except (OSError, ValueError):
            return []

    def read(self, path: str, size: int = -1) -> bytes:
        with open(f"{self.root}/{path}", "rb") as stream:
            is_small = os.fstat(stream.fileno()).st_size <= LIMITS.file_bytes
            return stream.read(size) if is_small else b""


class Archive(NamedTuple):
    folders: Mapping[str, Mapping[str, Opener | None]]  # by path, which ends in "/"
    root: str = ""

    @classmethod
    def of(cls, members: Mapping[str, Opener]) -> "Archive":
        folders: dict[str, dict[str, Opener | None]] = {}
        for path, opener in members.items():
            parent = ""
            *above, name = path.split("/")
            for part in above:
                folders.setdefault(parent, {}).setdefault(part, None)
                parent += f"{part}/"
            folders.setdefault(parent, {})[name] = opener
        return cls(folders)

    def at(self, parts: Parts) -> "Archive":
        return Archive(self.folders, "".join(f"{part}/" for part in parts))

    def names(self, folder: str) -> Iterable[str]:
        return self.folders.get(f"{self.root}{folder}/" if folder else self.root, {})

    def read(self, path: str, size: int = -1) -> bytes:
        folder, slash, name = f"{self.root}{path}".rpartition("/")
        opener = self.folders[folder + slash][name]
        if opener is None:
            return b""
        try:
            with opener() as stream:
                return stream.read(LIMITS.file_bytes if size < 0 else size)
        except Exception as error:  # zipfile has an error of its own for each kind of damage
            raise OSError from error
