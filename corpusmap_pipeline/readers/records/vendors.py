"""Applies vendors.toml, which describes the records of Jira, GitHub and other products."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.records.field_roles import FIELD_NAMES, normalised_name

Raw = Mapping[str, Any]
# These two of Jira's restrictions hold in any record, for its exports are often reshaped.
_VISIBILITY = ("visibility.value", "visibility.identifier")
_LEVEL_COLUMNS = frozenset(FIELD_NAMES["security_level"])
# Other tables have columns of these names too, so they count only beside an issue's key.
_ISSUE_LEVEL_COLUMNS = _LEVEL_COLUMNS.union(FIELD_NAMES["translated_security_level"])
ISSUE_KEY = re.compile(r"[A-Z][A-Z0-9_]+-\d+")


class Vendor(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    """Describes one product's records.

    A path is field names joined by ".". Of a nested object that has a name, only the name is kept.
    """

    name: str = ""
    recognised_by: list[list[str]] = []  # a record fits if it fills all paths of any one list
    move: dict[str, list[str]] = {}  # a field, and the paths that may hold its value, best first
    accounts: dict[str, str] = {}  # a field for a person, and the field with their account's id
    technical_fields: str = ""  # fields that are left out, at any depth
    technical_values: str = ""  # a pattern for values that are left out
    wiki_fields: list[str] = []  # fields that hold wiki markup, without the digits that end them
    restricted_by: list[str] = []  # paths that name who alone may read a record or a comment
    id_field: str = ""  # set for a page or conversation, whose restriction others may inherit
    private_if: dict[str, list[str]] = {}  # by path: values that make its id the only group
    parents: list[str] = []  # paths to the ids of the records whose restrictions it inherits
    internal_if_false: list[str] = []  # a comment's fields that say whether customers see it
    passed_over_if: list[str] = []  # fields that mark a record as deleted, or as a notice
    comment_columns: list[str] = []
    comment_cell: str = ""  # a pattern for those columns, with groups created, author and body
    typed_values: bool = False  # {"type": "date", "date": ...} stands for its inner value
    chat: bool = False  # its records are messages
    whole_threads: bool = False  # a file holds whole threads, so a thread of one is no thread

    @cached_property
    def left_out(self) -> frozenset[str]:
        return frozenset(
            [*FIELD_NAMES["technical"], *map(normalised_name, self.technical_fields.split())]
        )

    def is_wiki(self, field: str) -> bool:
        return field.rpartition(".")[2].rstrip("0123456789_") in self.wiki_fields

    def reshaped(self, raw: Raw) -> Raw:
        """The record with its values under the usual names."""
        found = dict(raw)
        for name, paths in self.move.items():
            if value := next(filter(None, (at(raw, path) for path in paths)), None):
                found[name] = value
        for name in self.comment_columns:
            if cells := found.get(name):
                found[name] = [*map(self._comment, cells if isinstance(cells, list) else [cells])]
        return found

    def _comment(self, cell: object) -> object:
        parts = isinstance(cell, str) and re.fullmatch(self.comment_cell, cell)
        return parts.groupdict() if parts else cell

    def restriction(self, value: Raw) -> Readers:
        """The levels, roles or groups to which the product limits a record or a comment."""
        found = [at(value, path) for path in self.restricted_by]
        if at(value, "visibility.type") in ("role", "group"):
            found += [value["visibility"], *(at(value, path) for path in _VISIBILITY)]
        if any(at(value, path) in private for path, private in self.private_if.items()):
            found.append(value.get(self.id_field))
        found += [each for name, each in value.items() if normalised_name(name) in _LEVEL_COLUMNS]
        return _groups([*found, issue_level(value)])

    def parent_ids(self, raw: Raw) -> list[str]:
        """Each path leads to an id, an object with one, or a list of such objects."""
        found = _flattened([at(raw, path) for path in self.parents])
        ids = (each.get("id") if isinstance(each, dict) else each for each in found)
        return [str(each) for each in ids if each]


def issue_level(row: Raw) -> Readers:
    """The security level in a row of Jira's CSV, whose columns are in the exporter's language."""
    levels = [each for name, each in row.items() if normalised_name(name) in _ISSUE_LEVEL_COLUMNS]
    is_issue = levels and any(ISSUE_KEY.fullmatch(str(each).strip()) for each in row.values())
    return _groups(levels) if is_issue else None


def has_level_column(names: Iterable[str]) -> bool:
    return not _ISSUE_LEVEL_COLUMNS.isdisjoint(map(normalised_name, names))


GENERIC = Vendor()


def vendor_of(raw: Raw) -> Vendor:
    for vendor, paths in _candidates(tuple(raw)):
        if all(at(raw, path) for path in paths):
            return vendor
    return GENERIC


@lru_cache(maxsize=4096)
def may_be_vendors(names: tuple[str, ...]) -> bool:
    """Whether a record of strings under these names can be a vendor's, or restricted by one."""
    return bool(_candidates(names)) or has_level_column(names)


def at(value: Any, path: str) -> Any:
    for name in path.split("."):
        if not isinstance(value, dict):
            return None
        value = value.get(name)
    return value


@lru_cache(maxsize=4096)
def _candidates(names: tuple[str, ...]) -> list[tuple[Vendor, list[str]]]:
    return [
        (vendor, paths)
        for vendor in _vendors()
        for paths in vendor.recognised_by
        if all(path.partition(".")[0] in names for path in paths)
    ]


@cache
def _vendors() -> list[Vendor]:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text)["vendor"], list[Vendor])


def _flattened(values: list[Any]) -> list[Any]:
    return [each for one in values for each in (one if isinstance(one, list) else [one])]


def _groups(holders: list[Any]) -> Readers:
    """The names of these users, groups or levels. One without a name admits nobody."""
    names = {_name(each) for each in _flattened(holders) if each and str(each).strip()}
    return sorted(names - {""}) if names else None


def _name(holder: object) -> str:
    if isinstance(holder, dict):
        holder = holder.get("name") or holder.get("username") or holder.get("accountId")
    return holder.strip() if isinstance(holder, str) else ""
