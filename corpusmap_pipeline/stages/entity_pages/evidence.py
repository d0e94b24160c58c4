"""The tables that pages are made from, without copies, and with entities as small numbers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.extraction.spans import TEXT
from corpusmap_pipeline.names import lexicon
from corpusmap_pipeline.names.roles import ROLES, Role
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PATH_SEPARATOR
from corpusmap_pipeline.resolution.catalog.descriptors import either
from corpusmap_pipeline.resolution.profile import is_copy
from corpusmap_pipeline.stages.entity_pages import units
from corpusmap_pipeline.storage import tables
from corpusmap_pipeline.storage.staging import Staging

NUMBERED = r"[- ]\d+$"  # the end of a name such as "OPS-88"
DAY = pl.col("date").str.head(10)
TOPIC = pl.col("heading").str.split(PATH_SEPARATOR).list.last()  # a section's own heading
IS_ATTENDANCE = pl.col("topic").str.contains(f"(?i){either(lexicon.ATTENDEES)}")
SUBJECT, ABOUT, AUTHOR, FIELD, MEMBER = map(
    ROLES.index, (Role.SUBJECT, Role.ABOUT, Role.AUTHOR, Role.FIELD, Role.MEMBER)
)
Row = TypeVar("Row", bound=Struct)


@dataclass(frozen=True)
class Evidence:
    """`entity` numbers the entities by anchor, and `order` numbers the units, newest first.

    A rebuild gives the same numbers, so ties may be broken by them. They change with unrelated
    documents, so no digest may hold them. No table here holds a document's text.
    """

    entities: pl.DataFrame  # the registry, with `page`, `units`, `is_person` and `size`
    documents: pl.DataFrame  # with `order` and `day`
    units: pl.DataFrame
    links: pl.DataFrame  # of entities with a page; `rank` is the role's
    named: pl.DataFrame  # each entity in the text of each `section`, which is a number
    authors: pl.DataFrame  # of each `section`, with its `start` and `kind`
    relations: pl.DataFrame  # between `entity` and `target`

    @classmethod
    def of(cls, staging: Staging, documents: pl.DataFrame) -> "Evidence":
        entities = _entities(staging)
        numbers = entities.select("entity_id", "entity")
        paged = numbers.filter(entities["page"].is_not_null())
        originals = documents.sort("doc_id").filter(~is_copy())
        originals = originals.with_columns(title=_without_list_tag(), day=DAY)
        described = units.describe(originals)
        placed = originals.join(described.select("unit", "order"), on="unit").select(
            *("doc", "order", "source", "file", "path", "line", "lines"),
            *("title", "day", "kind", "format", "language"),
        )
        orders = placed.select("doc", "order")
        rank = pl.col("role").cast(pl.Enum(ROLES)).to_physical().cast(pl.UInt8)
        links = pl.concat(
            part.select("entity_id", "doc", "count", rank=rank)
            .collect()
            .join(paged, on="entity_id")
            .drop("entity_id")
            for part in _parts(staging, tables.LINKS)
        ).join(orders, on="doc")
        sections = _Sections(staging, orders)
        named = pl.concat(
            sections.named(part, paged) for part in _parts(staging, tables.OCCURRENCES)
        )
        authors = sections.authors(staging.scan(tables.AUTHORS), paged)
        return cls(
            entities,
            placed,
            units.with_cells(described, links, entities),
            links,
            named,
            authors,
            staging.read(tables.RELATIONS)
            .join(numbers, on="entity_id", how="left")
            .join(numbers.select(target_id="entity_id", target="entity"), "target_id", "left")
            .join(placed.select("doc", "order", "path", "title"), on="doc", how="left")
            .filter(pl.col("doc").is_null() | pl.col("path").is_not_null())
            .drop("entity_id", "target_id"),
        )


def _parts(staging: Staging, table: tables.Table) -> Iterator[pl.LazyFrame]:
    yield table.empty().lazy()
    yield from staging.parts(table)


class _Sections:
    """Finds the section of each name and of each author."""

    def __init__(self, staging: Staging, orders: pl.DataFrame) -> None:
        self.docs = orders.with_row_index("number")
        rows = (self._read(part) for part in _parts(staging, tables.SECTIONS))
        self.rows = pl.concat(rows).sort("place").rechunk()

    def _read(self, part: pl.LazyFrame) -> pl.DataFrame:
        rows = part.select("doc", "kind", "heading", "is_evidence", start="char_start")
        return (
            self._placed(rows.collect())
            .with_columns(topic=TOPIC)
            .select(
                *("place", "number", "is_evidence"),
                pl.col("kind").cast(pl.Enum([kind.value for kind in SectionKind])),
                is_attendance=IS_ATTENDANCE,
            )
        )

    def _placed(self, rows: pl.DataFrame) -> pl.DataFrame:
        """With one number, `place`, for the document and the character."""
        place = pl.col("number").cast(pl.UInt64) * 2**32 + pl.col("start")
        return rows.join(self.docs, on="doc", maintain_order="left").with_columns(place=place)

    def _located(self, rows: pl.DataFrame, paged: pl.DataFrame) -> pl.DataFrame:
        placed = self._placed(
            rows.join(paged, on="entity_id", maintain_order="left").drop("entity_id")
        )
        after = self.rows["place"].search_sorted(placed["place"], "right")
        placed = placed.with_columns(section=after).filter(pl.col("section") > 0)
        found = self.rows[placed["section"] - 1]
        traits = found.select("kind", "is_evidence", "is_attendance")
        return placed.hstack(traits).filter(found["number"] == placed["number"])

    def named(self, occurrences: pl.LazyFrame, paged: pl.DataFrame) -> pl.DataFrame:
        spans = occurrences.filter(field=TEXT).select("doc", "start", "entity_id").collect()
        located = self._located(spans, paged).filter("is_evidence")
        return located.select("section", "order", "entity", "is_attendance").unique(
            ["section", "entity"]
        )

    def authors(self, authors: pl.LazyFrame, paged: pl.DataFrame) -> pl.DataFrame:
        located = self._located(authors.rename({"char_start": "start"}).collect(), paged)
        return located.select("doc", "start", "section", "order", "entity", "kind")


def _without_list_tag() -> pl.Expr:
    """A mailing list puts its own name before every subject."""
    bare = pl.col("title").str.replace(r"^(?i:re: )?\[[^\[\]]{1,30}\] +(?i:re: )?(\S)", "$1")
    return pl.when(pl.col("kind") == "message").then(bare).otherwise("title")


def bare_heading(topic: pl.Expr) -> pl.Expr:
    """An item of an agenda, without its number and who brings it."""
    unnumbered = topic.str.replace(r"^(?:(?i:top|item|topic) ?[0-9]+[.:)]?|[0-9]{1,2}[.)]) +", "")
    return unnumbered.str.replace(r"\s*\([^()]*\)\W*$", "")


def _entities(staging: Staging) -> pl.DataFrame:
    # `size` moves in steps, so that one more document about an entity seldom reorders other pages.
    size = 2 ** pl.col("units").fill_null(1).log(2).floor()
    return (
        staging.read(tables.REGISTRY)
        .join(staging.read(tables.PAGES), on="entity_id", how="left")
        .sort("anchor")
        .with_row_index("entity")
        .with_columns(is_person=pl.col("type").eq_missing("person"), size=size)
        .rechunk()
    )


def of_entities(frame: pl.DataFrame, some: pl.DataFrame, column: str = "entity") -> pl.DataFrame:
    """The rows of `some`, which are consecutive among the entities that have a page."""
    return frame.filter(pl.col(column).is_between(some["entity"][0], some["entity"][-1]))


def best(frame: pl.DataFrame, most: int, *order: str | pl.Expr) -> pl.DataFrame:
    """Each entity's first rows in this order."""
    return frame.sort("entity", *order).filter(place() < most)


def place() -> pl.Expr:
    """Each row's number among its entity's rows, which must lie together."""
    row = pl.int_range(pl.len(), dtype=pl.UInt32)
    is_first = pl.col("entity").ne_missing(pl.col("entity").shift())
    return row - (row * is_first).cum_max()


def by_entity(frame: pl.DataFrame, row: type[Row]) -> defaultdict[int, list[Row]]:
    """Each entity's rows, as structs whose fields are columns."""
    rows = defaultdict(list)
    structs = map(row, *(frame[name].to_list() for name in row.__struct_fields__))
    for entity, each in zip(frame["entity"].to_list(), structs, strict=True):
        rows[entity].append(each)
    return rows
