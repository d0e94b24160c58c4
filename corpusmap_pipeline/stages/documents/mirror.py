"""Stands for the sources in object stores as folders, so that they are read like any other.

Each object is an empty file in a private temporary folder, and has its bytes only while it is
read. Nothing is cached: an object holds secrets and restricted records that no map may keep.
"""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path, PurePath

from corpusmap_pipeline.batching import on_threads
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.readers.chat.slack_companions import possible_companions
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.stages.documents import s3
from corpusmap_pipeline.stages.documents.versions import is_refused


class Mirror:
    """The objects of a project's sources, by their paths under `project.downloads`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.objects: dict[str, s3.Object] = {}
        self.unnamed: list[str] = []  # the paths of objects whose keys no file can have
        self.failures: dict[str, CorpusMapError] = {}  # why the run cannot go on, by source
        self._folders = {str(project.downloads)}
        self._kept: dict[str, str] = {}  # companions that were tried, to the reason if that failed
        self._companions = cache(lambda path: possible_companions(Path(path), project.downloads))

    @classmethod
    @contextmanager
    def open(cls, project: Project) -> Iterator["Mirror"]:
        """List the sources. The caller holds the map's lock."""
        mirror, root = cls(project), project.downloads
        for killed in root.parent.glob(f"{root.stem}.*"):
            shutil.rmtree(killed, ignore_errors=True)
        try:
            if sources := [name for name, source in project.sources.items() if source.address]:
                root.mkdir(mode=0o700)
                (root / ".corpusmap").touch()  # a source that holds this folder passes over it
                mirror._list(sources)
            yield mirror
        finally:
            shutil.rmtree(root, ignore_errors=True)

    @cached_property
    def _store(self) -> s3.Store:
        return s3.Store()

    def _list(self, sources: list[str]) -> None:
        """A source within another is listed with it."""
        locations = {name: self.project.location(name) for name in sources}
        for top in sorted({*locations.values()}):
            if any(each in locations.values() for each in top.parents):
                continue
            try:
                self._add(self._store.list(top.relative_to(self.project.downloads).as_posix()))
            except (s3.StoreError, CorpusMapError) as error:
                for name in (name for name in sources if locations[name].is_relative_to(top)):
                    self._fail(name, "cannot be listed", error)

    def _fail(self, source: str, what: str, cause: Exception) -> None:
        address = self.project.sources[source].address
        message = f'source "{source}" ({address}) {what}: {cause}'
        self.failures.setdefault(source, CorpusMapError(message, f'source "{source}" {what}'))

    def _add(self, objects: list[s3.Object]) -> None:
        """Deeper keys come first, so a key that is also a folder gives way to that folder."""
        root = str(self.project.downloads)
        for each in sorted(objects, key=lambda each: (-each.key.count("/"), each.key)):
            *folders, name = each.key.split("/")
            parts = [*filter(None, folders), name]
            path = os.sep.join([root, *parts])
            try:
                if any(part == ".." or PurePath(part).name != part for part in parts):
                    raise ValueError(each.key)
                self._make_folder(os.path.dirname(path))
                if name:
                    os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
                    self.objects[path] = each
            except (OSError, ValueError):
                if each.size:  # some programs mark a folder with an empty object
                    self.unnamed.append(path.rstrip(os.sep))

    def _make_folder(self, path: str) -> None:
        """This fails where the disk takes the name for one in other letter case."""
        if path not in self._folders:
            self._make_folder(os.path.dirname(path))
            os.mkdir(path)
            self._folders.add(path)

    def version(self, path: str | Path) -> str:
        """A digest that changes with the object's bytes, or "" if there is no such object."""
        found = self.objects.get(str(path))
        return found.version if found else ""

    def companions(self, path: str) -> list[Path]:
        """The files and folders on which reading this object may depend."""
        return self._companions(os.path.dirname(path))

    @contextmanager
    def downloaded(self, source: str, paths: Collection[str]) -> Iterator[dict[str, str]]:
        """Fill the files and their companions. It gives those that must not be read, and why."""
        folders = {os.path.dirname(path) for path in paths}
        needs = {folder: [*map(str, self._companions(folder))] for folder in folders}
        companions = {each for some in needs.values() for each in some if each in self.objects}
        due = sorted({*paths, *companions} - self._kept.keys())
        reasons = on_threads(lambda path: self._download(source, path), due, s3.CONNECTIONS)
        tried = dict(zip(due, reasons, strict=True))
        # Readers cache what companions say, so those stay as they are until the stage ends.
        self._kept |= {path: tried[path] for path in companions & tried.keys()}
        # Without its export's listings, a private channel would pass for ordinary files.
        blind = {folder for folder in folders if any(map(self._kept.get, needs[folder]))}
        problems = {
            path: "a file that says who may read it cannot be downloaded"
            for path in paths
            if os.path.dirname(path) in blind
        }
        problems |= {path: why for path in paths if (why := tried.get(path, self._kept.get(path)))}
        yield problems
        for path in tried.keys() - companions:
            with suppress(OSError):
                os.truncate(path, 0)

    def _download(self, source: str, path: str) -> str:
        """Why it failed, or "". Once the store has failed, it is not asked again."""
        listed, settings = self.objects[path], self.project.sources[source]
        try:
            if source not in self.failures:
                self._store.download(listed, path, lambda: is_refused(path, settings, listed.size))
                return ""
        except s3.ObjectError as error:
            return str(error)
        except s3.StoreError as error:
            self._fail(source, "cannot be downloaded", error)
        return "cannot be downloaded: the store failed"
