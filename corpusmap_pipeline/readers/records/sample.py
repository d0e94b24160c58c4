"""What a record cannot tell alone, looked up among its file's first records when it is needed."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

import msgspec

from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.records import directory
from corpusmap_pipeline.readers.records.fields import Layout, Names, first
from corpusmap_pipeline.readers.records.flat import FlatRecord
from corpusmap_pipeline.readers.records.people import Person, accounts_in
from corpusmap_pipeline.readers.records.vendors import GENERIC, Raw, Vendor


class Parsed(msgspec.Struct, gc=False):
    values: dict[str, str]
    layout: Layout
    readers: Readers
    vendor: Vendor = GENERIC
    flat: FlatRecord | None = None  # None for a record of plain strings


class Sample:
    def __init__(self, records: Callable[[], Iterator[tuple[Raw, Parsed]]]) -> None:
        self._records = records

    def column(self, field: str) -> Iterator[tuple[str, Readers]]:
        return ((each.values.get(field, ""), each.readers) for _, each in self._records())

    def are_distinct(self, layout: Layout) -> bool:
        """Whether the rows that are named and keyed by these fields are distinct people."""
        return self._distinct.get(layout.row_id + layout.row_name, True)

    @cached_property
    def _distinct(self) -> dict[Names, bool]:
        tables: dict[Names, list[tuple[dict[str, str], Layout]]] = {}
        for _, each in self._records():
            if (layout := each.layout).directory:
                tables.setdefault(layout.row_id + layout.row_name, []).append((each.values, layout))
        return {names: directory.are_distinct(rows) for names, rows in tables.items()}

    @cached_property
    def thread_sizes(self) -> Counter[str]:
        return Counter(first(each.values, each.layout.thread) for _, each in self._records())

    @cached_property
    def accounts(self) -> dict[tuple[str, str], Person]:
        """People by their account's id and the readers of the record that names them."""
        return {
            (id_, repr(each.readers)): person
            for raw, each in self._records()
            for id_, person in accounts_in(raw, "user" if each.layout.directory else "")
        }


class Accounts:
    """The people behind the account ids in one record.

    Other records count only if their readers are `allowed`, so that an open map never learns a
    name from a restricted record.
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
