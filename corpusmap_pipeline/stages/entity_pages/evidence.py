"""The tables that pages are made from, without copies, and with entities as small numbers."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.batching import streamed
from corpusmap_pipeline.extraction.spans import TEXT
from corpusmap_pipeline.names import lexicon
from corpusmap_pipeline.names.roles import ROLES, Role
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PATH_SEPARATOR
from corpusmap_pipeline.resolution.catalog.descriptors import either
from corpusmap_pipeline.resolution.profile import is_copy
from corpusmap_pipeline.stages.entity_pages import units
from corpusmap_pipeline.stages.links.roles import RANK
from corpusmap_pipeline.storage import tables
from corpusmap_pipeline.storage.sorting import (
    argsort,
    ordered,
    positions,
    runs,
    taken,
)
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.stretches import Stretches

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
    documents: pl.DataFrame  # in order of `doc`, with `order` and `day`
    units: pl.DataFrame
    sections: pl.DataFrame  # each one's `order`, and whether it `is_attendance`
    # These four are of entities with a page, and in order of `entity`.
    links: pl.DataFrame  # and then of `order`; `rank` is the role's
    subjects: pl.DataFrame  # the links to documents that are its own, or about it
    named: pl.DataFrame  # each `section`, by its row, whose text names it
    # Each `section` that it wrote, with its `start` and `kind`, and its document's `line`.
    # `is_first` is whether a message opens its conversation, and null for any other document.
    authors: pl.DataFrame
    relations: pl.DataFrame  # between `entity` and `target`

    @classmethod
    def of(cls, staging: Staging) -> "Evidence":
        entities = _entities(staging)
        numbers = entities.select("entity_id", "entity")
        described, placed = _originals(staging)
        reader = _Reader(staging, entities, placed)
        links = reader.links()
        return cls(
            entities,
            placed,
            units.with_cells(described, links, entities),
            reader.sections.select("order", "is_attendance"),
            links,
            links.filter(pl.col("rank") <= ABOUT),
            reader.named(),
            reader.authors(),
            staging.read(tables.RELATIONS)
            .join(numbers, on="entity_id", how="left")
            .join(numbers.select(target_id="entity_id", target="entity"), "target_id", "left")
            .join(placed.select("doc", "order", "path", "title"), on="doc", how="left")
            .filter(pl.col("doc").is_null() | pl.col("path").is_not_null())
            .drop("entity_id", "target_id"),
        )


def _originals(staging: Staging) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The units, and the documents that are no copies."""
    kept = "doc", "unit", "source", "file", "path", "line", "title", "kind", "format", "language"
    read = "doc_id", "fingerprint", "author", "date", "channel", "opening"
    originals = (
        staging.scan(tables.DOCUMENTS)
        .select(*kept, *read)
        .collect()
        .sort("doc_id")
        .filter(~is_copy())
        .with_columns(title=_without_list_tag(), day=DAY)
    )
    described = units.describe(originals)
    placed = originals.select(*kept, "day").join(described.select("unit", "order"), on="unit")
    return described, placed.drop("unit").sort("doc").rechunk()


class _Reader:
    """Reads the large tables a part at a time, and keeps only numbers."""

    def __init__(self, staging: Staging, entities: pl.DataFrame, documents: pl.DataFrame) -> None:
        self.staging, self.documents = staging, documents
        paged = entities.drop_nulls("page")
        row = pl.col("entity_id").cast(pl.Enum(paged["entity_id"]), strict=False).to_physical()
        self.entity = pl.lit(paged["entity"]).gather(row)
        sections = self._read(tables.SECTIONS, self._sections)
        self.sections = ordered(sections, "number", "start").drop("number")
        self.stretches = Stretches(self.sections)

    def _read(
        self, table: tables.Table, read: Callable[[pl.LazyFrame], pl.DataFrame]
    ) -> pl.DataFrame:
        return pl.concat(streamed(read, [table.empty().lazy(), *self.staging.parts(table)]))

    def _placed(self, rows: pl.DataFrame) -> pl.DataFrame:
        """With their document's row as `number`, and its `order`. A copy has neither."""
        number = positions(self.documents["doc"], rows["doc"])
        return rows.with_columns(number=number, order=self.documents["order"].gather(number))

    def _sections(self, part: pl.LazyFrame) -> pl.DataFrame:
        kind = pl.col("kind").cast(pl.Enum([kind.value for kind in SectionKind]))
        rows = part.select("doc", kind, "is_evidence", start="char_start", topic=TOPIC)
        read = rows.with_columns(is_attendance=IS_ATTENDANCE).drop("topic").collect()
        return self._placed(read).drop_nulls("number")

    def links(self) -> pl.DataFrame:
        def read(part: pl.LazyFrame) -> pl.DataFrame:
            rows = part.select("doc", "count", rank=RANK, entity=self.entity).collect()
            return self._placed(rows).drop("number").drop_nulls()

        return ordered(self._read(tables.LINKS, read), "entity", "order")

    def named(self) -> pl.DataFrame:
        def read(part: pl.LazyFrame) -> pl.DataFrame:
            spans = part.filter(field=TEXT).select("doc", "start", entity=self.entity).collect()
            rows = spans.select("entity", section=self.stretches.holding(spans)).drop_nulls()
            rows = rows.filter(self.sections["is_evidence"].gather(rows["section"]))
            entity, section = rows["entity"].to_numpy(), rows["section"].to_numpy()
            at = argsort(entity, section)
            return taken(rows, at[runs(entity[at], section[at])[0]])

        return ordered(self._read(tables.OCCURRENCES, read), "entity")

    def authors(self) -> pl.DataFrame:
        is_message = pl.col("kind") == "message"
        opening = pl.when(is_message).then("line").min().over("order")
        is_first = pl.when(is_message).then(pl.col("line") == opening)
        traits = self.documents.select("line", is_first=is_first)

        def read(part: pl.LazyFrame) -> pl.DataFrame:
            rows = part.select("doc", start="char_start", entity=self.entity).collect()
            rows = rows.with_columns(section=self.stretches.holding(rows)).drop_nulls()
            rows = rows.hstack(self.sections.select("order", "kind")[rows["section"]])
            return rows.hstack(traits[positions(self.documents["doc"], rows["doc"])])

        return ordered(self._read(tables.AUTHORS, read), "entity")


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


def of_entities(frame: pl.DataFrame, some: pl.DataFrame) -> pl.DataFrame:
    """From a frame in order of entity, the rows of `some`, which are consecutive with a page."""
    entity = frame["entity"]
    start = entity.search_sorted(int(some["entity"][0]))
    return frame.slice(start, entity.search_sorted(int(some["entity"][-1]), "right") - start)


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
