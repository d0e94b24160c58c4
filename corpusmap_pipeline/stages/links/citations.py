"""A document that gives another's id, address or title refers to that document."""

import polars as pl

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.roles import Role

MOST_TARGETS = 4  # versions of one document; a title that more bear is a template's
SHORTEST_TITLE = 3  # words


def cited(mentions: pl.LazyFrame, documents: pl.LazyFrame) -> pl.DataFrame:
    urls = documents.filter(pl.col("url") != "").select("doc", "url").collect()
    title_words = pl.col("name").str.count_matches(" ", literal=True) + 1
    is_handle = (
        (pl.col("form") == keys.Form.NUMBERED.value)
        | (title_words >= SHORTEST_TITLE)
        | pl.col("is_confident")
    )
    subjects = (
        mentions.filter(pl.col("role") == Role.SUBJECT.value, is_handle)
        .select("doc", "key")
        .collect(engine="streaming")
    )
    by_url = urls.select("doc", key=pl.Series([*map(keys.key, urls["url"])], dtype=pl.String))
    targets = (
        pl.concat([subjects, by_url])
        .unique()
        .filter(pl.len().over("key") <= MOST_TARGETS)
        .rename({"doc": "target"})
    )
    return (
        mentions.filter(
            pl.col("role") != Role.SUBJECT.value,
            pl.col("is_confident") | (title_words >= SHORTEST_TITLE),
        )
        .select("doc", "key")
        .join(targets.lazy(), on="key")
        .filter(pl.col("doc") != pl.col("target"))
        .select("doc", "target")
        .unique()
        .sort("doc", "target")
        .collect(engine="streaming")
    )
