"""The part of the index that spans documents: their order, their entities, and the names.

Everything is numbered by `doc_id` and `anchor`, so a refresh numbers it as a rebuild does.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from corpusmap_pipeline.batching import on_threads
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.search.store.arrays import Array, distinct, offsets, pack
from corpusmap_pipeline.stages.search_index import links, outline, summary
from corpusmap_pipeline.stages.search_index.columns import DAY, lists, lookup, pairs, strings
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import (
    CITATIONS,
    DOCUMENTS,
    NAMES,
    PAGES,
    REGISTRY,
    RELATIONS,
)

Groups = Iterator[dict[str, Array]]
LONGEST_ATTRIBUTE = 5  # words; a longer value in a directory is a remark
SMALL_FOLDER = 4  # documents
_FOLDER = pl.col("path").str.replace("/[^/]*$", "")
_COLUMNS = (
    *("doc", "doc_id", "source", "kind", "title", "channel", "date", "author", "language"),
    *("path", "line", "unit", "in_place", "fingerprint"),
)


def of_map(staging: Staging, segments: Sequence[Path]) -> list[str]:
    """Stores the arrays a few at a time, so that they are never all in memory. Names the files."""

    def put(groups: Groups) -> list[str]:
        return [staging.put("graph", ".arrays", pack(arrays)) for arrays in groups]

    return [*chain.from_iterable(on_threads(put, _halves(staging, segments), threads=2))]


def _halves(staging: Staging, segments: Sequence[Path]) -> tuple[Groups, Groups]:
    """Two shares of the work, of about the same size."""
    documents, entities, citations = _nodes(staging)
    stored = outline.storage(documents, segments)
    rows = documents["doc", "row", "unit", "author", "date"]
    entity_rows = entities["entity_id", "entity", "target"]

    def of_documents(documents: pl.DataFrame, entities: pl.DataFrame) -> Groups:
        yield {"summary": summary.of_map(documents, stored, segments), **stored}
        yield _documents(documents) | _readmes(documents)
        del documents
        yield _entities(entities, staging.scan(NAMES)) | _related(staging.scan(RELATIONS), entities)
        del entities
        yield links.of_documents(staging, rows, entity_rows, citations)

    def of_passages() -> Groups:
        sections, bylines = outline.sections(staging, rows)
        yield bylines | outline.authors(staging, sections["place"].to_numpy(), rows, entity_rows)
        passages = outline.Outline(stored, sections, rows["unit"])
        yield passages.arrays(segments)
        places = passages.places
        del passages, sections
        yield links.of_passages(staging, rows, entity_rows, stored["doc.passage"], places)

    return of_documents(documents, entities), of_passages()


def _nodes(staging: Staging) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The documents and the entities in the order of their numbers, and the citations."""
    documents = (
        staging.scan(DOCUMENTS)
        .select(_COLUMNS)
        .sort("doc_id")
        .with_row_index("by_id")
        .with_columns(unit=pl.col("by_id").min().over("unit").rank("dense") - 1)
        .sort("unit", "line")
        .with_row_index("row")
        .collect()
    )
    registry = staging.read(REGISTRY).join(staging.read(PAGES), on="entity_id", how="left")
    citations = _citations(staging.read(CITATIONS), documents)
    # A document that others cite joins them as an entity would, and so it is made one.
    cited = documents.join(citations, left_on="doc", right_on="target", how="semi").sort("row")
    name = pl.when(pl.col("title") != "").then("title").otherwise("doc_id")
    entities = pl.concat(
        [registry.sort("anchor"), cited.select(name=name, target="doc")], how="diagonal"
    ).with_row_index("entity")
    return documents, entities, citations


