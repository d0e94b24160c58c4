"""The part of the index that spans documents: their order, their entities, and the names.

Everything is numbered by `doc_id` and `anchor`, so a refresh numbers it as a rebuild does.
"""

from collections.abc import Sequence

import msgspec
import numpy as np
import polars as pl

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.search.arrays import Array, offsets, ranges
from corpusmap_pipeline.search.segment import Segment
from corpusmap_pipeline.search_index.columns import lists, lookup, strings
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import (
    CITATIONS,
    DOCUMENTS,
    LINKS,
    NAMES,
    PAGES,
    REGISTRY,
    ROLES,
)

LONGEST_ATTRIBUTE = 5  # words; a longer value in a directory is a remark


def of_map(staging: Staging, segments: Sequence[Segment]) -> dict[str, Array]:
    documents = (
        staging.scan(DOCUMENTS)
        .select(
            "doc", "doc_id", "source", "kind", "title", "channel", "date", "path", "line", "unit"
        )
        .sort("doc_id")
        .with_row_index("by_id")
        .with_columns(unit=pl.col("by_id").min().over("unit").rank("dense") - 1)
        .sort("unit", "line")
        .with_row_index("row")
        .collect()
    )
    entities = (
        staging.read(REGISTRY)
        .join(staging.read(PAGES), on="entity_id", how="left")
        .sort("anchor")
        .with_row_index("entity")
    )
    return {
        **_documents(documents),
        **_passages(documents, segments),
        **_entities(entities, staging.read(NAMES)),
        **_links(staging, documents, entities),
        **_citations(staging.read(CITATIONS), documents),
    }


def _documents(documents: pl.DataFrame) -> dict[str, Array]:
    day = pl.col("date").str.head(10).str.replace_all("-", "").str.pad_end(8, "0")
    dated = documents.with_columns(day=day.cast(pl.Int32, strict=False).fill_null(0))
    units = dated.filter(pl.col("unit").is_first_distinct())
    first_doc = np.append(units["row"].to_numpy(), documents.height).astype(np.int64)
    heading = pl.when(pl.col("channel") != "", pl.col("kind") == "message").then(
        "#" + pl.col("channel")
    )
    return {
        **strings("doc_id", documents["doc_id"]),
        **lookup("doc_by_id", documents["doc_id"], documents["row"]),
        "doc.unit": documents["unit"].cast(pl.Int32).to_numpy(),
        "doc.line": documents["line"].to_numpy(),
        "unit.doc": first_doc,
        **strings("path", units["path"]),
        **lookup("unit_by_path", units["path"], units["unit"]),
        **strings("title", units.select(heading.otherwise("title")).to_series()),
        "unit.is_conversation": (units["kind"] == "message").to_numpy(),
        "unit.first_day": units["day"].to_numpy(),
        "unit.last_day": dated["day"].to_numpy()[first_doc[1:] - 1],
        **strings("source", units["source"].unique().sort()),
        "unit.source": (units["source"].rank("dense") - 1).to_numpy(),
    }


def _passages(documents: pl.DataFrame, segments: Sequence[Segment]) -> dict[str, Array]:
    """Passages are numbered through the segments, in storage order."""

    def through(arrays: list[Array], kind: type) -> Array:
        return np.concatenate([np.empty(0, kind), *arrays])

    docs = through([each.docs for each in segments], np.uint64)
    sizes = through([np.diff(each.first_passage) for each in segments], np.int64)
    lengths = through([each.lengths for each in segments], np.uint32)
    row = np.empty(len(docs), np.int64)
    row[np.argsort(docs)] = np.argsort(documents["doc"].to_numpy())
    unit = np.repeat(documents["unit"].cast(pl.Int32).to_numpy()[row], sizes)
    stored_at = np.argsort(row)
    return {
        "doc.passage": offsets(sizes)[stored_at],
        "doc.passages": sizes[stored_at].astype(np.int32),
        "passage.unit": unit,
        "passage.length": lengths,
        "passage.nth": np.minimum(ranges(np.zeros_like(sizes), sizes)[0], 255).astype(np.uint8),
        "unit.length": np.bincount(unit, lengths).astype(np.float32),
    }


