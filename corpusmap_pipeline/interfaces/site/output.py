"""The export's folder. Its ledger says which files an export wrote; no other is touched."""

import os
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from pathlib import Path

import msgspec

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.storage.manifest import write_durably

# A build passes over any folder that holds this name, so an export may lie inside its corpus.
LEDGER = ".corpusmap"


class Ledger(msgspec.Struct):
    exported: list[str]


class Output:
    def __init__(self, root: Path) -> None:
        self.root = root
        if root.exists() and not root.is_dir():
            raise CorpusMapError(f"{root} is a file; export to a new or empty folder")
        self.earlier = self._ledger() if root.exists() and os.listdir(root) else set()

    def replace(self, contents: Mapping[str, bytes | Callable[[], bytes]]) -> None:
        """A function is called as its file is written, so that few files are in memory at once."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folders = self._folders(contents.keys())
        # Only files that are really here count, so an edited ledger cannot reach outside.
        present = set(self._files())
        blocked = [self.root / name for name in (present - self.earlier) & contents.keys()]
        blocked += [each for each in folders if each.is_symlink() or each.is_file()]
        if blocked:
            raise CorpusMapError(f"{min(blocked)} was not written by an export; move it")

        self.root.chmod(0o700)
        # New names are noted first, so that a killed export leaves no file unaccounted for.
        self._note(self.earlier | contents.keys())
        for name in present & self.earlier:
            (self.root / name).unlink()
        for folder in sorted(self._folders(present & self.earlier) - folders, reverse=True):
            with suppress(OSError):  # it holds somebody's own files
                folder.rmdir()
        for folder in sorted(folders):
            folder.mkdir(mode=0o700, exist_ok=True)
        for name, content in contents.items():
            with open(self.root / name, "xb", opener=_private) as file:
                file.write(content() if callable(content) else content)
        self._note(contents.keys())

    def _folders(self, names: Set[str]) -> set[Path]:
        inner = {Path(name.rpartition("/")[0]) for name in names}
        return {self.root / each for last in inner for each in (last, *last.parents)} - {self.root}

    def _ledger(self) -> set[str]:
        try:
            return set(msgspec.json.decode((self.root / LEDGER).read_bytes(), type=Ledger).exported)
        except (OSError, msgspec.DecodeError):
            raise CorpusMapError(
                f"{self.root} holds files and is not an earlier export; "
                "export to a new or empty folder"
            ) from None

    def _note(self, names: Set[str]) -> None:
        write_durably(self.root / LEDGER, msgspec.json.encode(Ledger(sorted(names))))

    def _files(self) -> Iterator[str]:
        for folder, _, names in os.walk(self.root):
            yield from (Path(folder, name).relative_to(self.root).as_posix() for name in names)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