def _documents(documents: pl.DataFrame) -> dict[str, Array]:
    dated = documents.with_columns(day=DAY)
    # Records with the same text are no copies of each other if their titles or dates differ.
    content = pl.struct("fingerprint", "title", "date")
    units = (
        dated.with_columns(fingerprint=(content.hash() // 2**24).sum().over("unit"))
        .filter(pl.col("unit").is_first_distinct())
        .with_columns(original=pl.col("unit").min().over("fingerprint"))
    )
    first_doc = np.append(units["row"].cast(pl.Int64).to_numpy(), documents.height)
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
        "unit.in_place": units["in_place"].to_numpy(),
        "unit.original": units["original"].cast(pl.Int32).to_numpy(),
        "unit.first_day": units["day"].to_numpy(),
        "unit.last_day": dated["day"].to_numpy()[first_doc[1:] - 1],
        **strings("source", units["source"].unique().sort()),
        "unit.source": (units["source"].rank("dense") - 1).to_numpy(),
    }


def _readmes(documents: pl.DataFrame) -> dict[str, Array]:
    """A small folder with one README and one settings file is one record, such as a proposal."""
    is_readme = pl.col("path").str.contains(r"(?i)/readme\.\w+$")
    is_settings = pl.col("path").str.contains(r"\.ya?ml$")
    records = (
        documents.lazy()
        .select("row", is_readme=is_readme, is_settings=is_settings, folder=_FOLDER)
        .filter(pl.col("folder").is_in(pl.col("folder").filter("is_readme").implode()))
        .group_by("folder")
        .agg(
            size=pl.len(),
            is_pair=(pl.col("is_readme").sum() == 1) & (pl.col("is_settings").sum() == 1),
            doc=pl.col("row").filter("is_readme").first(),
            sidecar=pl.col("row").filter("is_settings").first(),
        )
        .filter("is_pair", pl.col("size") <= SMALL_FOLDER)
        .sort("doc")
        .collect()
    )
    return {
        f"readme.{name}": records[name].cast(pl.Int32).to_numpy() for name in ("doc", "sidecar")
    }


def _entities(entities: pl.DataFrame, names: pl.LazyFrame) -> dict[str, Array]:
    named = (
        names.select("key", "name", "distinctive", "entity_id")
        .join(entities.lazy().select("entity_id", "entity"), on="entity_id")
        .sort("entity", "key")
        .collect()
    )
    distinctive = named.filter("distinctive")
    keyed = pl.concat([named.select("key", "entity"), _renamed(entities, named)])
    registered, paged = entities.drop_nulls("entity_id"), entities.drop_nulls("page")
    # A directory's own entries, and the organisations that they belong to, are names.
    is_parent = pl.col("entity_id").is_in(entities["parents"].explode().drop_nulls().implode())
    proper = entities.filter(is_parent | pl.col("listed_in").is_not_null())
    attributes = _attributes(entities).join(
        named.join(proper, on="entity", how="semi"), on="key", how="anti"
    )
    return {
        **strings("name", entities["name"]),
        **strings("type", entities["type"]),
        **strings("qualifier", entities["qualifier"]),
        **strings("page", entities["page"]),
        **strings("organisation", _organisations(entities)),
        "entity.is_listed": entities["listed_in"].is_not_null().to_numpy(),
        "entity.is_document": entities["entity_id"].is_null().to_numpy(),
        **strings("alias", named["name"]),
        "entity.alias": offsets(np.bincount(named["entity"].to_numpy(), minlength=entities.height)),
        **lookup("entity_by_key", keyed["key"], keyed["entity"]),
        **lookup("entity_by_distinctive_key", distinctive["key"], distinctive["entity"]),
        **lookup("entity_by_attribute", attributes["key"], attributes["entity"]),
        **lookup("entity_by_page", paged["page"], paged["entity"]),
        **lookup("entity_by_id", registered["entity_id"], registered["entity"]),
    }


def _renamed(entities: pl.DataFrame, named: pl.DataFrame) -> pl.DataFrame:
    """The keys of main names that no document has, such as those that a correction gives."""
    own = entities.drop_nulls("entity_id").join(named, on=["entity", "name"], how="anti")
    key = pl.Series([*map(keys.key, own["name"])], dtype=pl.String)
    return own.select(key=key, entity="entity").join(named, on="key", how="anti")


def _organisations(entities: pl.DataFrame) -> pl.Series:
    """For each entity, the name of one that it belongs to."""
    names = entities.select(parents="entity_id", organisation="name")
    own = entities.select("entity", "parents").explode("parents").join(names, on="parents")
    first = own.group_by("entity").agg(pl.col("organisation").min())
    return entities.join(first, on="entity", how="left", maintain_order="left")["organisation"]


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


def _related(relations: pl.LazyFrame, entities: pl.DataFrame) -> dict[str, Array]:
    """For each entity, those that a stated relation joins it to, in either direction."""
    rows = entities.lazy().select("entity_id", "entity")
    joined = (
        relations.join(rows, on="entity_id")
        .join(rows, left_on="target_id", right_on="entity_id")
        .select("entity", "entity_right")
        .collect(engine="streaming")
    )
    ends = [joined[column].to_numpy() for column in ("entity", "entity_right")]
    return lists(
        "related", distinct(np.concatenate([pairs(*ends), pairs(*ends[::-1])])), entities.height
    )


def _citations(citations: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """Those that lead out of their own conversation."""
    units = documents.select("doc", "unit")
    both = citations.join(units, on="doc").join(units, left_on="target", right_on="doc")
    return both.filter(pl.col("unit") != pl.col("unit_right")).select("doc", "target")
