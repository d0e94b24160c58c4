"""Packs structs by column, for `frames.unpack`. A worker needs no Polars for it."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec


def pack(rows: Sequence[msgspec.Struct]) -> bytes:
    """The structs are of one type. A field that holds lists or structs is never None."""
    return msgspec.msgpack.encode(_column(rows))


def _column(values: Sequence[Any]) -> object:
    """Structs become a column for each field, and lists their sizes and a column of all items."""
    first = values[0] if values else None
    if isinstance(first, msgspec.Struct):
        return {name: _column([*map(attrgetter(name), values)]) for name in first.__struct_fields__}
    if isinstance(first, list | tuple):
        return [*map(len, values)], _column([*chain.from_iterable(values)])
    return values
