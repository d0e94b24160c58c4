"""Lists the files of a source."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corpusmap_pipeline import settings
from corpusmap_pipeline.documents.access import Gate, fold, patterns
from corpusmap_pipeline.project import Project

PASSED_OVER = {"CVS", "_darcs", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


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


def gates(project: Project, source: str) -> list[tuple[Gate, str]]:
    """The gate of the source and of each source around it, with the way from there to here."""
    location, (_, folder) = project.location(source), prefix(project, source)
    around = [name for name in project.sources if location.is_relative_to(project.location(name))]
    return [
        (
            Gate(project.sources[name], project.groups),
            "".join(f"{part}/" for part in folder.relative_to(prefix(project, name)[1]).parts),
        )
        for name in around
    ]


def list_source(project: Project, source: str) -> Listing:
    location, chosen = project.location(source), project.sources[source]
    start, folder = prefix(project, source)
    include, exclude = patterns(chosen.include), patterns(chosen.exclude)
    guarded = [(gate, way) for gate, way in gates(project, source) if gate.restricts]
    # A file belongs to the innermost source that holds it.
    others = {project.location(name) for name in project.sources} - {location}
    taken = {*map(str, others), str(project.config), str(project.catalog)}
    listing = Listing(missing=not location.exists())

    for path, inner, trouble in _walk(str(location), len(str(folder).rstrip(os.sep)) + 1, taken):
        name, is_folder = start + inner, trouble is not None and inner[-1:] in ("", "/")
        if chosen.include and not is_folder and not include.match_file(fold(inner)):
            continue
        if chosen.exclude and exclude.match_file(fold(inner)):
            continue
        if not all(gate.opens(way + inner, name) for gate, way in guarded):
            listing.withheld[name] = path
        elif trouble is None:
            listing.readable[name] = path
        elif is_folder:
            listing.unlisted[name] = trouble
        elif not (os.path.islink(path) and Path(os.path.realpath(path)).is_relative_to(location)):
            listing.refused[name] = trouble
    return listing


def _walk(top: str, cut: int, taken: set[str]) -> Iterator[tuple[str, str, str | None]]:
    """Each file's path, its name within the source, and why it cannot be read, if so.

    No link is followed: what it leads to is either outside the source or listed by its own name.
    """

    def inner(path: str) -> str:
        return os.fsencode(path[cut:]).decode(errors="backslashreplace").replace(os.sep, "/")

    if Path(top).is_file():
        yield top, inner(top), None
    folders = [top] if Path(top).is_dir() else []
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
