"""Looks up, among a file's first records, what one record cannot tell alone."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

import msgspec

from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.records import directory
from corpusmap_pipeline.readers.records.field_roles import FieldRoles, Names, first
from corpusmap_pipeline.readers.records.flat import FlatRecord
from corpusmap_pipeline.readers.records.people import Person, accounts_in
from corpusmap_pipeline.readers.records.vendors import GENERIC, Raw, Vendor


class Parsed(msgspec.Struct, gc=False):
    values: dict[str, str]
    roles: FieldRoles
    readers: Readers
    vendor: Vendor = GENERIC
    flat: FlatRecord | None = None  # None for a record of plain strings


class Sample:
    def __init__(self, records: Callable[[], Iterator[tuple[Raw, Parsed]]]) -> None:
        self._records = records

    def column(self, field: str) -> Iterator[tuple[str, Readers]]:
        return ((each.values.get(field, ""), each.readers) for _, each in self._records())

    def are_distinct(self, roles: FieldRoles) -> bool:
        """Whether the rows that are named and keyed by these fields are distinct people."""
        return self._distinct.get(roles.row_id + roles.row_name, True)

    @cached_property
    def _distinct(self) -> dict[Names, bool]:
        tables: dict[Names, list[tuple[dict[str, str], FieldRoles]]] = {}
        for _, each in self._records():
            if (roles := each.roles).directory:
                tables.setdefault(roles.row_id + roles.row_name, []).append((each.values, roles))
        return {names: directory.are_distinct(rows) for names, rows in tables.items()}

    @cached_property
    def thread_sizes(self) -> Counter[str]:
        return Counter(first(each.values, each.roles.thread) for _, each in self._records())

    @cached_property
    def accounts(self) -> dict[tuple[str, str], Person]:
        """People by their account's id and the readers of the record that names them."""
        return {
            (id_, repr(each.readers)): person
            for raw, each in self._records()
            for id_, person in accounts_in(raw, "user" if each.roles.directory else "")
        }


class Accounts:
    """Finds the people behind the account ids in one record.

    Other records count only if their readers are `allowed`, so that an open map never learns a name
    from a restricted record.
    """

    def __init__(self, raw: Raw, sample: Sample, allowed: list[Readers]) -> None:
        self._raw = raw
        self._sample = sample
        self._allowed = allowed

    @cached_property
    def _own(self) -> dict[str, Person]:
        return dict(accounts_in(self._raw))

    def get(self, id_: str) -> Person | None:
        elsewhere = (self._sample.accounts.get((id_, repr(who))) for who in self._allowed)
        return self._own.get(id_) or next(filter(None, elsewhere), None)
