"""Tells from names alone which files a chat export's reader may open besides the one it reads."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from corpusmap_pipeline.readers.chat import google_takeout
from corpusmap_pipeline.readers.chat.slack_export import TEXT_FOLDERS, on_disk
from corpusmap_pipeline.readers.chat.slack_listings import CHANNEL_LISTINGS, UPLOADS


def export_test() -> Callable[[str], bool]:
    """A test of whether a folder may lie in an export. If not, its files have no companions.

    It looks at each folder once, so make a new one for each listing.
    """

    @cache
    def in_slack_export(parts: tuple[str, ...]) -> bool:
        return bool(parts) and (on_disk(parts, True) is not None or in_slack_export(parts[:-1]))

    @cache
    def in_export(folder: str) -> bool:
        path = Path(folder)
        return in_slack_export(path.parts) or bool(google_takeout.companions(path))

    return in_export


def possible_companions(folder: Path, top: Path) -> list[Path]:
    """Every file or folder under `top` that may affect how this folder's files are read.

    No file is opened, so the list may be longer than what `companions` gives.
    """
    inner = folder.relative_to(top).parts
    listings: list[Path] = []
    others: list[Path] = []
    for depth, below in enumerate((*inner, "")):
        root = top.joinpath(*inner[:depth])
        if (export := on_disk(root.parts, True)) is None:
            continue
        names = export.tree.names
        listings += [root / name for name in export.listings]
        if below == UPLOADS:
            others += [root / day for channel in names("") for day in export.days(channel)]
        if below in TEXT_FOLDERS:
            others += [root / name for name in TEXT_FOLDERS if name in names("")]
            chats = (root / each / name for each in ("dms", "channels") for name in names(each))
            others += [path for path in chats if path.name.endswith(".txt")]
    has_channels = any(path.name in CHANNEL_LISTINGS for path in listings)
    others += google_takeout.companions(folder)
    return sorted([*listings, *others] if has_channels else others)
