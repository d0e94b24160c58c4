"""An entity's documents: the most important for its page, and all of them for its .tsv."""

from collections.abc import Iterator

import numpy as np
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
from corpusmap_pipeline.storage.sorting import argsort, ordered, pair, runs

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


_PAIR = pair("entity", "order").alias("pair")
_ACTIVITIES = "started", "answered", "spoke", "attended", "commented"


class Listing:
    """The documents of some entities."""

    def __init__(self, evidence: Evidence, some: pl.DataFrame, excerpts: pl.DataFrame) -> None:
        self.units = evidence.units
        sections = (
            excerpts.filter(kind=Kind.HEADING.value)
            .sort(-pl.col("score"), "line", "text")
            .select(_PAIR, "line", topic="text")
            .unique("pair", keep="first")
        )
        self.rows = (
            self._rows(of_entities(evidence.links, some))
            .with_columns(_PAIR)
            .join(_activity(evidence, some), on="pair", how="left", maintain_order="left")
            .join(sections, on="pair", how="left", maintain_order="left")
            .drop("pair")
        )

    def _rows(self, links: pl.DataFrame) -> pl.DataFrame:
        """One row per entity and unit, in that order."""
        entity, order = links["entity"].to_numpy(), links["order"].to_numpy()
        firsts, _ = runs(entity, order)
        entity, order = entity[firsts], order[firsts]
        version, length = (self.units[name].to_numpy()[order] for name in ("version", "length"))
        starts, count = runs(entity)
        size = np.add.reduceat(length, starts, dtype=np.int64)
        is_long = ((size > LIST_BYTES) & (count > 3)) | (size > 2 * LIST_BYTES)
        # Versions of one document stand together, where the newest of them would.
        by_version, newest = argsort(entity, version), np.empty_like(order)
        starts, versions = runs(entity, version[by_version])
        newest[by_version] = order[by_version[starts]].repeat(versions)
        columns = {
            "entity": entity,
            "order": order,
            "rank": np.minimum.reduceat(links["rank"].to_numpy(), firsts),
            "spans": np.add.reduceat(links["count"].to_numpy(), firsts, dtype=np.uint32),
            "is_hub": ((count > MOST_LISTED) | is_long).repeat(count),
            "place": newest,
        }
        return self._with(pl.DataFrame(columns).set_sorted("entity"), "chat")

    def _with(self, rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """With these columns of each row's unit."""
        return rows.hstack(self.units.select(columns)[rows["order"]])

    def _of_hubs(self, column: str) -> pl.DataFrame:
        return self.rows.select("entity", "order", column).filter(self.rows["is_hub"])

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
        weighed = self.rows.select(
            "entity",
            "place",
            row=pl.int_range(pl.len(), dtype=pl.UInt32),
            weight=(-1e4 * importance).round(),
        ).filter(self.rows["is_hub"] & ~self.rows["chat"])
        distinct = ordered(weighed, "entity", "weight").filter(
            pair("entity", "place").is_first_distinct()
        )
        of_hubs = self.rows.select(columns)[distinct.filter(place() < HUB_LISTED)["row"]]
        small = ordered(self.rows.filter(~pl.col("is_hub")), "entity", rank != SUBJECT, "place")
        return self._with(pl.concat([small.select(columns), of_hubs]), "title", "path", "day")

    def groups(self) -> pl.DataFrame:
        """Where a hub's documents lie, unless nearly all lie in one folder."""
        rows = self._with(self._of_hubs("chat"), "group")
        groups = self._spans(rows, "entity", "group", "chat")
        is_spread = (pl.col("count").max() < 0.9 * pl.col("count").sum()).over("entity")
        telling = groups.filter(pl.col("chat") | (is_spread & pl.col("group").str.ends_with("/")))
        return best(telling, HUB_GROUPS, -pl.col("count").cast(pl.Int64), "group", "chat")

    def digests(self, seed: int) -> pl.DataFrame:
        """Of each hub's .tsv."""
        rows = self._with(self._of_hubs("rank"), "digest")
        row = pl.struct("rank", "digest", at=place()).hash(seed)
        return rows.select("entity", digest=row).group_by("entity").sum()

    def tables(self, due: pl.DataFrame) -> Iterator[tuple[str, bytes]]:
        """The path and text of these entities' .tsv files."""
        paths = dict(due.select("entity", "path").iter_rows())
        role = pl.lit(pl.Series(ROLES)).gather("rank")
        line = pl.concat_str("day", role, "cells", separator="\t")
        header, text = units.TSV_HEADER.encode(), pl.col("line").list.join("\n").cast(pl.Binary)
        rows = self.rows.select("entity", "place", "order", "rank")
        rows = ordered(rows.filter(pl.col("entity").is_in(list(paths))), "entity", "place")
        turns = rows.with_columns(turn=(pl.int_range(pl.len()) - place()) // TSV_ROWS_AT_ONCE)
        for some in turns.partition_by("turn"):
            lines = self._with(some, "day", "cells").select("entity", line=line)
            lists = lines.set_sorted("entity").group_by("entity").agg("line")
            for entity, content in lists.select("entity", text).iter_rows():
                yield paths[entity], b"".join((header, content, b"\n"))


def _activity(evidence: Evidence, some: pl.DataFrame) -> pl.DataFrame:
    """How many `turns` each entity has in each unit, and in what ways it takes part."""
    is_first, kind = pl.col("is_first"), pl.col("kind")
    wrote = of_entities(evidence.authors, some).select(
        _PAIR,
        turns=1,
        started=is_first.fill_null(False),
        answered=is_first.is_not_null(),
        spoke=(kind == SectionKind.TURN.value) & is_first.is_null(),
        commented=(kind == SectionKind.COMMENT.value) & is_first.is_null(),
    )
    named = of_entities(evidence.named, some)
    listed = named.hstack(evidence.sections[named["section"]]).filter("is_attendance")
    return (
        pl.concat([wrote, listed.select(_PAIR, attended=True)], how="diagonal")
        .group_by("pair")
        .agg(pl.col("turns").sum(), pl.col(_ACTIVITIES).any())
        .with_columns(
            answered=pl.col("answered") & ~pl.col("started"),
            attended=pl.col("attended") & ~pl.col("spoke"),
        )
    )
