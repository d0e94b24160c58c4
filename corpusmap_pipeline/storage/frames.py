"""Makes a frame of Python objects, several times as fast as Polars does where they hold lists."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import polars as pl


def of_objects(rows: Sequence[object], schema: pl.Schema) -> pl.DataFrame:
    """Each column is the rows' attribute of that name. A list or a struct is never None."""
    return pl.DataFrame(
        {name: _column(list(map(attrgetter(name), rows)), kind) for name, kind in schema.items()}
    )


def _column(values: list[Any], kind: Any) -> pl.Series:
    if isinstance(kind, pl.Struct):
        return of_objects(values, pl.Schema(kind.to_schema())).to_struct()
    if isinstance(kind, pl.List):
        items = _column(list(chain.from_iterable(values)), kind.inner)
        return _lists(items, pl.Series(list(map(len, values)), dtype=pl.UInt32))
    return pl.Series(values, dtype=kind)


def _lists(items: pl.Series, sizes: pl.Series) -> pl.Series:
    """The items, cut into consecutive lists of these sizes."""
    is_filled = sizes > 0
    ends = sizes.cum_sum().filter(is_filled)
    owner = ends.search_sorted(pl.int_range(len(items), dtype=pl.UInt32, eager=True), "right")
    frame = pl.DataFrame({"owner": owner.set_sorted(), "item": items})
    filled = frame.group_by("owner", maintain_order=True).agg("item")["item"]
    lists = pl.concat([items.clear().implode(), filled], rechunk=True)
    return lists.gather(is_filled.cum_sum() * is_filled)
