"""Sums up the mentions of each name."""

from collections import defaultdict

import msgspec
import polars as pl

from corpusmap_pipeline.extraction.renaming import changed_part
from corpusmap_pipeline.extraction.spans import ClaimKind, Cue, CueKind
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.roles import Role

# The same words around a name in this many documents come from a template or a signature.
BOILERPLATE_DOCUMENTS = 8
BOILERPLATE_FORMS = [Form.WORDS.value, Form.ACRONYM.value, Form.SYMBOL.value]


class Statement(msgspec.Struct, frozen=True, order=True, array_like=True, gc=False):
    """One claim, summed over the documents that make it."""

    kind: ClaimKind
    key: str
    other: str
    detail: str
    docs: int
    doc: int  # the earliest


def is_copy() -> pl.Expr:
    """Over `documents`, sorted by id: whether an earlier row is the same document."""
    return ~pl.struct("fingerprint", "title", "author", "date").is_first_distinct()


def boilerplate(mentions: pl.LazyFrame) -> pl.Expr:
    """Whether a mention stands only in text that many documents repeat."""
    repeated = (
        mentions.filter(pl.col("form").is_in(BOILERPLATE_FORMS))
        .group_by("context")
        .len()
        .filter(pl.col("len") >= BOILERPLATE_DOCUMENTS)
        .drop_nulls()
        .collect(engine="streaming")
    )
    return pl.col("context").is_in(repeated["context"].implode()).fill_null(False)


def spellings(mentions: pl.LazyFrame, is_boilerplate: pl.Expr) -> pl.DataFrame:
    """One row per spelling, the likeliest to be the usual one first."""
    own, is_confident = ~is_boilerplate, pl.col("is_confident")
    is_upper = pl.col("name") == pl.col("name").str.to_uppercase()
    is_shouted = is_upper & (pl.col("form") != Form.NUMBERED.value)
    weight = (pl.col("docs") + 20 * pl.col("confident")) * pl.when(is_shouted).then(0.3).otherwise(
        1
    )
    return (
        mentions.filter(pl.col("form") != Form.URL.value)
        .select(
            *("key", "name", "form"),
            docs=own,
            confident=is_confident & own,
            subject=(pl.col("role") == Role.SUBJECT.value) & is_confident,
            as_handle=pl.col("form") == Form.HANDLE.value,
        )
        .group_by("key", "name", "form")
        .sum()
        .collect(engine="streaming")
        .sort(weight, "name", descending=[True, False])
    )


def counts(spelt: pl.DataFrame) -> pl.DataFrame:
    """One row per key, with its usual spelling."""
    totals = pl.col("docs", "confident", "subject", "as_handle").sum()
    return spelt.group_by("key").agg(pl.col("name", "form").first(), totals).sort("key")


def cues(mentions: pl.LazyFrame) -> defaultdict[str, dict[Cue, int]]:
    """By key, the documents that give each cue."""
    counted = (
        mentions.select("key", "cues")
        .explode("cues")
        .drop_nulls()
        .unnest("cues")
        .group_by("key", "kind", "word")
        .len()
        .group_by("kind", "word")
        .agg("key", "len")
        .sort("kind", "word")
    )
    found: defaultdict[str, dict[Cue, int]] = defaultdict(dict)
    for kind, word, cued, counts in counted.collect(engine="streaming").iter_rows():
        cue = Cue(CueKind(kind), word)
        for key, count in zip(cued, counts, strict=True):
            found[key][cue] = count
    return found


def claims(mentions: pl.LazyFrame) -> pl.DataFrame:
    """One row per claim in a document: `doc`, `key`, `kind`, `other` and `detail`."""
    named = mentions.filter(pl.col("form") != Form.URL.value)
    stated = named.select("doc", "key", "claims").explode("claims").drop_nulls().unnest("claims")
    return stated.filter(pl.col("other") != "", pl.col("other") != pl.col("key")).collect(
        engine="streaming"
    )


def statements(claimed: pl.DataFrame, documents: pl.DataFrame) -> list[Statement]:
    summed = (
        claimed.join(documents.select("doc", "date", "doc_id"), on="doc")
        .sort(pl.col("date") == "", "date", "doc_id")
        .group_by("kind", "key", "other", "detail")
        .agg(pl.len(), pl.col("doc").first())
        .sort("kind", "key", "other", "detail")
    )
    return msgspec.convert(summed.rows(), list[Statement])


def channel_renames(documents: pl.DataFrame) -> list[Statement]:
    """One channel id under two names shows that the parts which differ are one thing."""
    history = (
        documents.filter(pl.col("channel_id") != "")
        .sort("date", "doc_id")
        .unique(["source", "channel_id", "channel"], keep="first", maintain_order=True)
        .with_columns(before=pl.col("channel").shift().over("source", "channel_id"))
        .drop_nulls("before")
    )
    return [
        Statement(ClaimKind.CHANNEL, keys.key(change[0]), keys.key(change[1]), "", 1, doc)
        for before, channel, doc in history.select("before", "channel", "doc").iter_rows()
        if (change := changed_part(before, channel))
    ]
