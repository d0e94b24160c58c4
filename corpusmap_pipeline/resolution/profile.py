"""Sums up the mentions of each name."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from corpusmap_pipeline.extraction.renaming import changed_part
from corpusmap_pipeline.extraction.spans import ClaimKind, Cue, CueKind
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.roles import Role

# The same words around a name in this many documents come from a template or a signature.
BOILERPLATE_DOCUMENTS = 8
BOILERPLATE_FORMS = [Form.WORDS.value, Form.ACRONYM.value, Form.SYMBOL.value]


@dataclass
class Name:
    """Counts are of documents. Copies count once, and boilerplate not at all."""

    key: str
    name: str
    form: Form
    docs: int = 0
    confident: int = 0  # where it is a name whatever its position
    subject: int = 0
    as_handle: int = 0
    cues: dict[Cue, int] = field(default_factory=dict)

    @cached_property
    def by_kind(self) -> Counter[CueKind]:
        totals: Counter[CueKind] = Counter()
        for cue, count in self.cues.items():
            totals[cue.kind] += count
        return totals


@dataclass(frozen=True, order=True)
class Statement:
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
            cued=pl.col("cues").list.len() > 0,
        )
        .group_by("key", "name", "form")
        .sum()
        .collect(engine="streaming")
        .sort(weight, "name", descending=[True, False])
    )


def counts(spelt: pl.DataFrame) -> pl.DataFrame:
    """One row per key, with its usual spelling."""
    totals = pl.col("docs", "confident", "subject", "as_handle", "cued").sum()
    return spelt.group_by("key").agg(pl.col("name", "form").first(), totals).sort("key")


def names(counted: pl.DataFrame, mentions: pl.LazyFrame) -> dict[str, Name]:
    found = {
        key: Name(key, name, Form(form), *totals)
        for key, name, form, *totals in counted.drop("cued").iter_rows()
    }
    cues = (
        mentions.select("key", "cues")
        .explode("cues")
        .drop_nulls()
        .unnest("cues")
        .group_by("key", "kind", "word")
        .len()
        .join(counted.lazy(), on="key", how="semi")
        .sort("kind", "word")
    )
    for key, kind, word, count in cues.collect(engine="streaming").iter_rows():
        found[key].cues[Cue(CueKind(kind), word)] = count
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
    return [Statement(ClaimKind(kind), *rest) for kind, *rest in summed.iter_rows()]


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
