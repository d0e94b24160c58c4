"""The maps that one server holds open, by audience. It follows refreshes and the settings."""

import logging
from contextlib import suppress
from pathlib import Path
from threading import Lock

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.site.snapshot import Snapshot
from corpusmap_pipeline.paths import DEFAULT_MAP
from corpusmap_pipeline.runs.project import Project, locate, remembered
from corpusmap_pipeline.settings import FILE_NAME
from corpusmap_pipeline.storage.manifest import MapFolder, Origin

log = logging.getLogger(__name__)


class Unavailable(Exception):
    """A map cannot be served. The cause may name other audiences, so it is only logged."""


def locate_served(map_dir: Path | None, config: Path | None) -> Project:
    """The project to serve. It needs either settings or a map that has been built."""
    root = Path(map_dir or DEFAULT_MAP).resolve()
    if not (config or Path(FILE_NAME).is_file() or remembered(MapFolder(root))):
        raise CorpusMapError(
            f"{root}: no map has been built here; give --map the folder of your map, "
            "or run corpusmap build CORPUS"
        )
    return locate(None, map_dir, config)


class Maps:
    def __init__(self, project: Project) -> None:
        self._main, self._lock = project, Lock()
        self._settings_stamp = self._stamp()
        self._projects = _by_audience(project)
        self._opened: dict[tuple[str | None, Path], Snapshot] = {}

    def _stamp(self) -> tuple[int, int, int] | None:
        with suppress(OSError):
            if self._main.config:
                stat = self._main.config.stat()
                return stat.st_ino, stat.st_mtime_ns, stat.st_size
        return None

    def project(self, audience: str | None) -> Project:
        """The audience's project, under the last valid settings, so a typo stops nothing."""
        with self._lock:
            if (stamp := self._stamp()) != self._settings_stamp:
                self._settings_stamp = stamp
                try:
                    self._projects = _by_audience(self._main.reloaded())
                except CorpusMapError as error:
                    log.warning("keeping the earlier settings: %s", error)
            if audience not in self._projects:
                raise Unavailable(f"the settings have no map for the audience {audience!r}")
            return self._projects[audience]

    def snapshot(self, audience: str | None) -> Snapshot:
        """The state that the audience's map is in now."""
        root = self.project(audience).folder.root
        with self._lock:
            last = self._opened.get((audience, root))
            try:
                found = last.map if last else Map(root)
                if last and last.index is found.index:
                    return last
                snapshot, origin = Snapshot(found), found.folder.manifest().notes.origin
            except CorpusMapError as error:
                raise Unavailable(str(error)) from None
            if (origin or Origin()).audience != audience:
                raise Unavailable(f"{root} was built for another audience; build it again")
            self._opened[audience, root] = snapshot
            return snapshot

    def warm(self) -> None:
        """Load what a search needs, so that the first visitor does not wait for it."""
        for audience in self._projects:
            try:
                self.snapshot(audience).map.search("what happened first")
            except (Unavailable, CorpusMapError) as error:
                log.warning("%s", error)


def _by_audience(project: Project) -> dict[str | None, Project]:
    return {each.audience: each for each in project.with_audiences()}
