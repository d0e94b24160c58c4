"""The restriction that a file has from its place in a Slack export, whatever it holds."""

import os

from corpusmap_pipeline.documents.readers.content import Content
from corpusmap_pipeline.documents.readers.slack_export import (
    DAY,
    LISTINGS,
    PRIVATE_LISTINGS,
    WORKSPACE_FILES,
)
from corpusmap_pipeline.documents.record import Record, Skip


def restriction(content: Content, first: Record | Skip) -> list[str] | None:
    """Who may know of the file. Even a Skip names a private channel, by its path."""
    name = content.name.rpartition("/")[2]
    if isinstance(first, Record) and first.format == "slack":
        return None  # the reader has restricted each record
    if name in WORKSPACE_FILES or name in PRIVATE_LISTINGS:
        in_export = "channels.json" in content.export(1).listings
        return [] if in_export else None
    if DAY.fullmatch(name):
        export = content.export(2)
        if channel := export.folders.get(folder_of(content)):
            return channel.readers
        return [] if export.listings.keys() & LISTINGS[1:] else None
    if content.file and not _may_lie_in_a_channel(str(content.file.path)):
        return None
    # A change of members does not have such a file read again, so it is kept from them too.
    channel = content.export(2).folders.get(folder_of(content))
    return [] if channel and channel.readers is not None else None


def folder_of(content: Content) -> str:
    if content.file:
        return content.file.path.parent.name
    return content.name.rpartition("/")[0].rpartition("/")[2]


def _may_lie_in_a_channel(path: str) -> bool:
    """One system call, since every file that is read pays for it."""
    return os.access(os.sep.join([*path.split(os.sep)[:-2], "channels.json"]), os.F_OK)  # noqa: PTH118, PTH206
