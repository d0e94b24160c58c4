"""Renders Entity Pages. A page's digest covers all its evidence, so most need no rendering."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import polars as pl

from corpusmap_pipeline.digests import hash64
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.names.roles import ROLES
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.entity_pages import advice, facts, units
from corpusmap_pipeline.stages.entity_pages.headers import Header, headers
from corpusmap_pipeline.stages.entity_pages.rendering import template
from corpusmap_pipeline.storage.tables import CONTENTS, LINKS, PAGES, REGISTRY, WRITTEN

PAGE_BYTES = 4000
MOST_LISTED = 10  # a page with more documents keeps them in a .tsv
LIST_BYTES = 1900
HUB_LISTED = 5
HUB_GROUPS = 4
TSV_ROWS_AT_ONCE = 300_000
Texts = Iterator[tuple[str, str]]  # paths from the map, and what to write there


class Pages:
    def __init__(self, run: Run, documents: pl.DataFrame) -> None:
        staging = run.staging
        self.run, self.documents = run, documents
        self.unfinished: list[str] = []  # pages that a model failed to write
        # Entities are numbered in the order of their anchors, which a rebuild shares.
        self.registry = (
            staging.read(REGISTRY)
            .join(staging.read(PAGES), on="entity_id", how="left")
            .sort("anchor")
            .with_row_index("entity")
        )
        paged = self.registry.drop_nulls("page")
        links = (
            staging.scan(LINKS)
            .join(paged.lazy().select("entity_id", "entity"), on="entity_id")
            .join(
                documents.lazy().select("doc", "unit", "line", message=pl.col("kind") == "message"),
                on="doc",
            )
            .with_columns(rank=pl.col("role").cast(pl.Enum(ROLES)).to_physical().cast(pl.UInt8))
            .drop("entity_id", "role")
            .collect()
        )
        self.units = units.describe(documents, links, paged)
        # Digests of what a page, and what its .tsv, shows of a unit.
        seen = pl.struct("day", "path", "title", "group").hash()
        row = pl.struct("date", "cells").hash()
        length = (
            70 + pl.col("path").str.len_bytes() * 2 + pl.col("title").str.head(70).str.len_bytes()
        )
        self.links = links.join(
            self.units.select("unit", "order", seen=seen, row=row, length=length), on="unit"
        ).drop("unit")
        self.headers = headers(staging, self.registry, documents)
        self.hubs: set[int] = set()

    def wanted(self, seed: int) -> pl.DataFrame:
        evidence = pl.struct("doc", "line", "rank", "start", "defines", "seen").hash()
        listing = pl.struct("doc", "rank", "row").hash()
        summed = (
            self.links.with_columns(evidence=evidence, listing=listing)
            .group_by("entity")
            .agg(pl.col("evidence", "listing").bitwise_xor(), pl.col("length").sum())
            .join(self.registry.select("entity", "units"), on="entity")
        )
        rows = []
        for entity, linked, listed, length, count in summed.iter_rows():
            header = self.headers[entity]
            rows.append((header.page, hash64(seed, linked, header)))
            if (
                count > MOST_LISTED
                or (length > LIST_BYTES and count > 3)
                or length > 2 * LIST_BYTES
            ):
                self.hubs.add(entity)
                rows.append((_tsv(header), hash64(seed, listed)))
        return WRITTEN.of(rows)

    def texts(self, due: pl.Series) -> tuple[Texts, Texts]:
        """The pages that are due, and the .tsv lists that are."""
        paths = set(due.filter(due.str.starts_with("entities/")))
        pages = [entity for entity, header in self.headers.items() if header.page in paths]
        lists = [entity for entity, header in self.headers.items() if _tsv(header) in paths]
        links = self.links.filter(pl.col("entity").is_in([*pages, *lists]))
        # Versions of one document stand together, where the newest of them would.
        listed = (
            links.group_by("entity", "order")
            .agg(pl.col("rank").min())
            .with_columns(version=pl.lit(self.units["version"]).gather("order"))
            .with_columns(place=pl.col("order").min().over("entity", "version"))
            .sort("entity", "place", "order")
        )
        is_page = pl.col("entity").is_in(pages)
        return self._pages(links.filter(is_page), listed.filter(is_page)), self._lists(
            listed.filter(pl.col("entity").is_in(lists))
        )

    def _unit(self, *columns: str) -> list[pl.Expr]:
        return [pl.lit(self.units[column]).gather("order").alias(column) for column in columns]

    def _pages(self, links: pl.DataFrame, listed: pl.DataFrame) -> Texts:
        about = self.documents.select("doc", "path", "date", "title", "format", "opening")
        names = {
            e: [h.name, *(alias.name for alias in h.aliases), *h.attributes.values()]
            for e, h in self.headers.items()
        }
        found = facts.gather(
            facts.candidates(links).join(about, on="doc"), self.run.staging.parts(CONTENTS), names
        )
        by_model = advisers.version(self.run, "pages") is not None
        written = advice.written(self.run, self.headers, found) if by_model else {}
        self.unfinished = [
            self.headers[entity].page for entity, page in written.items() if not page
        ]

        is_hub = pl.col("entity").is_in(list(self.hubs))
        listed = listed.with_columns(self._unit("day", "chat", "group"))
        day = pl.when(pl.col("day") != "").then("day")
        spans = [pl.len().alias("count"), day.min().alias("first"), day.max().alias("last")]
        main = listed.filter(is_hub, ~pl.col("chat")).sort(
            pl.col("rank").clip(0, 2), maintain_order=True
        )
        own_first = listed.filter(~is_hub).sort(pl.col("rank") > 0, maintain_order=True)
        shown = pl.concat([own_first, main.group_by("entity").head(HUB_LISTED)])
        entries = _by_entity(
            shown.select("entity", "day", *self._unit("title", "path"), role="rank")
        )
        groups = listed.filter(is_hub).group_by("entity", "group", "chat").agg(spans)
        largest = (
            groups.sort("count", "group", "chat", descending=[True, False, False])
            .group_by("entity")
            .head(HUB_GROUPS)
        )
        summaries = _by_entity(largest)
        for totals in listed.group_by("entity").agg(spans).iter_rows(named=True):
            entity = totals["entity"]
            header = self.headers[entity]
            overview, chosen = written.get(entity) or facts.choose(found.get(entity, []))
            yield (
                header.page,
                _fitted(
                    header,
                    overview=overview,
                    facts=chosen,
                    documents=entries[entity],
                    groups=summaries[entity],
                    tsv=_tsv(header).rpartition("/")[2] if entity in self.hubs else None,
                    **totals,
                ),
            )

    def _lists(self, listed: pl.DataFrame) -> Texts:
        role = pl.lit(pl.Series(ROLES)).gather("rank")
        line = pl.concat_str(*self._unit("day"), role, *self._unit("cells"), separator="\t")
        first_row = pl.col("row").min().over("entity")
        turns = listed.with_row_index("row").with_columns(turn=first_row // TSV_ROWS_AT_ONCE)
        for some in turns.partition_by("turn"):
            joined = (
                some.select("entity", line=line)
                .group_by("entity")
                .agg(pl.col("line").str.join("\n"))
            )
            for entity, lines in joined.iter_rows():
                yield _tsv(self.headers[entity]), f"{units.TSV_HEADER}{lines}\n"


def _tsv(header: Header) -> str:
    return f"{header.page[:-3]}.tsv"


def _by_entity(frame: pl.DataFrame) -> defaultdict[int, list[dict[str, Any]]]:
    rows = defaultdict(list)
    for row in frame.iter_rows(named=True):
        rows[row["entity"]].append(row)
    return rows


def _fitted(header: Header, facts: list[facts.Fact], **parts: Any) -> str:
    """The page, with its weakest parts dropped until it is small enough."""
    for most in 8, 4, 3, 2, 1, 0:
        shown = sorted(facts[:most], key=lambda fact: fact.date, reverse=True)
        if parts["tsv"]:
            parts["documents"], parts["groups"] = parts["documents"][:most], parts["groups"][:most]
        text = template("page.md").render(header=header, facts=shown, most=most, **parts)
        if len(text.encode()) < PAGE_BYTES:
            break
    return text
