"""What an agent opens (a document or a conversation), as a line of a page or of its .tsv."""

import numpy as np
import polars as pl

from corpusmap_pipeline.names.roles import ROLES
from corpusmap_pipeline.storage.sorting import argsort, is_early, runs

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
            .hash()
            .rank("dense"),
        )
        .sort("date", "path", descending=[True, False])
        .with_row_index("order")
        .select("unit", "order", "day", "path", "title", "chat", "group", "version", "opening")
    )


def with_cells(units: pl.DataFrame, links: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """With `cells`, the end of the unit's line in a .tsv, and their `digest`.

    `length` is about the bytes of its line on a page.
    """
    path, title = pl.col("path"), pl.col("title")
    people, others = _company(links, entities, units.height)
    texts = units.select(path, title.str.head(100), people=people, others=others, opening="opening")
    return (
        units.with_columns(
            cells=_cells(texts),
            length=40 + path.str.len_bytes() + title.str.len_bytes().clip(0, 70),
        )
        .with_columns(digest=pl.struct("day", "cells").hash())
        .drop("unit", "opening")
        .rechunk()
    )


def _cells(texts: pl.DataFrame) -> pl.Series:
    """No tab or line break, and nothing that a spreadsheet would take for a formula or a quote."""
    flat = texts.select(pl.all().fill_null("").str.replace_all(r"[\p{Cc}\u2028\u2029]", " "))
    inert = pl.all().str.replace(r"""^\s*[-=+@"]""", "'$0")
    return flat.select(pl.concat_str(inert, separator="\t")).to_series()


def _company(links: pl.DataFrame, entities: pl.DataFrame, units: int) -> list[pl.Expr]:
    """The people, and the other entities, that each unit names most: by role, then by count."""
    remoteness = pl.col("rank").clip(0, 4).cast(pl.UInt32) * 2**16 + (2**16 - 1)
    remoteness -= pl.col("count").clip(0, 2**16 - 1)
    is_person = pl.lit(entities["is_person"]).gather("entity")
    cells = []
    for is_wanted in is_person, ~is_person:
        named = links.select("entity", "order", remoteness=remoteness).filter(
            links.select(is_wanted & (pl.col("rank") != ROLES.index("member"))).to_series()
        )
        entity, order, remote = (column.to_numpy() for column in named)
        starts, _ = runs(entity, order)
        rows = starts[argsort(order[starts], np.minimum.reduceat(remote, starts))]
        rows = rows[is_early(NAMES_IN_A_CELL, order[rows])]
        names = pl.DataFrame({"order": order[rows], "name": entities["name"].gather(entity[rows])})
        listed = names.set_sorted("order").group_by("order").agg("name")
        blank = pl.repeat("", units, eager=True)
        cells.append(pl.lit(blank.scatter(listed["order"], listed["name"].list.join(", "))))
    return cells
