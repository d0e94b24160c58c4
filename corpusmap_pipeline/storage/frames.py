"""Makes a frame of packed structs, several times as fast as Polars does where they hold lists."""

from typing import Any

import msgspec
import polars as pl


def unpack(packed: bytes, schema: pl.Schema) -> pl.DataFrame:
    """The rows that `columns.pack` was given. Each column is their field of that name."""
    columns = msgspec.msgpack.decode(packed)
    return _frame(columns, schema) if columns else pl.DataFrame(schema=schema)


def _frame(columns: dict[str, Any], schema: pl.Schema) -> pl.DataFrame:
    return pl.DataFrame({name: _series(columns[name], kind) for name, kind in schema.items()})


def _series(column: Any, kind: Any) -> pl.Series:
    if column and isinstance(kind, pl.Struct):
        return _frame(column, pl.Schema(kind.to_schema())).to_struct()
    if column and isinstance(kind, pl.List):
        sizes, items = column
        return _lists(_series(items, kind.inner), pl.Series(sizes, dtype=pl.UInt32))
    return pl.Series(column, dtype=kind)


def _lists(items: pl.Series, sizes: pl.Series) -> pl.Series:
    """The items, cut into consecutive lists of these sizes."""
    is_filled = sizes > 0
    ends = sizes.cum_sum().filter(is_filled)
    owner = ends.search_sorted(pl.int_range(len(items), dtype=pl.UInt32, eager=True), "right")
    frame = pl.DataFrame({"owner": owner.set_sorted(), "item": items})
    filled = frame.group_by("owner", maintain_order=True).agg("item")["item"]
    lists = pl.concat([items.clear().implode(), filled], rechunk=True)
    return lists.gather(is_filled.cum_sum() * is_filled)
