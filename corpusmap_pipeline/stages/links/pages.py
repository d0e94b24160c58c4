"""The table `pages`: which entities get an Entity Page, and at which path."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from corpusmap_pipeline.names.filenames import make_unique, slug
from corpusmap_pipeline.resolution.profile import is_copy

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
    units = documents.filter(~is_copy()).select("doc", pl.col("unit").rank("dense")).collect()
    entities = registry.select("entity_id").with_row_index("entity")
    pair = pl.col("entity").cast(pl.UInt64) * 2**32 + pl.col("unit")
    pairs = [
        part.join(units.lazy(), on="doc").join(entities.lazy(), on="entity_id").select(pair)
        for part in links
    ]
    distinct = pl.concat(each.collect().to_series() for each in pairs).sort().unique()
    owners = (distinct // 2**32).cast(pl.Int64).to_numpy()
    return pl.Series(np.bincount(owners, minlength=registry.height))
