"""Every span that names an entity, and the entity that wrote or spoke each section."""

import polars as pl

from corpusmap_pipeline.extraction import participants
from corpusmap_pipeline.extraction.spans import CueKind
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.storage.keyed import Keyed
from corpusmap_pipeline.storage.parts import Lookup
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CHOICES, MENTIONS, OCCURRENCES

_PERSONAL = [CueKind.PERSON.value, CueKind.PERSONAL_NAME.value]


class Resolved:
    """Reads mentions with their entities: by the document's choice, else by the name."""

    def __init__(self, staging: Staging, meanings: pl.DataFrame) -> None:
        self._mentions, self._choices = Lookup(staging, MENTIONS), Lookup(staging, CHOICES)
        self._meanings = Keyed(meanings, "key")

    def rows(self, docs: pl.Series, *columns: str) -> pl.DataFrame:
        """These columns, the spans, `is_decided` and `entity_id`, which may be null."""
        choices = self._choices.rows(docs, "key", "entity_id").rename({"entity_id": "chosen"})
        return (
            self._mentions.rows(docs, "key", "form", "fields", "starts", "surfaces", *columns)
            .filter(pl.col("form") != Form.URL.value)
            .pipe(self._meanings.added_to)
            .join(choices.with_columns(is_decided=True), on=["doc", "key"], how="left")
            .select(
                *("doc", "fields", "starts", "surfaces", *columns),
                pl.col("is_decided").fill_null(False),
                entity_id=pl.when("is_decided").then("chosen").otherwise("entity_id"),
            )
        )


def is_personal() -> pl.Expr:
    """Whether a mention's cues say that it is a person's name."""
    return pl.col("cues").list.eval(pl.element().struct["kind"].is_in(_PERSONAL)).list.any()


def spans(mentions: pl.DataFrame) -> pl.DataFrame:
    """One row per span, with its `field`, `start` and `surface`."""
    return (
        mentions.rename({"fields": "field", "starts": "start", "surfaces": "surface"})
        .explode("field", "start", "surface")
        .drop_nulls("start")
    )


def joined(mentions: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """The rows of `occurrences`: the spans of resolved mentions, and those that were found."""
    given = spans(mentions.select("doc", "fields", "starts", "surfaces", "entity_id"))
    every = pl.concat(map(OCCURRENCES.conform, (given, found))).sort(pl.all())
    return every.filter(pl.struct(OCCURRENCES.key).hash().is_last_distinct())


def authors(sections: pl.DataFrame, occurrences: pl.DataFrame) -> pl.DataFrame:
    """Each section's authors, by the spans of its document that spell them."""
    parts = [
        (author, span.surface)
        for author in sections["author"].unique()
        for span in (participants.listed(author) if author else ())
    ]
    spelt = pl.DataFrame(parts, {"author": pl.String, "surface": pl.String}, orient="row")
    signed = sections.join(spelt, on="author")
    meant = occurrences.filter(pl.col("surface").is_in(spelt["surface"].implode()))
    return (
        signed.join(meant.select("doc", "surface", "entity_id").unique(), on=["doc", "surface"])
        .select("doc", "char_start", "entity_id")
        .unique()
        .sort(pl.all())
    )
