"""A thing's history: the dated sections and records that are about it, each with its outcome."""

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.stages.entity_pages.evidence import (
    ABOUT,
    Evidence,
    bare_heading,
    best,
    place,
)
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind
from corpusmap_pipeline.stages.relations import vocabulary

SHOWN = 4


class Event(Struct, frozen=True):
    day: str
    title: str
    path: str
    line: int
    page: str | None
    text: str  # the outcome: a sentence, or a record's state
    is_quotation: bool
    speaker: str | None


class Title(Struct, frozen=True):
    detail: str


def titles(excerpts: pl.DataFrame) -> pl.DataFrame:
    """What two or more documents put after a number: "RFC 12: Bulk export"."""
    agreed = (
        excerpts.filter(pl.col("kind").is_in([Kind.HEADING, Kind.TITLE]))
        .drop_nulls("detail")
        .group_by("entity", folded=pl.col("detail").str.to_lowercase())
        .agg(pl.col("detail", "kind").min(), units=pl.col("order").n_unique().cast(pl.Int64))
        .filter(pl.col("units") > 1)
    )
    return best(agreed, 1, pl.col("kind") != Kind.HEADING.value, -pl.col("units"), "detail")


def states(evidence: Evidence) -> pl.DataFrame:
    """Each dated record's state, such as "Closed, Fixed"."""
    names = vocabulary.entries(vocabulary.words().states)
    return (
        evidence.relations.filter(pl.col("relation").is_in(names))
        .sort(pl.col("relation") != names[0], "line", "value")
        .group_by("doc")
        .agg(
            pl.col("line").first(), text=pl.col("value").unique(maintain_order=True).str.join(", ")
        )
        .join(evidence.documents.select("doc", "day", "title", "path"), on="doc")
        .filter(pl.col("day") != "")
    )


def events(
    some: pl.DataFrame, links: pl.DataFrame, stated: pl.DataFrame, excerpts: pl.DataFrame
) -> pl.DataFrame:
    """The latest first: each thing's last two episodes, its first, and one from between."""
    columns = "entity", "order", *Event.__struct_fields__
    things = some.filter(~pl.col("is_person"))
    nothing = pl.lit(None, pl.String)
    recorded = links.filter(rank=ABOUT).join(things, "entity", "semi").join(stated, on="doc")
    told = excerpts.filter(kind=Kind.OUTCOME.value).join(recorded, ["entity", "doc"], "anti")
    episodes = (
        recorded.with_columns(is_quotation=False, page=nothing, speaker=nothing),
        told.with_columns(
            is_quotation=True, title=pl.coalesce(bare_heading(pl.col("topic")), "title")
        ),
    )
    newest_first = (
        pl.concat(each.select(columns) for each in episodes)
        .sort("entity", "day", "path", "line", "title", "text", descending=[False] + [True] * 5)
        .unique(["entity", "order"], keep="first", maintain_order=True)
        .unique(["entity", "title", "text"], keep="first", maintain_order=True)
    )
    at, count = place(), pl.len().over("entity")
    is_shown = (at < SHOWN - 2) | (at == count - 1) | (at == (count + SHOWN - 3) // 2)
    return newest_first.filter(is_shown)
