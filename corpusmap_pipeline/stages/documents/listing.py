"""Lists the files of a source, and sorts them by whether the map may hold them."""

import os
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from corpusmap_pipeline import readers
from corpusmap_pipeline.digests import digest
from corpusmap_pipeline.readers.archives.zip_file import members
from corpusmap_pipeline.runs.access import Gate, closed_patterns, fold, matches, patterns, restricts
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.settings import READABLE_BY
from corpusmap_pipeline.stages.documents.file_modes import MapReaders
from corpusmap_pipeline.stages.documents.mirror import Mirror
from corpusmap_pipeline.stages.documents.walking import Entry, Rule, walk


@dataclass
class Listing:
    """Files by their name within the corpus."""

    missing: bool = False
    failed: bool = False  # its store gave no whole listing, so nothing is known to be gone
    mirror: Mirror | None = None  # if the source is in an object store
    readable: dict[str, str] = field(default_factory=dict)  # to the path on disk
    withheld: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # to the reason
    unlisted: dict[str, str] = field(default_factory=dict)  # folders that did not open
    passed_over: Counter[str] = field(default_factory=Counter)  # by rule
    private: int = 0  # how many are withheld because the map's readers cannot read them
    idle_includes: list[str] = field(default_factory=list)  # patterns that match no file


def prefix(project: Project, source: str) -> tuple[str, Path]:
    """How the names of a source's files begin, and the folder that this stands for."""
    location, root = project.location(source), project.root
    folder = location.parent if location.is_file() else location
    if folder.is_relative_to(root) and not project.sources[source].address:
        return "".join(f"{part}/" for part in folder.relative_to(root).parts), folder
    return ("" if location == root else f"{source}/"), folder


def _parent_sources(project: Project, source: str) -> list[str]:
    location = project.location(source)
    return [name for name in project.sources if location.is_relative_to(project.location(name))]


def gate_of(project: Project, source: str) -> Gate:
    """The source's restrictions, with those of the sources that hold it."""
    start, folder = prefix(project, source)
    locations = {
        name: folder.relative_to(prefix(project, name)[1])
        for name in _parent_sources(project, source)
    }
    parent_sources = [
        (project.sources[name], "".join(f"{part}/" for part in subpath.parts))
        for name, subpath in locations.items()
        if restricts(project.sources[name])
    ]
    is_outside = not project.location(source).is_relative_to(project.root)
    salt = source if is_outside or _twins(project, source) else ""
    return Gate(project.sources[source], project.groups, start, parent_sources, salt)


def _twins(project: Project, source: str) -> list[str]:
    """The other sources with the same path."""
    location = project.location(source)
    return [n for n in project.sources if n != source and project.location(n) == location]


def layout(project: Project, source: str) -> str:
    """A digest of which part of the corpus the source covers, by its path and those within it."""
    location, twins = project.location(source), _twins(project, source)
    # Sources with the same path share its files out by their patterns.
    inner = [
        (each.path, each.include, each.exclude) if twins else (each.path,)
        for name, each in project.sources.items()
        if project.location(name).is_relative_to(location)
    ]
    return digest(project.sources[source].path, sorted(inner))


