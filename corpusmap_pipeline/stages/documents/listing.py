"""Lists the files of a source."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corpusmap_pipeline import settings
from corpusmap_pipeline.readers.archives.zip_file import members
from corpusmap_pipeline.runs.access import Gate, closed_patterns, fold, matches, patterns, restricts
from corpusmap_pipeline.runs.project import Project

PASSED_OVER = {"CVS", "_darcs", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
EMPTY = "an empty folder"


@dataclass
class Listing:
    """Files by their name within the corpus."""

    missing: bool = False
    readable: dict[str, str] = field(default_factory=dict)  # to the path on disk
    withheld: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # to the reason
    unlisted: dict[str, str] = field(default_factory=dict)  # folders that did not open tonight


def prefix(project: Project, source: str) -> tuple[str, Path]:
    """How the names of a source's files begin, and the folder that this stands for."""
    location, root = project.location(source), project.root
    folder = location.parent if location.is_file() else location
    if folder.is_relative_to(root):
        return "".join(f"{part}/" for part in folder.relative_to(root).parts), folder
    return ("" if location == root else f"{source}/"), folder


def _parent_sources(project: Project, source: str) -> list[str]:
    location = project.location(source)
    return [name for name in project.sources if location.is_relative_to(project.location(name))]


def gate_of(project: Project, source: str) -> Gate:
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
    return Gate(project.sources[source], project.groups, start, parent_sources)


def list_source(project: Project, source: str, gate: Gate) -> Listing:
    location, include = project.location(source), patterns(gate.source.include)
    # A file belongs to the innermost source that holds it.
    others = {project.location(name) for name in project.sources} - {location}
    taken = {*map(str, others), str(project.config), str(project.catalog)}
    listing = Listing(missing=not location.exists())

    for path, inner, trouble in _walk(location, prefix(project, source)[1], taken):
        name, is_folder = gate.start + inner, inner[-1:] in ("", "/")
        if gate.source.include and not is_folder and not include.match_file(fold(inner)):
            continue
        if trouble == EMPTY or gate.excludes(name):
            continue
        if not gate.opens(name):
            listing.withheld[name] = path
        elif trouble is None:
            listing.readable[name] = path
        elif is_folder:
            listing.unlisted[name] = trouble
        elif not (os.path.islink(path) and Path(os.path.realpath(path)).is_relative_to(location)):
            listing.refused[name] = trouble
    return listing


def idle_restrictions(project: Project) -> Iterator[str]:
    """Restrictions that apply to nothing. What they were meant for may lie under another name."""
    for name, source in project.sources.items():
        location, (start, folder) = project.location(name), prefix(project, name)
        if not location.exists():
            if restricts(source) and _parent_sources(project, name) != [name]:
                yield f'restricted source "{name}" is missing ({location}); fix or remove it'
            continue
        idle = closed_patterns(source, project.groups)
        for path, inner, trouble in _walk(location, folder, set()):
            if not idle:
                break
            is_archive = trouble is None and inner.lower().endswith(".zip")
            for member in "", *(members(path) if is_archive else ()):
                paths = inner, start + inner
                idle = {
                    rule: spec for rule, spec in idle.items() if not matches(spec, paths, member)
                }
        for rule in idle:
            yield f'[sources.{name}] restricts "{rule}", which matches no file; fix or remove it'


def _walk(location: Path, base: Path, taken: set[str]) -> Iterator[tuple[str, str, str | None]]:
    """Each file's path, its name within the source, and why it cannot be read, if so.

    No link is followed: what it leads to is either outside the source or listed by its own name.
    """

    top, cut = str(location), len(str(base).rstrip(os.sep)) + 1

    def inner(path: str) -> str:
        return os.fsencode(path[cut:]).decode(errors="backslashreplace").replace(os.sep, "/")

    if location.is_file():
        yield top, inner(top), None
    folders = [top] if location.is_dir() else []
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as found:
                entries = {each.name: each for each in found}
        except OSError as error:
            yield folder, inner(folder + os.sep), f"folder cannot be listed: {error.strerror}"
            continue
        if ".corpusmap" in entries:
            continue
        if not entries:
            yield folder, inner(folder + os.sep), EMPTY
        for name, each in entries.items():
            if passed_over(name, in_maildir="cur" in entries) or each.path in taken:
                continue
            if each.is_symlink():
                yield each.path, inner(each.path), "a link that leads out of the source"
            elif each.is_dir():
                folders.append(each.path)
            else:
                yield each.path, inner(each.path), None if each.is_file() else "not a regular file"


def passed_over(name: str, in_maildir: bool = False) -> bool:
    # A maildir keeps its folders under names such as ".Sent".
    hidden = name.startswith(".") and not (in_maildir and name[1:2].isupper())
    return hidden or name.startswith("~$") or name in PASSED_OVER or name == settings.FILE_NAME
