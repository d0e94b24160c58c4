"""Who may read a file in Google Chat's Takeout export.

Each conversation is a folder, `Groups/DM ID` or `Groups/Space ID`. It holds the messages, the
uploaded files, and a list of the members.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.chat.trees import Folder, Parts, Tree
from corpusmap_pipeline.readers.content import Content, Unreadable, decode

_INFO = "group_info.json"
_FOLDERS = {"Groups": re.compile(r"(?:DM|Space) \S"), "Users": re.compile(r"User \S")}
_UNNAMED = ("", "Group Chat")  # a direct message among three or more is stored as such a space


class _Member(msgspec.Struct):
    email: str = ""


class _Info(msgspec.Struct):
    name: str = ""
    members: list[_Member] = []


def restriction(content: Content) -> Readers:
    """A direct message is for its members. The export does not say if a named space is private."""
    tree_at: Callable[[Parts], Tree]
    if content.file:
        parts, tree_at = content.file.path.parts, Folder.at
    elif content.archive:
        parts, tree_at = tuple(content.name.split("/")), content.archive.at
    else:
        return None
    if not (folder := _conversation(parts[:-1], tree_at)):
        return None
    if folder[-2] == "Users":
        return []  # it lists every conversation of one person
    info, tree = _Info(), tree_at(folder)
    with suppress(OSError, ValueError, Unreadable):
        if _INFO in tree.names(""):
            info = msgspec.json.decode(decode(tree.read(_INFO)), type=_Info)
    if folder[-1].startswith("Space") and info.name not in _UNNAMED:
        return None
    return sorted({folder[-1], *(each.email for each in info.members if each.email)})


def companions(folder: Path) -> list[Path]:
    """What decides who may read the files in a folder. A folder's name shows the export itself."""
    if not (found := _conversation(folder.parts, Folder.at)):
        return []
    has_info = _INFO in Folder.at(found).names("")
    return [Path(*found), *([Path(*found, _INFO)] if has_info else [])]


def _conversation(folder: Parts, tree_at: Callable[[Parts], Tree]) -> Parts:
    """The conversation's or user's folder that this is or lies in, if that is in an export."""
    for depth, name in enumerate(folder[:-1]):
        if name in _FOLDERS and _FOLDERS[name].match(folder[depth + 1]):
            root = folder[:depth]
            users = filter(_FOLDERS["Users"].match, tree_at(root).names("Users"))
            if root[-1:] == ("Google Chat",) or any(users):
                return folder[: depth + 2]
    return ()
