"""A record's nested values as flat text: names joined with ".", and one list item to a line."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.records import rich_text, wiki
from corpusmap_pipeline.readers.records.field_roles import FIELD_NAMES, normalised_name, roles_of
from corpusmap_pipeline.readers.records.inheritance import Inheritance
from corpusmap_pipeline.readers.records.people import Person, is_opaque, person_in
from corpusmap_pipeline.readers.records.values import scalar
from corpusmap_pipeline.readers.records.vendors import (
    GENERIC,
    ISSUE_KEY,
    Raw,
    Vendor,
    at,
    vendor_of,
)
from corpusmap_pipeline.settings import Fields

_NO_SETTINGS = Fields()
_NESTED_TECHNICAL = frozenset(FIELD_NAMES["nested_technical"])
_COMMENT_TECHNICAL = _NESTED_TECHNICAL.union(FIELD_NAMES["date"], FIELD_NAMES["vendor_technical"])


class Comment(NamedTuple):
    kind: SectionKind
    author: str
    date: str  # as the file writes it
    text: str
    internal: bool  # staff see it, and customers do not


class Flat:
    """The fields of a header or a cell. Only people's objects are rewritten."""

    def __init__(self, raw: Raw) -> None:
        self._items: dict[str, list[str]] = {}
        self.restricted_within = False  # some part has readers of its own
        for name, value in raw.items():
            self._add(name, value, 1)
        self.values = {name: "\n".join(items) for name, items in self._items.items()}

    def _add(self, name: str, value: object, depth: int) -> None:
        if depth > LIMITS.nesting:
            raise RecursionError
        if isinstance(value, dict):
            fields = {str(key): each for key, each in value.items()}
            self.restricted_within |= any(normalised_name(key) == "readers" for key in fields)
            for key, each in self._take_object(name, fields, depth).items():
                self._add(f"{name}.{key}", each, depth + 1)
        elif isinstance(value, list | tuple):
            self._put(name, "")
            for each in value:
                self._add(name, each, depth + 1)
        else:
            self._put(name, scalar(value))

    def _put(self, name: str, text: str) -> None:
        self._items.setdefault(name, []).extend([text] if text else [])

    def _take_object(self, name: str, value: dict[str, Any], depth: int) -> dict[str, Any]:
        """Writes what stands for the whole object, and returns the fields that are left."""
        person = person_in(value, name.rpartition(".")[2])
        if person and (person.name or person.address):  # a login alone may be a program's
            self._put(name, str(person))
            return {key: each for key, each in value.items() if key not in person.fields}
        return value


