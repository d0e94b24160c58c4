"""Works out what to build from the arguments, the settings and what the map remembers."""

import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from pathlib import Path

from corpusmap_pipeline import settings as settings_file
from corpusmap_pipeline.digests import digest
from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.paths import DEFAULT_MAP, StrPath, relative
from corpusmap_pipeline.runs.access import restricts
from corpusmap_pipeline.settings import Settings, Source
from corpusmap_pipeline.storage.manifest import MapFolder, Origin

UNPINNED = "auto"


@dataclass(frozen=True)
class Project:
    """One map, and all that decides its content."""

    folder: MapFolder
    shared_settings: Settings  # as the file has them
    # These three are absolute, with links unresolved, so that a link may be pointed elsewhere.
    config: Path | None
    corpus: Path | None  # as given; the settings may name it instead
    catalog_given: Path | None
    extractor_given: str | None
    audience: str | None

    @cached_property
    def settings(self) -> Settings:
        """The shared settings, with this audience's corrections and this map's corrections file."""
        own = self.shared_settings.audiences.get(self.audience or "")
        curated = settings_file.load_curated(self.corrections_file)
        return settings_file.including(self.shared_settings, own, curated)

    @property
    def corrections_file(self) -> Path:
        return settings_file.corrections_file(
            self.shared_settings, self.config, self.folder.root, self.audience
        )

    @property
    def home(self) -> Path:
        """The folder from which paths in the settings start."""
        return self.config.resolve().parent if self.config else Path.cwd()

    @cached_property
    def root(self) -> Path:
        """The corpus's folder. A link is followed once, so that a run reads only one tree."""
        named = self.corpus or self.home / Path(self.settings.corpus or ".").expanduser()
        return named.resolve()

    @property
    def sources(self) -> dict[str, Source]:
        return dict(sorted(self.settings.sources.items())) or {"corpus": Source(path=".")}

    def location(self, source: str) -> Path:
        """The source's file or folder. One in an object store lies in `downloads`."""
        return self._locations[source]

    def describe(self, source: str) -> str:
        """The source's location, as a message gives it."""
        return self.sources[source].address or str(self.location(source))

    @cached_property
    def downloads(self) -> Path:
        """A new name for a temporary folder. Its stem is the same for every run of this map."""
        name = f"corpusmap-{digest(str(self.folder.root))}.{secrets.token_hex(8)}"
        return Path(tempfile.gettempdir()).resolve() / name

    @cached_property
    def _locations(self) -> dict[str, Path]:
        return {
            name: self.downloads / source.address.partition("://")[2]
            if source.address
            else (self.root / Path(source.path).expanduser()).resolve()
            for name, source in self.sources.items()
        }

    def extractor(self, source: str) -> str:
        chosen = self.extractor_given or self.settings.extractor or "rules"
        return self.sources[source].extractor or chosen

    @property
    def catalog(self) -> Path | None:
        pinned = self.settings.catalog
        return self.catalog_given or (self.home / pinned if pinned else None)

    @property
    def groups(self) -> list[str]:
        return self.settings.audiences[self.audience].groups if self.audience else []

    @property
    def readable_by(self) -> str:
        """Who may open the map's folder. An audience's map is never open to everyone."""
        wanted = self.settings.readable_by
        return "owner" if self.audience and wanted == "everyone" else wanted

    @property
    def instance(self) -> Path:
        """Dagster's home. One that serves audiences lies outside all their folders."""
        if self.settings.audiences:
            return self.home / ".corpusmap-dagster"
        return self.folder.internal / "dagster"

    def reloaded(self) -> "Project":
        """The same map under the settings as they are now."""
        if self.config is None:
            return locate(self.corpus, self.folder.root)
        project = replace(self, shared_settings=settings_file.load(self.config))
        _check_audience(project)
        _check_folders(project)
        return project

    def with_audiences(self) -> list["Project"]:
        """This map, then the map of every other audience."""
        others = (name for name in self.settings.audiences if name != self.audience)
        return [self, *(self._for_audience(name) for name in others)]

    def _for_audience(self, name: str) -> "Project":
        root = self.home / (self.settings.audiences[name].map or f"{DEFAULT_MAP}-{name}")
        return replace(self, audience=name, folder=MapFolder(root.resolve()))

    def origin(self) -> Origin:
        def from_map(path: Path | None) -> str | None:
            return _path_from(self.folder.root, path) if path else None

        return Origin(
            from_map(self.corpus),
            from_map(self.config),
            from_map(self.catalog_given),
            self.extractor_given,
            self.audience,
        )


