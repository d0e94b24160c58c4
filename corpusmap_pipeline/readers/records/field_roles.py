"""Finds which of a record's fields are its title, body, date and so on, by their names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from corpusmap_pipeline.readers import words
from corpusmap_pipeline.settings import Fields

FIELD_NAMES = words.groups("field_names")
Names = tuple[str, ...]
_PARTY = ("row_id", "row_address", "row_name", "last_name", "login", "party")
_COPIED = ("author", "url", "channel", "channel_id", "thread")


@dataclass(frozen=True, slots=True)
class FieldRoles:
    """For each role, the names of the record's fields that may play it, best first."""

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
def normalised_name(name: str) -> str:
    """The name without case or separators: "Created At", "createdAt" and "created_at" agree."""
    return re.sub(r"[\W_]+", "", name.casefold())


def roles_of(names: Names, fields: Fields) -> FieldRoles:
    text = tuple(fields.text) if isinstance(fields.text, list) else fields.text
    chosen = (fields.id, fields.title, text, fields.date, fields.author, fields.url)
    return _roles(names, *chosen, fields.channel, fields.thread, fields.readers)


def first(values: Mapping[str, str], names: Names) -> str:
    for name in names:
        if value := values.get(name):
            return value
    return ""


@lru_cache(maxsize=4096)
def _roles(names: Names, *chosen: str | Names | None) -> FieldRoles:
    settings = dict(zip(Fields.__struct_fields__, chosen, strict=True))
    settings["body"] = settings.pop("text")
    spelled: dict[str, list[str]] = {}
    for name in names:
        if name != "_id":
            spelled.setdefault(normalised_name(name), []).append(name)

    def matching(wanted: list[str]) -> Names:
        return tuple(name for each in wanted for name in spelled.get(each, ()))

    def named(part: str) -> Names:
        setting = settings.get(part) or ()
        found: list[str] = []
        for each in [setting] if isinstance(setting, str) else setting:
            outer, _, inner = each.partition(".")
            unwrapped = (
                inner if inner and normalised_name(outer) in FIELD_NAMES["wrapper"] else each
            )
            # "user.login" stands under "user", as the name of that object.
            owner, _, last = unwrapped.rpartition(".")
            wanted = [normalised_name(unwrapped)] + [normalised_name(owner)] * (
                normalised_name(last) in FIELD_NAMES["label"]
            )
            found += [each] if each in names else matching(wanted)[:1]
        return tuple(found)

    taken = {name for part in settings for name in named(part)}

    def part(name: str) -> Names:
        return named(name) or tuple(
            each for each in matching(FIELD_NAMES[name]) if each not in taken
        )

    parts = {name: part(name) for name in FieldRoles.__slots__ if name in FIELD_NAMES}
    parts["id"] = named("id") or (("_id",) if "_id" in names else ())
    parts["readers"] = tuple(dict.fromkeys(named("readers") + matching(["readers"])))
    parts["row_id"] = parts["id"] + parts["row_id"]
    parts["addresses"] = matching(FIELD_NAMES["addresses"])
    if not named("date"):
        parts["date"] = tuple(dict.fromkeys([*parts["date"], *filter(_is_date_name, names)]))
    has_name = parts["row_name"] or (parts["first_name"] and parts["last_name"])
    # Beside a name, "title" is a job title, but a subject or a headline belongs to a document.
    titled = named("title") or any(normalised_name(name) != "title" for name in parts["title"])
    scored = parts["id"] and any(normalised_name(name) == "text" for name in parts["body"])
    listed = bool(has_name and (parts["row_id"] or parts["row_address"] or parts["login"]))
    short = ("id", "title", "url", "author", "addresses", "readers")
    return FieldRoles(
        **parts,
        copied=tuple((part, name) for part in _COPIED for name in reversed(parts[part])),
        never_prose=frozenset(name for each in short for name in parts[each]),
        names_readers=bool(named("readers")),
        listed=listed,
        ticket=bool(matching(FIELD_NAMES["ticket_field"])),
        directory=listed
        and not (titled or scored or named("body"))
        and _describes_person_or_organisation(
            {normalised_name(name) for name in names if name not in parts["readers"]}
        ),
    )


def _describes_person_or_organisation(names: set[str]) -> bool:
    """Whether the fields are those of a person or an organisation, and not of a sale or a task."""
    if not names.isdisjoint(FIELD_NAMES["transaction"]):
        return False
    telling = {name for part in _PARTY for name in FIELD_NAMES[part]} - {"id", "name"}
    return names <= {"id", "name"} or not names.isdisjoint(telling)


def _is_date_name(name: str) -> bool:
    """Whether a field such as "first_seen_at" or "Order Date" may say when the record arose."""
    parts = [each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    return (
        len(parts) > 1
        and "." not in name
        and parts[-1] in FIELD_NAMES["date_ending"]
        and set(parts).isdisjoint(FIELD_NAMES["date_elsewhere"])
    )
