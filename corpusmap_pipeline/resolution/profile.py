"""Sums up the mentions of each name."""

from dataclasses import dataclass, field

import polars as pl

# The same words around a name in this many documents come from a template or a signature.
BOILERPLATE_DOCUMENTS = 8


@dataclass(slots=True)
class Name:
    """Counts are of documents."""

    key: str
    name: str
    form: str
    docs: int = 0
    sure: int = 0
    subject: int = 0
    cued: int = 0
    cues: dict[str, int] = field(default_factory=dict)

    @property
    def is_person(self) -> bool:
        return 5 * self.cues.get("is person", 0) >= max(self.docs, 1)


@dataclass(frozen=True, order=True)
class Claim:
    kind: str
    key: str
    other: str
    detail: str
    docs: int
    doc: int  # the earliest document that makes it


def boilerplate(mentions: pl.LazyFrame) -> pl.Expr:
    """Whether a mention stands only in text that many documents repeat."""
    repeated = (
        mentions.filter(pl.col("form").is_in(["words", "acronym", "symbol"]))
        .group_by("context")
        .len()
        .filter(pl.col("len") >= BOILERPLATE_DOCUMENTS)
        .drop_nulls()
        .collect()
    )
    return pl.col("context").is_in(repeated["context"].implode()).fill_null(False)


def counts(mentions: pl.LazyFrame, is_boilerplate: pl.Expr | None = None) -> pl.DataFrame:
    """One row per key, with its surest spelling. Boilerplate counts for nothing."""
    own = pl.col("sure").is_not_null() if is_boilerplate is None else ~is_boilerplate
    subject = (pl.col("role") == "subject") & pl.col("sure")
    shouted = (pl.col("name") == pl.col("name").str.to_uppercase()) & (pl.col("form") != "numbered")
    weight = (pl.col("docs") + 20 * pl.col("sure")) * pl.when(shouted).then(0.1).otherwise(1)
    return (
        mentions.filter(pl.col("form") != "url")
        .select(
            "key",
            "name",
            "form",
            docs=own,
            sure=pl.col("sure") & own,
            subject=subject,
            cued=pl.col("cues").list.len() > 0,
        )
        .group_by("key", "name", "form")
        .sum()
        .collect()
        .sort(weight, "name", descending=[True, False])
        .group_by("key")
        .agg(pl.col("name", "form").first(), pl.col("docs", "sure", "subject", "cued").sum())
    )


def names(counted: pl.DataFrame, mentions: pl.LazyFrame) -> dict[str, Name]:
    found = {row[0]: Name(*row) for row in counted.sort("key").iter_rows()}
    cues = (
        mentions.select("key", "cues")
        .explode("cues")
        .drop_nulls()
        .group_by("key", "cues")
        .len()
        .join(counted.lazy(), on="key", how="semi")
        .sort("cues")
    )
    for key, cue, count in cues.collect().iter_rows():
        found[key].cues[cue] = count
    return found


def claims(mentions: pl.LazyFrame, documents: pl.LazyFrame) -> list[Claim]:
    stated = (
        mentions.select("doc", "key", "claims")
        .explode("claims")
        .drop_nulls()
        .join(documents.select("doc", "date", "doc_id"), on="doc")
        .sort(pl.col("date") == "", "date", "doc_id")
        .group_by("key", "claims")
        .agg(pl.len(), pl.col("doc").first())
    )
    found = []
    for key, claim, count, doc in stated.collect().iter_rows():
        kind, other, detail = [*claim.split(" ", 2), ""][:3]
        if other and other != key:
            found.append(Claim(kind, key, other, detail, count, doc))
    return sorted(found)
