"""Decides which namesake a document means, from the nearest evidence that points to just one."""

import polars as pl

from corpusmap_pipeline.resolution import decisions
from corpusmap_pipeline.resolution.decisions import NAMESAKES
from corpusmap_pipeline.storage.tables import CHOICES

# Other entities that must point to one candidate, with none pointing to another.
COMPANIONS_NEEDED = 2


def choose(
    mentions: pl.LazyFrame, names: pl.DataFrame, registry: pl.DataFrame, documents: pl.DataFrame
) -> pl.DataFrame:
    """A row for every mention of a shared name."""
    candidates = names.filter(pl.col("reason") == NAMESAKES).select("key", "entity_id")
    anchors = registry.select(key="anchor", entity_id="entity_id")
    meanings = pl.concat([decisions.meanings(names), anchors]).unique()
    if candidates.is_empty():
        return CHOICES.empty()
    shared = pl.col("key").is_in(candidates["key"].unique().implode())
    asked = mentions.filter(shared).select("doc", "key", "claims").collect()
    plain = mentions.select("doc", "key").join(meanings.lazy(), on="key").select("doc", "entity_id")
    certain = plain.filter(pl.col("entity_id").is_in(candidates["entity_id"].implode())).collect()

    decided = [_only(_by_own_claim(asked, meanings, candidates), "its address or title")]
    certain = pl.concat([certain, decided[0].select("doc", "entity_id")])
    folder = pl.col("file").str.replace("[^/]*$", "")
    scopes = {
        "its id in the document": pl.col("doc"),
        "its id in the conversation": pl.col("unit"),
        "its id in the channel": pl.when(pl.col("channel") != "").then(folder + pl.col("channel")),
    }
    open_ = asked.select("doc", "key").join(decided[0], on=["doc", "key"], how="anti")
    for reason, scope in scopes.items():
        places = documents.select("doc", scope=scope)
        present = certain.join(places, on="doc").select("scope", "entity_id").unique()
        near = open_.join(places, on="doc").join(candidates, on="key")
        near = near.join(present, on=["scope", "entity_id"])
        decided.append(_only(near, reason))
        # Where two of them are present, wider evidence cannot help.
        open_ = open_.join(near, on=["doc", "key"], how="anti")
    decided.append(
        _only(_by_companions(open_, candidates, certain, plain), "the entities around it")
    )
    return (
        asked.select("doc", "key")
        .join(pl.concat(decided), on=["doc", "key"], how="left")
        .with_columns(pl.col("reason").fill_null(NAMESAKES))
    )


def _only(options: pl.DataFrame, reason: str) -> pl.DataFrame:
    distinct = options.select("doc", "key", "entity_id").unique()
    return distinct.unique(["doc", "key"], keep="none").with_columns(reason=pl.lit(reason))


def _by_own_claim(
    asked: pl.DataFrame, meanings: pl.DataFrame, candidates: pl.DataFrame
) -> pl.DataFrame:
    claims = asked.explode("claims").drop_nulls()
    parts = pl.col("claims").str.splitn(" ", 3).struct
    titled = pl.format("{}({})", "key", parts[2])
    node = pl.when(parts[0] == "qualified").then(titled).otherwise(parts[1])
    return (
        claims.with_columns(node=node)
        .join(meanings, left_on="node", right_on="key")
        .join(candidates, on=["key", "entity_id"])
    )


def _by_companions(
    open_: pl.DataFrame, candidates: pl.DataFrame, certain: pl.DataFrame, plain: pl.LazyFrame
) -> pl.DataFrame:
    """The entities that have been seen with one bearer of the name and with no other."""
    wanted = candidates.join(open_, on="key", how="semi").join(certain, on="entity_id")
    docs = pl.concat([wanted["doc"], open_["doc"]]).unique().implode()
    around = (
        plain.filter(pl.col("doc").is_in(docs))
        .rename({"entity_id": "companion"})
        .unique()
        .collect()
    )
    telling = (
        wanted.lazy()
        .join(around.lazy(), on="doc")
        .select("key", "companion", "entity_id")
        .unique()
        .unique(["key", "companion"], keep="none")
    )
    return (
        open_.lazy()
        .join(around.lazy(), on="doc")
        .join(telling, on=["key", "companion"])
        .group_by("doc", "key", "entity_id")
        .len()
        .unique(["doc", "key"], keep="none")
        .filter(pl.col("len") >= COMPANIONS_NEEDED)
        .collect()
    )
