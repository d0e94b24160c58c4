"""Which entities each passage, document and unit has, and the other way round.

The tables are read a part at a time, and only one number for each row is kept.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from corpusmap_pipeline.batching import streamed
from corpusmap_pipeline.search.store.arrays import Array, distinct, offsets
from corpusmap_pipeline.search.store.index import MENTION, NOWHERE, SUBJECT
from corpusmap_pipeline.search.store.segment import HEAD, TITLE
from corpusmap_pipeline.stages.links.roles import RANK
from corpusmap_pipeline.stages.search_index.columns import lists, pairs, place
from corpusmap_pipeline.storage.keyed import Keyed
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import LINKS, OCCURRENCES


class Numbering:
    """Gives rows the `row` of their `doc` and the `entity` of their `entity_id`."""

    def __init__(self, documents: pl.DataFrame, entities: pl.DataFrame) -> None:
        self._documents = Keyed(documents["doc", "row"], "doc")
        self._entities = Keyed(entities["entity_id", "entity"], "entity_id")

    def __call__(self, rows: pl.LazyFrame, *columns: str) -> pl.DataFrame:
        wanted = rows.select("doc", "entity_id", *columns).collect()
        return self._entities.added_to(self._documents.added_to(wanted))


def of_passages(
    staging: Staging, documents: pl.DataFrame, entities: pl.DataFrame, first: Array, places: Array
) -> dict[str, Array]:
    """`first` is each document's first passage, and `places` is where each passage starts."""
    numbered = Numbering(documents, entities)

    def mentioned(part: pl.LazyFrame) -> Array:
        field = pl.col("field")
        label = pl.when(field == "text").then(-1).when(field == "title").then(TITLE).otherwise(HEAD)
        found = numbered(part, "field", "start").select("entity", at=place("start"), label=label)
        entity, at, label_ = (each.to_numpy() for each in found.get_columns())
        passage = np.where(
            label_ < 0, places.searchsorted(at, "right") - 1, first[at >> 32] + label_
        )
        return distinct(pairs(passage, entity))

    both = np.concatenate([np.empty(0, np.int64), *streamed(mentioned, staging.parts(OCCURRENCES))])
    by_passage = lists("passage_entities", both, len(places))
    halves = both.view(np.int32).reshape(-1, 2)
    halves[:] = halves[:, ::-1]
    return by_passage | lists("entity_passages", both, entities.height)


def _every_link(
    staging: Staging, documents: pl.DataFrame, entities: pl.DataFrame, citations: pl.DataFrame
) -> Iterator[pl.DataFrame]:
    numbered = Numbering(documents, entities)
    for part in staging.parts(LINKS):
        named = numbered(part, "role", "start")
        yield named.select("row", "entity", RANK, pl.col("start").fill_null(NOWHERE))
    targets = entities.select("entity", "target").drop_nulls()
    for cited, closest in (
        (targets.rename({"target": "doc"}), SUBJECT),
        (citations.join(targets, on="target"), MENTION),
    ):
        yield cited.join(documents["doc", "row"], on="doc").select(
            "row", "entity", role=pl.lit(closest, pl.UInt8), start=pl.lit(NOWHERE, pl.UInt32)
        )


def of_documents(
    staging: Staging, documents: pl.DataFrame, entities: pl.DataFrame, citations: pl.DataFrame
) -> dict[str, Array]:
    """Each link is sorted as one number, which is many times as fast as sorting by columns."""
    found = pl.concat(_every_link(staging, documents, entities, citations))
    row, entity, role, start = (column.to_numpy() for column in found.get_columns())
    by_doc = np.argsort(pairs(row, entity))
    by_entity = pairs(entity, documents["unit"].to_numpy()[row]) << 4 | role
    by_entity.sort()
    # Of an entity's links to one unit, the first has the closest role.
    by_entity = by_entity[np.diff(by_entity >> 4, prepend=-1) > 0]
    return {
        **lists("entity_units", by_entity >> 4, entities.height),
        "entity_units.role": (by_entity & 15).astype(np.uint8),
        "doc_entities": entity[by_doc].astype(np.int32),
        "doc_entities.at": offsets(np.bincount(row, minlength=documents.height)),
        "doc_entities.role": role[by_doc],
        "doc_entities.start": start[by_doc],
    }