def _entities(entities: pl.DataFrame, names: pl.DataFrame) -> dict[str, Array]:
    named = names.join(entities.select("entity_id", "entity"), on="entity_id")
    distinctive = named.filter("distinctive")
    paged = entities.drop_nulls("page")
    attributes = _attributes(entities)
    return {
        **strings("name", entities["name"]),
        **strings("type", entities["type"]),
        **strings("qualifier", entities["qualifier"]),
        **strings("page", entities["page"]),
        "entity.is_listed": entities["listed_in"].is_not_null().to_numpy(),
        **lookup("entity_by_key", named["key"], named["entity"]),
        **lookup("entity_by_distinctive_key", distinctive["key"], distinctive["entity"]),
        **lookup("entity_by_attribute", attributes["key"], attributes["entity"]),
        **lookup("entity_by_page", paged["page"], paged["entity"]),
        **lookup("entity_by_id", entities["entity_id"], entities["entity"]),
    }


def _attributes(entities: pl.DataFrame) -> pl.DataFrame:
    """What a directory says of its entries, such as a role or an office."""
    listed = entities.drop_nulls("listed_in").select("entity", "attributes")
    rows = [
        (keys.key(value), entity)
        for entity, attributes in listed.iter_rows()
        for value in msgspec.json.decode(attributes or "{}").values()
        if len(value.split()) <= LONGEST_ATTRIBUTE and any(map(str.isalpha, value))
    ]
    return pl.DataFrame(rows, {"key": pl.String, "entity": pl.UInt32}, orient="row")


def _links(staging: Staging, documents: pl.DataFrame, entities: pl.DataFrame) -> dict[str, Array]:
    role = pl.col("role").cast(pl.Enum(ROLES)).to_physical().cast(pl.UInt8)
    links = (
        staging.scan(LINKS)
        .select("entity_id", "doc", role, "count")
        .join(entities.lazy().select("entity_id", "entity"), on="entity_id")
        .join(documents.lazy().select("doc", "row", "unit"), on="doc")
        .select("row", "unit", "entity", "role", "count")
        .collect(engine="streaming")
    )

    def pair(first: str, second: str) -> pl.Expr:
        """Sorting by one number is several times as fast as sorting by two."""
        return pl.col(first).cast(pl.UInt64) * 2**32 + pl.col(second)

    by_entity = links.sort(pair("entity", "unit"))
    starts = np.flatnonzero(
        np.diff(
            by_entity.select(pair("entity", "unit")).to_series().to_numpy().view(np.int64),
            prepend=-1,
        )
    )
    counts = np.add.reduceat(by_entity["count"].to_numpy(), starts)
    by_unit = by_entity.select("entity", "unit")[starts].with_columns(
        role=np.minimum.reduceat(by_entity["role"].to_numpy(), starts),
        count=np.minimum(counts, 255).astype(np.uint8),
    )
    by_doc = links.sort(pair("row", "entity")).select("row", "entity", "role")
    return {
        **strings("role", pl.Series(ROLES)),
        **lists("entity_units", entities.height, by_unit),
        **lists("doc_entities", documents.height, by_doc),
    }


def _citations(citations: pl.DataFrame, documents: pl.DataFrame) -> dict[str, Array]:
    units = documents.select("doc", "unit")
    pairs = (
        citations.join(units, on="doc")
        .join(units.rename({"doc": "target", "unit": "cited"}), on="target")
        .filter(pl.col("unit") != pl.col("cited"))
        .select("unit", "cited")
        .unique()
    )
    count = units["unit"].n_unique()
    return {
        **lists("cites", count, pairs.sort("unit", "cited")),
        **lists("cited_by", count, pairs.select("cited", "unit").sort("cited", "unit")),
    }
