"""The export's folder. It lists the files that an export wrote, and no other is touched."""

import os
from collections.abc import Collection, Iterable, Iterator, Set
from contextlib import suppress
from pathlib import Path

import msgspec

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.storage.manifest import write_durably

# A build passes over any folder that holds this name, so an export may lie inside its corpus.
FILE_LIST = ".corpusmap"


class FileList(msgspec.Struct):
    exported: list[str]


def destination(map_root: Path, out: str | Path) -> Path:
    """The full path of an export, which must lie outside the map."""
    if (path := Path(out).resolve()).is_relative_to(map_root):
        raise CorpusMapError(
            f"{path} lies in the map's folder, where it would outlast revoked documents; "
            "export to a place outside it"
        )
    return path


class Output:
    def __init__(self, root: Path) -> None:
        self.root = root
        if root.exists() and not root.is_dir():
            raise CorpusMapError(f"{root} is a file; export to a new or empty folder")
        self.earlier = self._listed_files() if root.exists() and os.listdir(root) else set()

    def replace(self, names: Collection[str], contents: Iterable[bytes]) -> None:
        """Writes each file as its content arrives, so that few are in memory at once."""
        wanted = set(names)
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folders = self._folders(wanted)
        # Only files that are really here count, so an edited list cannot reach outside.
        present = set(self._files())
        blocked = [self.root / name for name in (present - self.earlier) & wanted]
        blocked += [each for each in folders if each.is_symlink() or each.is_file()]
        if blocked:
            raise CorpusMapError(f"{min(blocked)} was not written by an export; move it")

        self.root.chmod(0o700)
        # New names are listed first, so that a killed export leaves no file unaccounted for.
        self._write_list(self.earlier | wanted)
        for name in present & self.earlier:
            (self.root / name).unlink()
        for folder in sorted(self._folders(present & self.earlier) - folders, reverse=True):
            with suppress(OSError):  # it holds somebody's own files
                folder.rmdir()
        for folder in sorted(folders):
            folder.mkdir(mode=0o700, exist_ok=True)
        for name, content in zip(names, contents, strict=True):
            with open(self.root / name, "xb", opener=_private) as file:
                file.write(content)
        self._write_list(wanted)

    def _folders(self, names: Set[str]) -> set[Path]:
        inner = {Path(name.rpartition("/")[0]) for name in names}
        return {self.root / each for last in inner for each in (last, *last.parents)} - {self.root}

    def _listed_files(self) -> set[str]:
        try:
            return set(
                msgspec.json.decode((self.root / FILE_LIST).read_bytes(), type=FileList).exported
            )
        except (OSError, msgspec.DecodeError):
            raise CorpusMapError(
                f"{self.root} holds files and is not an earlier export; "
                "export to a new or empty folder"
            ) from None

    def _write_list(self, names: Set[str]) -> None:
        write_durably(self.root / FILE_LIST, msgspec.json.encode(FileList(sorted(names))))

    def _files(self) -> Iterator[str]:
        for folder, _, names in os.walk(self.root):
            yield from (Path(folder, name).relative_to(self.root).as_posix() for name in names)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
