"""Zip archives, such as Slack's export. Members are read in memory and never written out."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from corpusmap_pipeline.readers.chat.slack_export import in_archive
from corpusmap_pipeline.readers.chat.trees import Archive
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.formats import chat_restriction, read_inner
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import Record, Skip

_ENCRYPTED = 0x1
_UTF8 = 0x800


def read(content: Content) -> Iterator[Record | Skip]:
    with content.open() as stream, zipfile.ZipFile(stream) as archive:
        if len(archive.infolist()) > LIMITS.archive_members:
            raise Unreadable(f"too many files: the limit is {LIMITS.archive_members:,}")
        # zipfile stops at a member's declared size, so the sum is a true bound.
        content.unpack_budget.spend(sum(each.file_size for each in archive.infolist()))
        named = [(_name(each), each) for each in archive.infolist()]
        members = [(name, each) for name, each in named if name.rpartition("/")[2]]
        if not members:
            raise Unreadable("holds no files")
        if all(each.flag_bits & _ENCRYPTED for _, each in members):
            raise Unreadable("password-protected")
        tree = Archive.of({name: partial(archive.open, each) for name, each in members})
        exports = in_archive(tree)
        for name, member in members:
            inner = content.inner(name, partial(archive.open, member))
            inner = replace(inner, archive=tree, exports=exports)
            if _is_hidden(name):
                skip = Skip("hidden files in archives", by_rule=True)
            elif member.flag_bits & _ENCRYPTED:
                skip = Skip("password-protected")
            else:
                yield from read_inner(inner, name)
                continue
            yield replace(skip, key=name, member=name, readers=chat_restriction(inner))


def members(path: str) -> list[str]:
    try:
        with zipfile.ZipFile(path) as archive:
            return [_name(each) for each in archive.infolist()]
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return []  # reading it reports the cause


def _name(member: zipfile.ZipInfo) -> str:
    """The member's path.

    Many programs write UTF-8 names without the flag that says so, and some write backslashes.
    """
    name = member.filename
    with suppress(UnicodeError):
        name = name if member.flag_bits & _UTF8 else name.encode("cp437").decode()
    return name.replace("\\", "/").removeprefix("./")


def _is_hidden(name: str) -> bool:
    """Whether a program keeps the file for itself. A maildir's folders are named as ".Sent"."""
    parts = name.split("/")
    if parts[-2:-1] in (["cur"], ["new"]):
        parts = parts[:-3] + parts[-1:]
    return any(each.startswith((".", "~$", "__MACOSX")) for each in parts)