def list_source(project: Project, source: str, gate: Gate, mirror: Mirror) -> Listing:
    """Every file of the source goes to one field of the listing, or is counted there."""
    location, include = project.location(source), patterns(gate.source.include)
    listing = Listing(missing=not location.exists(), mirror=mirror if gate.source.address else None)
    listing.failed = listing.missing and source in mirror.failures
    # A store's permissions cannot be checked, so the settings must say who may read its objects.
    is_closed = bool(listing.mirror) and (
        READABLE_BY.index(gate.source.readable_by) < READABLE_BY.index(project.readable_by)
    )
    is_shared = project.readable_by != "owner" and not listing.mirror
    map_readers = MapReaders(project.readable_by, project.folder.root) if is_shared else None
    twins = [project.sources[name].include for name in _twins(project, source)]
    included_elsewhere = [patterns(lines or ["*"]) for lines in twins]
    idle = {line: patterns([line]) for line in gate.source.include if not line.startswith("!")}

    folder, taken = prefix(project, source)[1], _taken(project, source)
    for entry in chain(walk(location, folder, taken), _unnamed(mirror, location, taken)):
        name, rule = gate.start + entry.name, entry.rule
        if entry.is_folder and not (entry.problem or rule):
            continue
        if gate.source.include and not rule and not _may_hold_files(entry):
            inner = fold(entry.name)
            idle = {line: spec for line, spec in idle.items() if not spec.match_file(inner)}
            if not include.match_file(inner):
                if any(spec.match_file(inner) for spec in included_elsewhere):
                    continue
                rule = Rule.NOT_INCLUDED
        rule = rule or (Rule.EXCLUDED if gate.excludes(name) else None)
        is_private = is_closed or (map_readers is not None and not _can_read(map_readers, entry))
        if is_private or not gate.opens(name):
            if not rule:  # what is restricted is not even counted in the map
                listing.withheld[name] = entry.path
                listing.private += is_private
        elif rule:
            listing.passed_over[rule.value] += 1
        elif not entry.problem:
            listing.readable[name] = entry.path
        else:
            (listing.unlisted if entry.is_folder else listing.refused)[name] = entry.problem
    listing.idle_includes = [] if listing.missing or listing.unlisted else list(idle)
    return listing


def _taken(project: Project, source: str) -> set[str]:
    """Paths that are not this source's. A file belongs to the innermost source that holds it."""
    others = {project.location(name) for name in project.sources} - {project.location(source)}
    own = [each for each in (project.config, project.catalog) if each]
    return {str(path) for path in (*others, *own, *(each.resolve() for each in own))}


def _unnamed(mirror: Mirror, location: Path, taken: Container[str]) -> Iterator[Entry]:
    """The source's objects that have no file in the mirror."""
    for path in mirror.unnamed:
        if (name := path.removeprefix(f"{location}{os.sep}")) == path:
            continue
        inner = Path(name)
        if not any(str(location / each) in taken for each in (inner, *inner.parents)):
            yield Entry(path, name.replace(os.sep, "/"), "its key cannot be a file's name")


def _may_hold_files(entry: Entry) -> bool:
    """Whether it is a folder or a link to one, which `include` cannot judge by its name."""
    return entry.is_folder or (bool(entry.problem) and os.path.isdir(entry.path))


def _can_read(map_readers: MapReaders, entry: Entry) -> bool:
    """What a file's companions say goes into its documents, so they must be readable too."""
    path = Path(entry.path)
    return all(map(map_readers.can_read, (path, *readers.companions(path))))


def idle_restrictions(project: Project, mirror: Mirror) -> Iterator[str]:
    """Restrictions that apply to nothing. What they were meant for may lie under another name."""
    for name, source in project.sources.items():
        if project.location(name).exists():
            for line in _idle_patterns(project, name, mirror):
                problem = f'[sources.{name}] restricts "{line}", which matches no file'
                yield f"{problem}; fix or remove it"
        elif restricts(source) and _parent_sources(project, name) != [name]:
            missing = f'restricted source "{name}" is missing ({project.describe(name)})'
            yield str(mirror.failures.get(name, f"{missing}; fix or remove it"))


def _idle_patterns(project: Project, source: str, mirror: Mirror) -> list[str]:
    """Archives are opened only for the patterns that no file's name matches."""
    start, folder = prefix(project, source)
    idle = closed_patterns(project.sources[source], project.groups)

    def strike(name: str, member: str = "") -> None:
        for line in [n for n, spec in idle.items() if matches(spec, (name, start + name), member)]:
            del idle[line]

    archives = []
    for path, name, problem, rule in walk(project.location(source), folder):
        if not idle:
            break
        if rule in (None, Rule.LINK):
            strike(name)
        if not (problem or rule) and name.lower().endswith(".zip"):
            archives.append((path, name))
    for path, name in archives:
        if not idle:
            break
        with mirror.downloaded(source, mirror.objects.keys() & {path}):
            for member in members(path):
                strike(name, member)
    return list(idle)
