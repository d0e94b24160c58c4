"""The restriction that a file has from its place in a Slack export, whatever it holds."""

import os

from corpusmap_pipeline.readers.chat.slack_export import (
    DAY,
    LISTINGS,
    PRIVATE_LISTINGS,
    WORKSPACE_FILES,
)
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Skip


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
        if channel := export.folders.get(content.folder(1)):
            return channel.readers
        return [] if export.listings.keys() & LISTINGS[1:] else None
    levels = 2 if content.folder(1) == "attachments" else 1
    if content.file and not _has_listing(content.file.path.parts[: -levels - 1]):
        return None
    # A change of members does not have such a file read again, so it is kept from them too.
    export = content.export(levels + 1)
    if channel := export.folders.get(content.folder(levels)):
        return None if channel.readers is None else []
    return [] if "channels.json" in export.listings and export.is_damaged else None


def _has_listing(folder: tuple[str, ...]) -> bool:
    """One system call and no Path, since every file that is read pays for it."""
    return os.access("/".join([*folder, "channels.json"]), os.F_OK)