def _absolute(path: StrPath) -> Path:
    """The absolute path with its links kept, but for those that a ".." steps out of."""
    whole = Path(path).absolute()
    last_up = next((each for each in (whole, *whole.parents) if each.name == ".."), None)
    return last_up.resolve() / whole.relative_to(last_up) if last_up else whole


def _path_from(map_root: Path, path: Path) -> str:
    """The relative path. Only links that lead to the map as well are resolved."""
    shared = next((up for up in path.parents if map_root.is_relative_to(up.resolve())), None)
    return relative(shared.resolve() / path.relative_to(shared) if shared else path, map_root)


def remembered(folder: MapFolder) -> Origin | None:
    manifest = folder.latest()
    return manifest.notes.origin if manifest else None


def locate(
    corpus: StrPath | None = None,
    map_dir: StrPath | None = None,
    config: StrPath | None = None,
    *,
    catalog: StrPath | None = None,
    extractor: str | None = None,
    audience: str | None = None,
) -> Project:
    """The project to build.

    An argument wins over what the map remembers, and that over settings.
    """
    settings_file.check_is_local("the corpus", str(corpus or ""))
    settings_file.check_is_local("the map", str(map_dir or ""))
    folder = MapFolder(Path(map_dir or DEFAULT_MAP).resolve())
    origin = remembered(folder) or Origin()

    def path(given: StrPath | None, kept: str | None) -> Path | None:
        if given:
            return _absolute(given)
        return _absolute(folder.root / kept) if kept else None

    nearby = _absolute(settings_file.FILE_NAME)
    # Remembered settings beat nearby ones, or a refresh from elsewhere would lose restrictions.
    config_file = path(config, origin.config) or (nearby if nearby.is_file() else None)
    settings = settings_file.load(config_file) if config_file else Settings()
    settings_name_corpus = bool(settings.corpus or (settings.sources and not origin.config))
    project = Project(
        folder,
        settings,
        config_file,
        path(corpus, None if settings_name_corpus else origin.corpus),
        None if catalog == UNPINNED else path(catalog, origin.catalog),
        extractor or (None if settings.extractor else origin.extractor),
        audience or origin.audience,
    )
    _check_audience(project)
    if audience and not map_dir:
        project = project._for_audience(audience)
    _check(project)
    if not (config or origin.config):
        _check_unnamed_settings(project, None if corpus else path(None, origin.corpus))
    return project


def _check_audience(project: Project) -> None:
    if project.audience and project.audience not in project.settings.audiences:
        hint = did_you_mean(project.audience, project.settings.audiences)
        raise CorpusMapError(f"no [audiences.{project.audience}] in the settings; {hint}")


def _check(project: Project) -> None:
    settings, root = project.settings, project.root
    if not (project.corpus or settings.corpus or settings.sources):
        raise CorpusMapError("no corpus named; run corpusmap build CORPUS")
    if not root.exists() and not project.folder.published.exists():
        raise CorpusMapError(f"{root}: no such folder")
    if root.is_relative_to(project.folder.root):
        raise CorpusMapError(f"{root} lies in the map's folder; give --map a folder of its own")
    for path in filter(None, (root, project.folder.root, project.config, project.catalog)):
        if any("\ud800" <= character <= "\udfff" for character in str(path)):
            raise CorpusMapError(f"{path}: this path is not UTF-8; rename it")
    _check_folders(project)


def _check_folders(project: Project) -> None:
    for one, other in permutations(project.with_audiences(), 2):
        if one.folder.root.is_relative_to(other.folder.root):
            raise CorpusMapError(
                f"{one.folder.root}: each audience needs a folder of its own, outside the others"
            )


def _check_unnamed_settings(project: Project, last_corpus: Path | None) -> None:
    """Refuses a build that would use, or miss, settings that nobody named."""
    if project.config and last_corpus and project.root != last_corpus.resolve():
        raise CorpusMapError(
            f"{project.folder.root} is a map of {last_corpus}, and the settings here name another "
            f"corpus; to use them, pass --config {project.config}"
        )
    for folder in project.root, *project.root.parents, project.folder.root.parent:
        found = folder / settings_file.FILE_NAME
        if project.config and found.resolve() == project.config.resolve():
            return
        # They may hold restrictions, so they are not ignored; or an endpoint, so not trusted.
        if found.is_file() and (folder == project.root or _has_restrictions(found)):
            raise CorpusMapError(
                f"there are settings at {found}; pass them, or others, as --config"
            )


def _has_restrictions(config: Path) -> bool:
    with suppress(CorpusMapError):
        return any(map(restricts, settings_file.load(config).sources.values()))
    return True
