"""What an agent opens (a document or a conversation), as a line of a page or of its .tsv."""

import polars as pl

from corpusmap_pipeline.names.roles import ROLES

TSV_HEADER = "date\trole\tpath\ttitle\tpeople\tother entities\topening\n"
NAMES_IN_A_CELL = 3
_VERSION = (
    r"\b(?:v(?:ersion)? ?\d+(?:\.\d+)*|rev ?\d+|draft|final|latest|copy|updated|revised)\b|\W"
)


def describe(documents: pl.DataFrame) -> pl.DataFrame:
    """One row per unit, newest first, numbered by `order`."""
    is_chat = (pl.col("kind") == "message") & (pl.col("channel") != "")
    title = (
        pl.when(is_chat)
        .then(pl.col("channel"))
        .when(pl.col("title") != "")
        .then("title")
        .when(pl.col("opening") != "")
        .then(pl.col("opening").str.head(60))
        .otherwise("doc_id")
    )
    top = pl.col("file").str.extract("^([^/]*/)").fill_null(pl.col("file"))
    return (
        documents.sort("line")
        .unique("unit", keep="first")
        .with_columns(title=title, chat=is_chat)
        .with_columns(
            group=pl.when("chat").then("title").otherwise(top),
            version=pl.when("chat")
            .then("path")
            .otherwise(pl.col("title").str.to_lowercase().str.replace_all(_VERSION, ""))
            .hash(),
        )
        .sort("date", "path", descending=[True, False])
        .with_row_index("order")
        .select("unit", "order", "day", "path", "title", "chat", "group", "version", "opening")
    )


def with_cells(units: pl.DataFrame, links: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """With `cells`, the end of the unit's line in a .tsv, and their `digest`."""
    cells = (
        pl.col("path"),
        pl.col("title").str.head(100),
        *map(pl.col, ("people", "others", "opening")),
    )
    return (
        units.join(_company(links, entities), on="order", how="left", maintain_order="left")
        .with_columns(cells=pl.concat_str(map(cell, cells), separator="\t"))
        .with_columns(digest=pl.struct("day", "cells").hash())
        .drop("unit", "people", "others", "opening")
        .rechunk()
    )


def cell(text: pl.Expr) -> pl.Expr:
    """No tab or line break, and nothing that a spreadsheet would take for a formula or a quote."""
    flat = text.fill_null("").str.replace_all(r"[\p{Cc}\u2028\u2029]", " ")
    risky = flat.str.contains(r"""^\s*[-=+@"]""")
    return pl.when(risky).then("'" + flat).otherwise(flat)


def _company(links: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """The people and other entities that each unit names most."""
    entity = pl.col("entity")
    cell_number = 2 * pl.col("order") + pl.lit(entities["is_person"]).gather(entity)
    # One number sorts far faster than three: the role, then the count, then the entity.
    closeness = pl.col("rank").clip(0, 4).cast(pl.UInt64) * 2**16 + 2**16 - 1
    closeness = (closeness - pl.col("count").clip(0, 2**16 - 1)) * 2**32 + entity
    is_first = pl.col("cell").ne_missing(pl.col("cell").shift(NAMES_IN_A_CELL))
    named = (
        links.filter(pl.col("rank") != ROLES.index("member"))
        .select("entity", cell=cell_number, closeness=closeness)
        .group_by("cell", "entity")
        .min()
        .sort("cell", "closeness")
        .filter(is_first)
        .select("cell", name=pl.lit(entities["name"]).gather(entity))
        .group_by("cell")
        .agg(pl.col("name").str.join(", "))
        .with_columns(order=(pl.col("cell") // 2).cast(pl.UInt32))
    )
    people = named.filter(pl.col("cell") % 2 == 1).select("order", people="name")
    others = named.filter(pl.col("cell") % 2 == 0).select("order", others="name")
    return people.join(others, on="order", how="full", coalesce=True)
