"""The layout of Slack's export: listings at its root, and a folder of days for each channel."""

import os
import re
import stat
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

PRIVATE_LISTINGS = ("groups.json", "dms.json", "mpims.json")
LISTINGS = ("users.json", "channels.json", *PRIVATE_LISTINGS)
# These tell of every channel, the private ones too, and do not say who may see what.
WORKSPACE_FILES = (
    "integration_logs.json",
    "canvases.json",
    "lists.json",
    "file_conversations.json",
    "huddle_transcripts.json",
    "content_flags.json",
)
DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")


class Channel(NamedTuple):
    id: str
    name: str
    readers: list[str] | None


class Export:
    """An export's people and channels. A listing that cannot be read lists nothing."""

    def __init__(self, listings: Mapping[str, Callable[[], bytes]]) -> None:
        self.listings = listings

    @cached_property
    def users(self) -> dict[str, dict[str, Any]]:
        return {each["id"]: with_profile(each) for each in self._entries("users.json") or ()}

    @cached_property
    def folders(self) -> dict[str, Channel]:
        found: dict[str, Channel] = {}
        for listing in LISTINGS[1:]:
            for entry in self._entries(listing) or ():
                channel = self.channel(entry, listing)
                for folder in {channel.id, str(entry.get("name") or channel.id)}:
                    # Two channels claim the folder, so whose messages it holds is unknown.
                    clash = folder in found and found[folder].readers != channel.readers
                    found[folder] = channel._replace(readers=[]) if clash else channel
        return found

    @cached_property
    def is_damaged(self) -> bool:
        """Whether a listing of private channels cannot be read, so any folder may be one."""
        return any(self._entries(each) is None for each in self.listings.keys() & PRIVATE_LISTINGS)

    def channel(self, entry: Mapping[str, Any], listing: str) -> Channel:
        id = str(entry.get("id", ""))
        flagged = any(entry.get(flag) for flag in ("is_private", "is_im", "is_mpim"))
        if listing not in PRIVATE_LISTINGS and not flagged:
            return Channel(id, str(entry.get("name") or id), None)
        members = entry.get("members")
        if not isinstance(members, list) or not all(isinstance(each, str) for each in members):
            members = []
        users = [self.users.get(each, {}) for each in members]
        known_as = {user.get(field) for user in users for field in ("name", "email")}
        readers = sorted(each for each in {*members, *known_as} if each and isinstance(each, str))
        handles = sorted(str(user["name"]) for user in users if user.get("name"))
        return Channel(id, str(entry.get("name") or "-".join(["dm", *(handles or [id])])), readers)

    def real_name(self, user_id: str) -> str:
        user = self.users.get(user_id, {})
        return str(user.get("real_name") or user.get("display_name") or user.get("name") or "")

    def _entries(self, listing: str) -> list[dict[str, Any]] | None:
        from corpusmap_pipeline.readers.content import Unreadable, decode
        from corpusmap_pipeline.readers.records.jsonl import loads

        try:
            entries = loads(decode(self.listings[listing]()))
        except (KeyError, OSError, ValueError, RecursionError, Unreadable):
            return None
        if not isinstance(entries, list):
            return None
        return [each for each in entries if isinstance(each, dict) and type(each.get("id")) is str]


def with_profile(user: Mapping[str, Any]) -> dict[str, Any]:
    """A user's fields, with those of the profile beside them."""
    profile = user.get("profile")
    own = {name: value for name, value in user.items() if name != "profile" and value != ""}
    return (profile if isinstance(profile, dict) else {}) | own


def companions(path: Path) -> list[Path]:
    """The other files whose bytes affect how this one is read. None of them is a link."""
    name = path.name
    if name in LISTINGS[1:] or name in WORKSPACE_FILES:
        root = path.parent
    elif len(name) == 15 and DAY.fullmatch(name):
        root = path.parent.parent
    else:
        return []
    return [found for listing, *_ in _listings_in(root) if (found := root / listing) != path]


def export_at(root: Path) -> Export:
    return _export(root, _listings_in(root))


@lru_cache(maxsize=8)
def _export(root: Path, versions: tuple[tuple[str, int, int], ...]) -> Export:
    return Export({name: (root / name).read_bytes for name, *_ in versions})


def _listings_in(root: Path) -> tuple[tuple[str, int, int], ...]:
    """Each listing that is a plain file, with the size and time that tell its versions apart."""
    found = []
    for name in LISTINGS:
        try:
            status = os.lstat(f"{root}/{name}")
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode):
            found.append((name, status.st_size, status.st_ctime_ns))
    return tuple(found)
