"""Restrictions that a record inherits: a page from its parents, a message from its channel."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, reduce

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.records.values import scalar
from corpusmap_pipeline.readers.records.vendors import Raw, Vendor, vendor_of


class Inheritance:
    """Looks for parents anywhere in one file. `values` gives the file's content anew."""

    def __init__(self, values: Callable[[], Iterable[object]]) -> None:
        self._values = values

    def restriction(self, vendor: Vendor, raw: Raw) -> Readers:
        """The groups that the record's own restriction and all its ancestors' admit."""
        inherited = (self._readers_by_id.get(parent) for parent in vendor.parent_ids(raw))
        return reduce(access.intersection, inherited, vendor.restriction(raw))

    @cached_property
    def _readers_by_id(self) -> dict[str, Readers]:
        children: dict[str, set[str]] = defaultdict(set)
        pending: list[tuple[str, Readers]] = []
        for raw in _objects(self._values()):
            vendor = vendor_of(raw)
            if vendor.id_field and (own_id := scalar(raw.get(vendor.id_field))):
                pending.append((own_id, vendor.restriction(raw)))
                for parent in vendor.parent_ids(raw):
                    children[parent].add(own_id)
        # A restriction moves down only while it narrows something, so a cycle ends too.
        found: dict[str, Readers] = {}
        while pending:
            own_id, readers = pending.pop()
            if (narrowed := access.intersection(found.get(own_id), readers)) != found.get(own_id):
                found[own_id] = narrowed
                pending += ((child, narrowed) for child in children[own_id])
        return found


def _objects(values: Iterable[object]) -> Iterator[Raw]:
    """Every JSON object in the values, at any depth."""
    for value in values:
        stack = [value]
        while stack:
            if isinstance(each := stack.pop(), dict):
                yield each
                stack += each.values()
            elif isinstance(each, list):
                stack += each
