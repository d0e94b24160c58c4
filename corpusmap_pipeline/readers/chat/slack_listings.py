"""What a Slack export lists at its root: people, channels, and who may read each."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.chat.trees import Tree

USER_LISTINGS = ("users.json", "org_users.json")
PRIVATE_LISTINGS = ("groups.json", "dms.json", "mpims.json")
CHANNEL_LISTINGS = ("channels.json", *PRIVATE_LISTINGS)
LISTINGS = (*USER_LISTINGS, *CHANNEL_LISTINGS)
UPLOADS = "__uploads"
DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
Entry = dict[str, Any]

_CHANNEL_ID = re.compile(r"[CGD][A-Z0-9]+")
_USER_ID = re.compile(r"[UWB][A-Z0-9]+")
_CHANNEL_FIELDS = {"is_archived", "is_general", "is_private", "creator", "purpose"}
# Other chat programs' logs and other people's folders may be called "dms" too.
_CHAT_LINE = re.compile(rb"^\W{0,3}\d{1,4}[-/]\d\d?[-/]\d{1,4}[ T,]{1,2}\d\d?:\d\d", re.MULTILINE)


class Channel(NamedTuple):
    id: str
    name: str
    readers: Readers


class Export:
    """A folder that may be an export. A listing that cannot be read lists nothing."""

    def __init__(self, tree: Tree, listings: Iterable[str], parent: "Export | None" = None) -> None:
        self.tree = tree
        self.listings = frozenset(listings)
        self.parent = parent  # on Enterprise Grid, the organisation that holds this workspace

    @cached_property
    def is_json_export(self) -> bool:
        """Whether the listings are Slack's. Other programs write a channels.json too."""
        if self.listings.isdisjoint(CHANNEL_LISTINGS):
            return False
        if self.listings >= {"dms.json", "mpims.json"}:
            return True
        users = [each for name in USER_LISTINGS for each in self.entries(name) or ()]
        if any(_USER_ID.fullmatch(each["id"]) and "profile" in each for each in users):
            return True
        channels = (each for listing in CHANNEL_LISTINGS for each in self.entries(listing) or ())
        return any(map(self._is_slack_channel, channels))

    @cached_property
    def is_text_export(self) -> bool:
        """Whether this is one person's conversations as text, in `channels`, `dms` and `files`."""
        direct, channels = (
            sorted(f"{folder}/{name}" for name in self.tree.names(folder) if name.endswith(".txt"))
            for folder in ("dms", "channels")
        )
        has_layout = {"channels", "dms", "files"} <= {*self.tree.names("")}
        if has_layout or (direct and channels):
            return bool(direct or channels)
        is_partial = direct or "files" in self.tree.names("")
        return bool(is_partial) and any(map(self._is_chat, [*direct[:5], *channels[:5]]))

    @cached_property
    def users(self) -> dict[str, Entry]:
        own = (each for name in USER_LISTINGS for each in self.entries(name) or ())
        inherited = self.parent.users if self.parent else {}
        return inherited | {each["id"]: with_profile(each) for each in own}

    def listed(self, folder_or_id: str) -> Channel | None:
        """The channel with this folder or id. Some systems store "é" as two characters."""
        found = self._channels.get(unicodedata.normalize("NFC", folder_or_id))
        if found is None and self.parent and _CHANNEL_ID.fullmatch(folder_or_id):
            return self.parent.listed(folder_or_id)
        return found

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

    def days(self, folder: str) -> list[str]:
        return sorted(f"{folder}/{name}" for name in self.tree.names(folder) if DAY.fullmatch(name))

    def days_sharing(self, file_id: str) -> list[str]:
        """The days in which a message shares this uploaded file."""
        return self._days_by_file.get(file_id, [])

    def files_shared(self, day: str) -> Iterator[str]:
        for message in self._objects(day) or ():
            for each in entries(message.get("files")):
                if isinstance(each.get("id"), str):
                    yield each["id"]

    def entries(self, listing: str) -> list[Entry] | None:
        """A listing's people or channels, or None if it is missing or damaged."""
        return self._entries.get(listing)

    @cached_property
    def _entries(self) -> dict[str, list[Entry]]:
        found = {name: self._objects(name) for name in self.listings}
        return {
            name: [each for each in listed if isinstance(each.get("id"), str)]
            for name, listed in found.items()
            if listed is not None
        }

    @cached_property
    def _channels(self) -> dict[str, Channel]:
        found: dict[str, Channel] = {}
        for listing in CHANNEL_LISTINGS:
            for entry in self.entries(listing) or ():
                channel = self.channel(entry, listing)
                name = unicodedata.normalize("NFC", str(entry.get("name") or channel.id))
                for folder in {channel.id, name}:
                    # Two channels claim the folder, so whose messages it holds is unknown.
                    clash = folder in found and found[folder].readers != channel.readers
                    found[folder] = channel._replace(readers=[]) if clash else channel
        return found

    @cached_property
    def _days_by_file(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder in sorted(filter(self.listed, self.tree.names(""))):
            for day in self.days(folder):
                for file_id in set(self.files_shared(day)):
                    found.setdefault(file_id, []).append(day)
        return found

    def _is_slack_channel(self, entry: Entry) -> bool:
        """Whether a listed channel has a Slack id, and Slack's fields or a folder of days."""
        if not _CHANNEL_ID.fullmatch(entry["id"]):
            return False
        if entry.keys() <= {"id", "name", "members"} and len(self.listings) > 1:
            return True
        return bool(
            entry.keys() & _CHANNEL_FIELDS or self.days(str(entry.get("name") or entry["id"]))
        )

    def _is_chat(self, path: str) -> bool:
        try:
            return bool(_CHAT_LINE.search(self.tree.read(path, 4096)))
        except OSError:
            return True

    def _objects(self, path: str) -> list[Entry] | None:
        from corpusmap_pipeline.readers.content import Unreadable, decode
        from corpusmap_pipeline.readers.records.jsonl import loads

        try:
            value = loads(decode(self.tree.read(path)))
        except (OSError, ValueError, RecursionError, Unreadable):
            return None
        return entries(value) if isinstance(value, list) else None


def entries(value: object) -> list[Entry]:
    """The objects in a list. Any other value holds none."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def with_profile(user: Mapping[str, Any]) -> Entry:
    """A user's fields, with those of the profile beside them."""
    profile = user.get("profile")
    own = {name: value for name, value in user.items() if name != "profile" and value != ""}
    return (profile if isinstance(profile, dict) else {}) | own
