"""Objects that stand for a person, and the account ids by which a file refers to people."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from corpusmap_pipeline.readers.records.field_roles import FIELD_NAMES, normalised_name

_PERSON_FIELDS = frozenset(
    FIELD_NAMES["author"] + FIELD_NAMES["addresses"] + FIELD_NAMES["person_field"]
)
_ACCOUNT_IDS = frozenset(FIELD_NAMES["account_id"])
_OPAQUE = re.compile(r"\d+|(?:\w+:){0,2}[0-9a-f-]{20,}|users/\S+|JIRAUSER\d+", re.IGNORECASE)
_ADDRESS = re.compile(r"[^\s@<>]+@[^\s@<>]+")
_LOGIN = re.compile(r"@?[\w.\[\]-]+")


class Person(NamedTuple):
    name: str
    login: str
    address: str
    fields: frozenset[str]  # the fields that these were taken from

    def __str__(self) -> str:
        login = f"@{self.login}" if self.login else ""
        named = f"{self.name} ({login})" if self.name and login else self.name or login
        return f"{named} <{self.address}>" if named and self.address else named or self.address


def is_opaque(value: str) -> bool:
    """Whether a value is an id that only a program reads: a number, a hash or a UUID."""
    return bool(_OPAQUE.fullmatch(value))


def person_in(value: Mapping[str, Any], field: str = "") -> Person | None:
    """The person, if the object has a login or an address, or a name in a field for people."""
    spelled = {
        normalised_name(key): key for key, each in value.items() if each and isinstance(each, str)
    }
    used: set[str] = set()

    def take(part: str, shape: re.Pattern[str] | None = None) -> str:
        for key in (spelled[each] for each in FIELD_NAMES[part] if each in spelled):
            text = " ".join(value[key].split())
            if key not in used and not is_opaque(text) and (not shape or shape.fullmatch(text)):
                used.add(key)
                return text
        return ""

    address, login = take("person_address", _ADDRESS), take("login", _LOGIN)
    name = take("display_name")
    if not (
        address
        or login
        or normalised_name(field) in _PERSON_FIELDS
        or (name and "timezone" in spelled)
    ):
        return None
    name = name or f"{take('first_name')} {take('last_name')}".strip()
    if name:  # beside a display name, "name" is what the person signs in with
        address = address or take("short_name", _ADDRESS)
        login = login or take("short_name", _LOGIN)
    name = name or take("short_name")
    login = "" if login == name else login.removeprefix("@")
    return Person(name, login, address, frozenset(used)) if used else None


def accounts_in(value: object, field: str = "") -> Iterator[tuple[str, Person]]:
    """Each account id that the value explains: in a person's object, or as "X Id" beside "X"."""
    if isinstance(value, list):
        for each in value:
            yield from accounts_in(each, field)
    if not isinstance(value, dict):
        return
    if field and (person := person_in(value, field)):
        yield from (
            (str(each), person)
            for key, each in value.items()
            if normalised_name(key) in _ACCOUNT_IDS
        )
    for key, each in value.items():
        if (ids := value.get(f"{key} Id")) and normalised_name(key) in _PERSON_FIELDS:
            for id_, name in zip(_listed(ids), _listed(each), strict=False):
                yield str(id_), Person(str(name), "", "", frozenset())
        elif isinstance(each, dict | list):
            yield from accounts_in(each, key)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] * bool(value)
