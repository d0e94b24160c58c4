"""The table `pages`: which entities get an Entity Page, and at which path."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from corpusmap_pipeline.names.filenames import make_unique, slug
from corpusmap_pipeline.resolution.profile import is_copy
from corpusmap_pipeline.storage.keyed import Keyed

FEWEST_DOCUMENTS = 2
UNTYPED = "other"


def recurring(
    links: Iterable[pl.LazyFrame], documents: pl.LazyFrame, registry: pl.DataFrame
) -> pl.DataFrame:
    """The entities that recur. A conversation counts once, and so do copies of a document."""
    wanted = (
        registry.with_columns(units=_units(links, documents, registry))
        .filter(pl.col("units") >= FEWEST_DOCUMENTS)
        .sort("anchor")
    )
    stems = [
        f"{slug(kind or UNTYPED)}/{slug(name)}" + (f"-{slug(qualifier)}" if qualifier else "")
        for kind, name, qualifier in wanted.select("type", "name", "qualifier").iter_rows()
    ]
    placed = make_unique(
        wanted.with_columns(page=pl.Series(stems, dtype=pl.String)), "page", by="anchor"
    )
    return placed.with_columns(page=pl.format("entities/{}.md", "page"))


def _units(
    links: Iterable[pl.LazyFrame], documents: pl.LazyFrame, registry: pl.DataFrame
) -> pl.Series:
    """For each entity, its different units. Each pair of the two is held as one number."""
    originals = documents.filter(~is_copy()).select("doc", pl.col("unit").rank("dense"))
    units = Keyed(originals.collect(), "doc")
    entities = Keyed(registry.select("entity_id").with_row_index("entity"), "entity_id")
    pair = pl.col("entity").cast(pl.UInt64) * 2**32 + pl.col("unit")

    def pairs(part: pl.LazyFrame) -> pl.Series:
        rows = units.added_to(entities.added_to(part.select("doc", "entity_id").collect()))
        return rows.select(pair).to_series().drop_nulls()

    distinct = pl.concat(map(pairs, links)).sort().unique()
    owners = (distinct // 2**32).cast(pl.Int64).to_numpy()
    return pl.Series(np.bincount(owners, minlength=registry.height))
