"""Lets a model choose among namesakes where the evidence leaves doubt."""

import polars as pl

from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution import decisions, ids
from corpusmap_pipeline.resolution.entities import Entity
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.storage.tables import CHOICES, CONTENTS, DOCUMENTS, MENTIONS, NAMES

PASSAGE_CHARS = 600


def settle(
    run: Run,
    chosen: pl.DataFrame,
    names: pl.DataFrame,
    registry: pl.DataFrame,
    before: dict[str, str],
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`choices` and `registry` again. A name that is none of its candidates is a new entity."""
    described = pl.format("{} ({}) {}", "name", "qualifier", "attributes")
    candidates = (
        names.filter(pl.col("reason") == Reason.NAMESAKES.value)
        .select("key", "entity_id")
        .join(registry, on="entity_id")
        .sort("anchor")
        .group_by("key")
        .agg(
            pl.col("name", "type").first(),
            ids="entity_id",
            described=described.str.strip_suffix(" {}"),
        )
    )
    start = (pl.col("start").cast(pl.Int64).fill_null(0) - PASSAGE_CHARS // 2).clip(0)
    ambiguous = (
        chosen.lazy()
        .filter(pl.col("reason") == Reason.NAMESAKES.value)
        .join(run.staging.scan(MENTIONS).select("doc", "key", "start"), on=["doc", "key"])
        .join(run.staging.scan(DOCUMENTS).select("doc", "doc_id"), on="doc")
        .join(run.staging.scan(CONTENTS).select("doc", "text"), on="doc")
        .with_columns(text=pl.col("text").str.slice(start, PASSAGE_CHARS))
        .join(candidates.lazy(), on="key")
        .sort("doc_id", "key")
        .collect()
        .to_dicts()
    )
    asked = [
        advisers.AmbiguousMention(d["doc"], d["name"], d["text"], d["described"]) for d in ambiguous
    ]
    answered = [
        (d, a) for d, a in zip(ambiguous, advisers.choose(run, asked), strict=True) if a is not None
    ]
    added = {
        (d["doc"], d["key"]): _new_entity(d) for d, answer in answered if answer == advisers.ADD
    }
    known = before | dict(registry.select("anchor", "entity_id").rows())
    id_of = ids.assign([*added.values()], known, NAMES.empty().lazy())
    rows = [
        (d["doc"], d["key"], id_of[added[d["doc"], d["key"]].anchor], Reason.MODEL_ADDED.value)
        if answer == advisers.ADD
        else (d["doc"], d["key"], d["ids"][answer], Reason.MODEL_CHOICE.value)
        for d, answer in answered
    ]
    return (
        chosen.update(CHOICES.of(rows), on=["doc", "key"]),
        pl.concat([registry, decisions.registry([*added.values()], id_of)]),
    )


def _new_entity(mention: dict[str, str]) -> Entity:
    anchor = f"{mention['key']} in {mention['doc_id']}"
    return Entity(anchor, anchor, mention["name"], [], [], type=mention["type"])
