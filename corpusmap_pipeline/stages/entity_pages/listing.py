"""An entity's documents: the most important for its page, and all of them for its .tsv."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.names.roles import ROLES
from corpusmap_pipeline.stages.entity_pages import units
from corpusmap_pipeline.stages.entity_pages.evidence import (
    ABOUT,
    AUTHOR,
    MEMBER,
    SUBJECT,
    Evidence,
    best,
    by_entity,
)

MOST_LISTED = 10  # a page with more documents keeps them in a .tsv
LIST_BYTES = 1500
HUB_LISTED = 6
HUB_GROUPS = 3
TSV_ROWS_AT_ONCE = 300_000


class Entry(Struct, frozen=True):
    title: str
    path: str
    day: str
    rank: int  # of the entity's role
    topic: str | None  # the heading of the section that is about the entity
    line: int | None  # where that section starts


class Group(Struct, frozen=True):
    """The documents of one channel or top folder."""

    group: str
    chat: bool
    count: int
    first: str | None
    last: str | None


class Total(Struct, frozen=True):
    count: int
    first: str | None
    last: str | None
    wrote: int  # documents in which the entity writes or speaks
    is_hub: bool


_DAY = pl.when(pl.col("day") != "").then("day")
_SPAN = [pl.len().alias("count"), _DAY.min().alias("first"), _DAY.max().alias("last")]


class Listing:
    def __init__(self, evidence: Evidence, headings: pl.DataFrame) -> None:
        self.evidence = evidence
        pair = ["entity", "order"]
        turns = evidence.authors.group_by(pair).agg(turns=pl.len())
        sections = (
            headings.sort(pl.col("start").cast(pl.Int64) - pl.col("end"), "line", "topic")
            .unique(pair, keep="first")
            .select(*pair, "topic", "line")
        )
        rows = (
            evidence.links.group_by(pair)
            .agg(pl.col("rank").min(), spans=pl.col("count").sum())
            .join(turns, on=pair, how="left")
            .join(sections, on=pair, how="left")
            .join(evidence.units.drop("unit", "cells"), on="order")
        )
        length = 40 + pl.col("path").str.len_bytes() + pl.col("title").str.len_bytes().clip(0, 70)
        count, size = pl.len().over("entity"), length.sum().over("entity")
        is_long = ((size > LIST_BYTES) & (count > 3)) | (size > 2 * LIST_BYTES)
        # Versions of one document stand together, where the newest of them would.
        self.rows = rows.with_columns(
            is_hub=(count > MOST_LISTED) | is_long,
            place=pl.col("order").min().over("entity", "version"),
        )

    def totals(self) -> dict[int, Total]:
        summed = self.rows.group_by("entity").agg(
            *_SPAN, pl.col("is_hub").first(), wrote=pl.col("turns").count()
        )
        return {entity: total for entity, (total,) in by_entity(summed, Total).items()}

    def entries(self) -> defaultdict[int, list[Entry]]:
        """All of a small page's documents, and a hub's most important."""
        rank = pl.col("rank")
        importance = (
            10.0 * (rank == SUBJECT)
            + 2.0 * (rank == ABOUT)
            + 1.5 * pl.col("topic").is_not_null()
            + 1.0 * (rank == AUTHOR)
            - 2.0 * (rank >= MEMBER)
            + (pl.col("spans") + pl.col("turns").fill_null(0)).log1p()
        ).round(4)
        of_hubs = self.rows.filter("is_hub", ~pl.col("chat")).sort(-importance, "order")
        distinct = of_hubs.unique(["entity", "version"], keep="first")
        small = self.rows.filter(~pl.col("is_hub")).sort(rank != SUBJECT, "place", "order")
        return by_entity(
            pl.concat([small, best(distinct, HUB_LISTED, -importance, "order")]), Entry
        )

    def groups(self) -> defaultdict[int, list[Group]]:
        """Where a hub's documents lie, unless nearly all lie in one folder."""
        groups = self.rows.filter("is_hub").group_by("entity", "group", "chat").agg(_SPAN)
        is_spread = (pl.col("count").max() < 0.9 * pl.col("count").sum()).over("entity")
        telling = groups.filter(pl.col("chat") | (is_spread & pl.col("group").str.ends_with("/")))
        largest = -pl.col("count").cast(pl.Int64)
        return by_entity(best(telling, HUB_GROUPS, largest, "group", "chat"), Group)

    def digests(self) -> dict[int, int]:
        """Of each hub's .tsv."""
        cells = self.evidence.units.select("order", cells=pl.struct("date", "cells").hash())
        rows = self.rows.filter("is_hub").join(cells, on="order")
        summed = rows.group_by("entity").agg(pl.struct("rank", "cells").hash().bitwise_xor())
        return dict(summed.iter_rows())

    def tables(self, entities: Collection[int]) -> Iterator[tuple[int, str]]:
        """The text of these entities' .tsv files."""
        role = pl.lit(pl.Series(ROLES)).gather("rank")
        cells = pl.lit(self.evidence.units["cells"]).gather("order")
        line = pl.concat_str("day", role, cells, separator="\t")
        rows = self.rows.filter(pl.col("entity").is_in(list(entities)))
        turns = (
            rows.sort("entity", "place", "order")
            .with_row_index("row")
            .with_columns(turn=pl.col("row").min().over("entity") // TSV_ROWS_AT_ONCE)
        )
        for some in turns.partition_by("turn"):
            lines = some.select("entity", line=line).group_by("entity")
            for entity, text in lines.agg(pl.col("line").str.join("\n")).iter_rows():
                yield entity, f"{units.TSV_HEADER}{text}\n"