class FlatRecord(Flat):
    """The fields of a record, without the wrappers and technical fields that APIs export."""

    def __init__(
        self,
        raw: Raw,
        vendor: Vendor,
        account: Callable[[str], Person | None],
        inheritance: Inheritance,
    ) -> None:
        self._inheritance = inheritance
        self._vendor = vendor
        self._account = account
        self.prose: set[str] = set()  # the fields that hold rich text or unsigned comments
        self.comments: list[Comment] = []
        self.restricted_parts: list[Raw] = []  # such as comments that only a role may read
        self.left_out = False  # some technical field had a value
        if vendor is not GENERIC:
            raw = self._without(dict(raw), vendor.left_out)
            for name, id_field in vendor.accounts.items():
                id_ = scalar(raw.get(id_field))
                if person := raw.get(name) or (id_ and account(id_)):
                    raw = self._without(raw, frozenset([normalised_name(id_field)]))
                    raw[name] = str(person) if isinstance(person, Person) else person
        super().__init__(raw)

    def _add(self, name: str, value: object, depth: int) -> None:
        noise = self._vendor.technical_values
        if noise and isinstance(value, str | bool) and re.fullmatch(noise, scalar(value)):
            self.left_out = True
        elif isinstance(value, str):
            self._put(name, self._text(name, value) if self._vendor.is_wiki(name) else value)
        elif (text := rich_text.to_text(value, self._name_of)) is not None:
            self._put(name, text)
            if "\n" in text or not self._vendor.typed_values:
                self.prose.add(name)
        else:
            super()._add(name, value, depth)

    def _take_object(self, name: str, value: dict[str, Any], depth: int) -> dict[str, Any]:
        bodies = self._bodies(value)
        vendor = vendor_of(value) if self._vendor is GENERIC else self._vendor
        # Of a linked issue only the key is kept, and a parent's readers may read its children.
        is_covered = self._issue_key(value) or name in self._vendor.parents
        if not is_covered and self._inheritance.restriction(vendor, value) is not None:
            self.restricted_parts.append(value)
            return {}
        if not bodies and self._is_empty_comment(name, value):
            self.left_out = True
            return {}
        kind = scalar(value.get("type"))
        if self._vendor.typed_values and kind in value and "name" not in value:
            self._add("title" if kind == "title" else name, value[kind], depth + 1)
            return {}
        if self._take_link(name, value):
            return {}
        value = self._without(value, self._vendor.left_out - {"id"})
        person = person_in(value, name.rpartition(".")[2])
        if bodies and (rest := self._take_comment(name, value, bodies, person)) is not None:
            return rest
        labels = _fields_for(value, "label")
        labels += _fields_for(value, "vendor_label") if self._vendor is not GENERIC else []
        label = next((key for key in labels if value[key] and isinstance(value[key], str)), None)
        if not person and not label:
            return self._without_ids(value) if self._vendor is not GENERIC else value
        self._put(name, str(person or value[label or ""]))
        used = person.fields if person else {label}
        rest = {key: each for key, each in value.items() if key not in used}
        if self._vendor is GENERIC:
            return self._without_ids(self._without(rest, _NESTED_TECHNICAL))
        self.left_out |= bool(rest)
        return {key: rest[key] for key in _fields_for(rest, "child")}

    def _take_link(self, name: str, value: dict[str, Any]) -> bool:
        """Writes another issue as its key, and a link to one under the name of its relation."""
        key = self._issue_key(value)
        for side in ("inward", "outward"):
            if linked := scalar(at(value, f"{side}Issue.key")):
                name, key = scalar(at(value, f"type.{side}")) or name, linked
        if key:
            self._put(name, key)
            self.left_out = True
        return bool(key)

    def _issue_key(self, value: Raw) -> str:
        key = scalar(value.get("key"))
        return key if self._vendor is not GENERIC and ISSUE_KEY.fullmatch(key) else ""

    def _is_empty_comment(self, name: str, value: Raw) -> bool:
        in_comments = normalised_name(name.rpartition(".")[2]) == "comments"
        return self._vendor is not GENERIC and in_comments and bool(_fields_for(value, "author"))

    def _bodies(self, value: Raw) -> list[str]:
        return [
            key
            for key in _fields_for(value, "spoken")
            if isinstance(value[key], str) or at(value[key], "content") is not None
        ]

    def _take_comment(
        self, name: str, value: dict[str, Any], bodies: list[str], signer: Person | None
    ) -> dict[str, Any] | None:
        """Takes the words of a comment or a turn of talk, and returns its other fields."""
        roles = roles_of(tuple(value), _NO_SETTINGS)
        signed = [*roles.author, *_fields_for(value, "author_id")]
        by = next((key for key in signed if self._author(key, value[key])), "")
        on = next((key for key in roles.date if isinstance(value[key], str | int | float)), "")
        text = "\n".join(self._text(key, value[key]) for key in bodies if key in value).strip()
        used = {by, on, *bodies, *self._vendor.internal_if_false}
        if by:
            author = self._author(by, value[by])
            if isinstance(value[by], dict) and self._vendor is GENERIC:
                used.remove(by)  # the object may say more of its person
        elif signer:
            author, used = str(signer), used | signer.fields
        elif not on and _fields_for(value, "label"):
            return None
        else:
            # A comment without an author would pass for the words of the record's author.
            author = "anonymous" if on and self._vendor is not GENERIC else ""
        if not text:
            used = set(bodies) if self._vendor is GENERIC else used
        elif author or on:
            is_turn = not {normalised_name(name), normalised_name(by)}.isdisjoint(
                FIELD_NAMES["turn"]
            )
            kind = SectionKind.TURN if is_turn else SectionKind.COMMENT
            internal = any(value.get(key) is False for key in self._vendor.internal_if_false)
            self.comments.append(Comment(kind, author, scalar(value.get(on)), text, internal))
        else:
            self._put(name, text)
            self.prose.add(name)
        rest = {key: each for key, each in value.items() if key not in used}
        if self._vendor is not GENERIC:
            rest = self._without(rest, _COMMENT_TECHNICAL)
        return self._without_ids(rest)

    def _author(self, field: str, value: object) -> str:
        if isinstance(value, dict):
            inner = (each for each in (value, *value.values()) if isinstance(each, dict))
            return str(next(filter(None, (person_in(each, "author") for each in inner)), ""))
        text = "" if isinstance(value, list) else " ".join(scalar(value).split())
        if text and (is_opaque(text) or normalised_name(field) in FIELD_NAMES["author_id"]):
            return str(self._account(text) or (f"account {text}" if is_opaque(text) else text))
        return text

    def _text(self, field: str, value: object) -> str:
        if not isinstance(value, str):
            text = rich_text.to_text(value, self._name_of)
            return "\n".join(Flat({"": value}).values.values()) if text is None else text
        if rich_text.is_html(value):
            return rich_text.from_html(value, self._name_of)
        return wiki.to_text(value, self._name_of) if self._vendor.is_wiki(field) else value

    def _name_of(self, id_: str) -> str:
        person = self._account(id_)
        return (person.name or str(person)) if person else f"account {id_}"

    def _without(self, value: dict[str, Any], names: frozenset[str]) -> dict[str, Any]:
        kept = {key: each for key, each in value.items() if normalised_name(key) not in names}
        self.left_out = self.left_out or any(value[key] for key in value.keys() - kept.keys())
        return kept

    def _without_ids(self, value: dict[str, Any]) -> dict[str, Any]:
        ids = (key for key in _fields_for(value, "account_id") if is_opaque(scalar(value[key])))
        return self._without(value, frozenset(map(normalised_name, ids)))


def _fields_for(value: Raw, part: str) -> list[str]:
    """The object's fields that have one of the usual names for a part, best first."""
    spelled = {normalised_name(key): key for key in value}
    return [spelled[each] for each in FIELD_NAMES[part] if each in spelled]
