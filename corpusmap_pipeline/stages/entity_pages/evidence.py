"""The tables that pages are made from, without copies, and with entities as small numbers."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TypeVar

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.extraction.spans import TEXT
from corpusmap_pipeline.names.roles import ROLES, Role
from corpusmap_pipeline.readers.sections import PATH_SEPARATOR
from corpusmap_pipeline.resolution.profile import is_copy
from corpusmap_pipeline.stages.entity_pages import units
from corpusmap_pipeline.stages.relations.lines import within
from corpusmap_pipeline.storage import tables
from corpusmap_pipeline.storage.staging import Staging

NUMBERED = r"[- ]\d+$"  # the end of a name such as "OPS-88"
Row = TypeVar("Row", bound=Struct)
SUBJECT, ABOUT, AUTHOR, FIELD, MEMBER = map(
    ROLES.index, (Role.SUBJECT, Role.ABOUT, Role.AUTHOR, Role.FIELD, Role.MEMBER)
)


@dataclass(frozen=True)
class Evidence:
    """`entity` numbers the entities by anchor and `order` the units, newest first.

    A rebuild gives the same numbers, so ties may be broken by them. They change with unrelated
    documents, so no digest may hold them.
    """

    entities: pl.DataFrame  # the registry, with `page`, `units`, `is_person` and `size`
    documents: pl.DataFrame  # with `order` and `day`
    units: pl.DataFrame
    links: pl.DataFrame  # of entities with a page; `rank` is the role's
    sections: pl.DataFrame  # with `start`, `end`, `order`, `day` and the last heading as `topic`
    spans: pl.DataFrame  # names in text, with the start of their `section`
    authors: pl.DataFrame  # of each `section`
    relations: pl.DataFrame  # between `entity` and `target`

    @classmethod
    def of(cls, staging: Staging) -> "Evidence":
        entities = _entities(staging)
        numbers = entities.select("entity_id", "entity")
        paged = entities.drop_nulls("page")
        documents = staging.read(tables.DOCUMENTS).sort("doc_id").filter(~is_copy())
        documents = documents.with_columns(title=_without_list_tag())

        def of_pages(table: tables.Table) -> pl.DataFrame:
            rows = staging.read(table).join(paged.select("entity_id", "entity"), on="entity_id")
            return rows.drop("entity_id").join(documents.select("doc", "unit"), on="doc")

        rank = pl.col("role").cast(pl.Enum(ROLES)).to_physical().cast(pl.UInt8)
        links = of_pages(tables.LINKS).with_columns(rank=rank).drop("role")
        described = units.describe(documents, links, paged)
        orders = described.select("unit", "order")
        placed = documents.join(orders, on="unit").with_columns(day=_DAY)
        sections = (
            staging.read(tables.SECTIONS)
            .rename({"char_start": "start", "char_end": "end"})
            .join(placed.select("doc", "order"), on="doc")
            .with_columns(day=_DAY, topic=pl.col("heading").str.split(PATH_SEPARATOR).list.last())
            .sort("doc", "start")
        )
        spans = within(
            of_pages(tables.OCCURRENCES).filter(field=TEXT).drop("field", "unit"),
            sections.select("doc", "start", "order", "is_evidence", section="start"),
        )
        return cls(
            entities,
            placed,
            described,
            links.join(orders, on="unit").drop("unit"),
            sections,
            spans.filter("is_evidence").drop("is_evidence"),
            of_pages(tables.AUTHORS).rename({"char_start": "section"}).join(orders, on="unit"),
            staging.read(tables.RELATIONS)
            .join(numbers, on="entity_id", how="left")
            .join(numbers.select(target_id="entity_id", target="entity"), "target_id", "left")
            .join(placed.select("doc", "order", "path", "title"), on="doc", how="left")
            .filter(pl.col("doc").is_null() | pl.col("path").is_not_null())
            .drop("entity_id", "target_id"),
        )


_DAY = pl.col("date").str.head(10)


def _without_list_tag() -> pl.Expr:
    """A mailing list puts its own name before every subject."""
    bare = pl.col("title").str.replace(r"^(?i:re: )?\[[^\[\]]{1,30}\] +(?i:re: )?(\S)", "$1")
    return pl.when(pl.col("kind") == "message").then(bare).otherwise("title")


def _entities(staging: Staging) -> pl.DataFrame:
    # `size` moves in steps, so that one more document about an entity seldom reorders other pages.
    size = 2 ** pl.col("units").fill_null(1).log(2).floor()
    return (
        staging.read(tables.REGISTRY)
        .join(staging.read(tables.PAGES), on="entity_id", how="left")
        .sort("anchor")
        .with_row_index("entity")
        .with_columns(is_person=pl.col("type").eq_missing("person"), size=size)
    )


def best(frame: pl.DataFrame, most: int, *order: str | pl.Expr) -> pl.DataFrame:
    """Each entity's first rows in this order."""
    return frame.sort("entity", *order).filter(pl.int_range(pl.len()).over("entity") < most)


def by_entity(frame: pl.DataFrame, row: type[Row]) -> defaultdict[int, list[Row]]:
    """Each entity's rows, as structs whose fields are columns."""
    rows = defaultdict(list)
    for entity, *values in frame.select("entity", *row.__struct_fields__).iter_rows():
        rows[entity].append(row(*values))
    return rows
