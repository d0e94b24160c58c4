"""Walks a source's folders, and says of each entry why it cannot be read, if so."""

import os
from collections.abc import Container, Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from corpusmap_pipeline import settings

_SYSTEM_FILES = {"_darcs", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_OWN_FILES = {settings.FILE_NAME, ".corpusmap-dagster"}


class Rule(StrEnum):
    """Why something is passed over, as the summary says it after a count."""

    HIDDEN = "hidden files and folders"
    SYSTEM = "system and lock files"
    LINK = "links to files and folders of the same source"
    EXCLUDED = "files that `exclude` matches"
    NOT_INCLUDED = "files that `include` does not match"


class Entry(NamedTuple):
    path: str
    name: str  # within the source; a folder's is empty or ends in "/"
    problem: str = ""
    rule: Rule | None = None

    @property
    def is_folder(self) -> bool:
        return self.name[-1:] in ("", "/")


def walk(location: Path, base: Path, taken: Container[str] = ()) -> Iterator[Entry]:
    """Every file, and every folder that is empty, passed over or unreadable. Names start at `base`.

    No link is followed: what it leads to is either outside the source or listed by its own name.
    """
    top, cut = str(location), len(str(base).rstrip(os.sep)) + 1

    def name_of(path: str) -> str:
        return os.fsencode(path[cut:]).decode(errors="backslashreplace").replace(os.sep, "/")

    if location.is_file():
        yield Entry(top, name_of(top))
    folders = [top] if location.is_dir() else []
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as found:
                entries = {each.name: each for each in found}
        except OSError as error:
            problem = f"folder cannot be listed: {error.strerror}"
            yield Entry(folder, name_of(folder + os.sep), problem)
            continue
        if ".corpusmap" in entries:  # a map
            continue
        if not entries:
            yield Entry(folder, name_of(folder + os.sep))
        for name, each in entries.items():
            if _is_own(name) or each.path in taken:
                continue
            path = each.path
            if rule := _rule_for(name, path, in_maildir="cur" in entries):
                is_folder = each.is_dir(follow_symlinks=False)
                yield Entry(path, name_of(path + os.sep * is_folder), rule=rule)
            elif each.is_symlink():
                problem = _link_problem(path, location)
                yield Entry(path, name_of(path), problem, None if problem else Rule.LINK)
            elif each.is_dir():
                folders.append(path)
            else:
                yield Entry(path, name_of(path), "" if each.is_file() else "not a regular file")


def passed_over(name: str) -> bool:
    """Whether the name alone shows that a file or folder holds no documents."""
    return _is_own(name) or _rule_for_name(name) is not None


def _is_own(name: str) -> bool:
    return name in _OWN_FILES or name.endswith(settings.CORRECTIONS_SUFFIX)


def _rule_for(name: str, path: str, in_maildir: bool) -> Rule | None:
    if name == "CVS":  # it is also a company's name
        return Rule.SYSTEM if os.path.isfile(os.path.join(path, "Entries")) else None
    # A maildir keeps its folders under names such as ".Sent".
    may_be_mail = in_maildir and name.startswith(".") and os.path.isdir(path)
    if may_be_mail and (name[1:2].isupper() or os.path.isdir(os.path.join(path, "cur"))):
        return None
    return _rule_for_name(name)


def _rule_for_name(name: str) -> Rule | None:
    if name.startswith("."):
        return Rule.HIDDEN
    return Rule.SYSTEM if name.startswith("~$") or name in _SYSTEM_FILES else None


def _link_problem(path: str, location: Path) -> str:
    """Nothing, if the link leads to something that the walk reaches by its own name."""
    target = Path(os.path.realpath(path))
    if not os.path.exists(path):
        return "a link that leads nowhere"
    if not target.is_relative_to(location):
        return "a link that leads out of the source"
    if any(map(passed_over, target.relative_to(location).parts)):
        return "a link to a hidden file or folder"
    return ""
