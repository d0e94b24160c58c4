"""Which of a record's fields plays which part, worked out once for each set of names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from corpusmap_pipeline.readers import words
from corpusmap_pipeline.settings import Fields

USUAL = words.groups("field_names")
Names = tuple[str, ...]
_PARTY = ("row_id", "row_address", "row_name", "last_name", "login", "party")
_COPIED = ("author", "url", "channel", "channel_id", "thread")


@dataclass(frozen=True, slots=True)
class Layout:
    """For each part, the record's fields that may play it, best first."""

    id: Names
    key: Names
    title: Names
    caption: Names
    body: Names
    remark: Names
    whole_thread: Names
    date: Names
    author: Names
    url: Names
    channel: Names
    channel_id: Names
    thread: Names
    readers: Names
    addresses: Names
    row_id: Names
    row_address: Names
    row_name: Names
    first_name: Names
    last_name: Names
    login: Names
    copied: tuple[tuple[str, str], ...]  # a Record's attribute and a field for it, best last
    never_prose: frozenset[str]
    names_readers: bool  # it has the readers field that the settings name
    listed: bool  # it has a name and an id or address, as a directory's or a ledger's row has
    ticket: bool  # it has a status or an assignee, as no chat message has
    directory: bool  # the names are those of a directory's row, if it turns out to have no body


@lru_cache(maxsize=65536)
def plain(name: str) -> str:
    """The name without case or separators: "Created At", "createdAt" and "created_at" agree."""
    return re.sub(r"[\W_]+", "", name.casefold())


def layout_of(names: Names, fields: Fields) -> Layout:
    text = tuple(fields.text) if isinstance(fields.text, list) else fields.text
    chosen = (fields.id, fields.title, text, fields.date, fields.author, fields.url)
    return _layout(names, *chosen, fields.channel, fields.thread, fields.readers)


def first(values: Mapping[str, str], names: Names) -> str:
    for name in names:
        if value := values.get(name):
            return value
    return ""


@lru_cache(maxsize=4096)
def _layout(names: Names, *chosen: str | Names | None) -> Layout:
    settings = dict(zip(Fields.__struct_fields__, chosen, strict=True))
    settings["body"] = settings.pop("text")
    spelled: dict[str, list[str]] = {}
    for name in names:
        if name != "_id":
            spelled.setdefault(plain(name), []).append(name)

    def matching(wanted: list[str]) -> Names:
        return tuple(name for each in wanted for name in spelled.get(each, ()))

    def named(part: str) -> Names:
        setting = settings.get(part) or ()
        found: list[str] = []
        for each in [setting] if isinstance(setting, str) else setting:
            outer, _, inner = each.partition(".")
            unwrapped = inner if inner and plain(outer) in USUAL["wrapper"] else each
            # "user.login" stands under "user", as the name of that object.
            owner, _, last = unwrapped.rpartition(".")
            wanted = [plain(unwrapped)] + [plain(owner)] * (plain(last) in USUAL["label"])
            found += [each] if each in names else matching(wanted)[:1]
        return tuple(found)

    taken = {name for part in settings for name in named(part)}

    def part(name: str) -> Names:
        return named(name) or tuple(each for each in matching(USUAL[name]) if each not in taken)

    parts = {name: part(name) for name in Layout.__slots__ if name in USUAL}
    parts["id"] = named("id") or (("_id",) if "_id" in names else ())
    parts["readers"] = tuple(dict.fromkeys(named("readers") + matching(["readers"])))
    parts["row_id"] = parts["id"] + parts["row_id"]
    parts["addresses"] = matching(USUAL["addresses"])
    if not named("date"):
        parts["date"] = tuple(dict.fromkeys([*parts["date"], *filter(_sounds_dated, names)]))
    has_name = parts["row_name"] or (parts["first_name"] and parts["last_name"])
    # Beside a name, "title" is a job title, but a subject or a headline belongs to a document.
    titled = named("title") or any(plain(name) != "title" for name in parts["title"])
    scored = parts["id"] and any(plain(name) == "text" for name in parts["body"])
    listed = bool(has_name and (parts["row_id"] or parts["row_address"] or parts["login"]))
    short = ("id", "title", "url", "author", "addresses", "readers")
    return Layout(
        **parts,
        copied=tuple((part, name) for part in _COPIED for name in reversed(parts[part])),
        never_prose=frozenset(name for each in short for name in parts[each]),
        names_readers=bool(named("readers")),
        listed=listed,
        ticket=bool(matching(USUAL["ticket_field"])),
        directory=listed
        and not (titled or scored or named("body"))
        and _describes_a_party({plain(name) for name in names if name not in parts["readers"]}),
    )


def _describes_a_party(names: set[str]) -> bool:
    """Whether the fields are those of a person or an organisation, and not of a sale or a task."""
    if not names.isdisjoint(USUAL["transaction"]):
        return False
    telling = {name for part in _PARTY for name in USUAL[part]} - {"id", "name"}
    return names <= {"id", "name"} or not names.isdisjoint(telling)


def _sounds_dated(name: str) -> bool:
    """Whether a field such as "first_seen_at" or "Order Date" may say when the record arose."""
    parts = [each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    return (
        len(parts) > 1
        and "." not in name
        and parts[-1] in USUAL["date_ending"]
        and set(parts).isdisjoint(USUAL["date_elsewhere"])
    )
