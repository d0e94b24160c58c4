"""An entity's documents: the most important for its page, and all of them for its .tsv."""

from collections.abc import Iterator

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.names.roles import ROLES
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.stages.entity_pages import units
from corpusmap_pipeline.stages.entity_pages.evidence import (
    ABOUT,
    AUTHOR,
    MEMBER,
    SUBJECT,
    Evidence,
    best,
    of_entities,
    place,
)
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind

MOST_LISTED = 10  # a page with more documents keeps them in a .tsv
LIST_BYTES = 1500
HUB_LISTED = 6
HUB_GROUPS = 3
TSV_ROWS_AT_ONCE = 50_000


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
    # The documents in which a person takes each part.
    started: int  # conversations
    answered: int
    spoke: int
    attended: int  # and did not speak
    commented: int
    is_hub: bool


_PAIR = "entity", "order"
_ACTIVITIES = "started", "answered", "spoke", "attended", "commented"


class Listing:
    """The documents of some entities."""

    def __init__(
        self, evidence: Evidence, some: pl.DataFrame, links: pl.DataFrame, excerpts: pl.DataFrame
    ) -> None:
        self.units = evidence.units
        sections = (
            excerpts.filter(kind=Kind.HEADING.value)
            .sort(-pl.col("score"), "line", "text")
            .unique(_PAIR, keep="first")
            .select(*_PAIR, "line", topic="text")
        )
        rows = (
            links.group_by(_PAIR)
            .agg(pl.col("rank").min(), spans=pl.col("count").sum())
            .join(_activity(evidence, some), on=_PAIR, how="left")
            .join(sections, on=_PAIR, how="left")
            .sort(pl.col("entity").cast(pl.UInt64) * 2**32 + pl.col("order"))
        )
        rows = self._with(rows, "version", "chat")
        length = 40 + pl.col("path").str.len_bytes() + pl.col("title").str.len_bytes().clip(0, 70)
        rows = rows.with_columns(length=self.units.select(length).to_series()[rows["order"]])
        count, size = pl.len().over("entity"), pl.col("length").sum().over("entity")
        is_long = ((size > LIST_BYTES) & (count > 3)) | (size > 2 * LIST_BYTES)
        # Versions of one document stand together, where the newest of them would.
        self.rows = rows.with_columns(
            is_hub=(count > MOST_LISTED) | is_long,
            place=pl.col("order").min().over("entity", "version"),
        )

    def _with(self, rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """With these columns of each row's unit."""
        return rows.hstack(self.units.select(columns)[rows["order"]])

    def _spans(self, rows: pl.DataFrame, *groups: str, **more: pl.Expr) -> pl.DataFrame:
        """Each group's `count`, and its `first` and `last` day. Units are in order of date."""
        dated = pl.when(pl.col("order") < (self.units["day"] != "").sum()).then("order")
        summed = rows.group_by(groups).agg(
            count=pl.len(), first=dated.max(), last=dated.min(), **more
        )
        days = pl.lit(self.units["day"])
        return summed.with_columns(first=days.gather("first"), last=days.gather("last"))

    def totals(self) -> pl.DataFrame:
        sums = {name: pl.col(name).sum() for name in _ACTIVITIES}
        return self._spans(self.rows, "entity", is_hub=pl.col("is_hub").first(), **sums)

    def entries(self) -> pl.DataFrame:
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
        columns = "entity", "order", "rank", "topic", "line"
        of_hubs = self.rows.filter("is_hub", ~pl.col("chat")).select(
            *columns, "version", weight=-importance
        )
        distinct = of_hubs.sort("entity", "weight", "order").unique(
            ["entity", "version"], keep="first", maintain_order=True
        )
        small = self.rows.filter(~pl.col("is_hub")).sort(
            "entity", rank != SUBJECT, "place", "order"
        )
        chosen = small.select(columns), distinct.filter(place() < HUB_LISTED).select(columns)
        return self._with(pl.concat(chosen), "title", "path", "day")

    def groups(self) -> pl.DataFrame:
        """Where a hub's documents lie, unless nearly all lie in one folder."""
        rows = self._with(self.rows.filter("is_hub").select("entity", "order", "chat"), "group")
        groups = self._spans(rows, "entity", "group", "chat")
        is_spread = (pl.col("count").max() < 0.9 * pl.col("count").sum()).over("entity")
        telling = groups.filter(pl.col("chat") | (is_spread & pl.col("group").str.ends_with("/")))
        return best(telling, HUB_GROUPS, -pl.col("count").cast(pl.Int64), "group", "chat")

    def digests(self, seed: int) -> pl.DataFrame:
        """Of each hub's .tsv."""
        rows = self._with(self.rows.filter("is_hub").select("entity", "order", "rank"), "digest")
        row = pl.struct("rank", "digest", at=place()).hash(seed)
        return rows.select("entity", digest=row).group_by("entity").sum()

    def tables(self, due: pl.DataFrame) -> Iterator[tuple[str, bytes]]:
        """The path and text of these entities' .tsv files."""
        paths = dict(due.select("entity", "path").iter_rows())
        role = pl.lit(pl.Series(ROLES)).gather("rank")
        line = pl.concat_str("day", role, "cells", separator="\t")
        header, text = units.TSV_HEADER.encode(), pl.col("line").str.join("\n").cast(pl.Binary)
        turns = (
            self.rows.select("entity", "place", "order", "rank")
            .filter(pl.col("entity").is_in(list(paths)))
            .sort(pl.col("entity").cast(pl.UInt64) * 2**32 + pl.col("place"), maintain_order=True)
            .with_columns(turn=(pl.int_range(pl.len()) - place()) // TSV_ROWS_AT_ONCE)
        )
        for some in turns.partition_by("turn"):
            lines = self._with(some, "day", "cells").select("entity", line=line).group_by("entity")
            for entity, content in lines.agg(text).iter_rows():
                yield paths[entity], b"".join((header, content, b"\n"))


def _activity(evidence: Evidence, some: pl.DataFrame) -> pl.DataFrame:
    """How many `turns` each entity has in each unit, and in what ways it takes part."""
    messages = evidence.documents.filter(kind="message").select(
        "doc", is_first=pl.col("line") == pl.col("line").min().over("order")
    )
    is_first, kind = pl.col("is_first"), pl.col("kind")
    wrote = (
        of_entities(evidence.authors, some)
        .join(messages, on="doc", how="left")
        .select(
            *_PAIR,
            turns=1,
            started=is_first.fill_null(False),
            answered=is_first.is_not_null(),
            spoke=(kind == SectionKind.TURN.value) & is_first.is_null(),
            commented=(kind == SectionKind.COMMENT.value) & is_first.is_null(),
        )
    )
    listed = of_entities(evidence.named, some).filter("is_attendance").select(*_PAIR, attended=True)
    return (
        pl.concat([wrote, listed], how="diagonal")
        .group_by(_PAIR)
        .agg(pl.col("turns").sum(), pl.col(_ACTIVITIES).any())
        .with_columns(
            answered=pl.col("answered") & ~pl.col("started"),
            attended=pl.col("attended") & ~pl.col("spoke"),
        )
    )
