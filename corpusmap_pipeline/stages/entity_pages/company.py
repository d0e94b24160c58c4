"""The people and things that an entity has most to do with. These are counts, not relations."""

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.stages.entity_pages.evidence import (
    ABOUT,
    FIELD,
    Evidence,
    best,
    of_entities,
)
from corpusmap_pipeline.stages.relations.statements import Source

CROWD = 14  # a section or record with more entities than this ties no two of them together
FEWEST_UNITS = 2
PEOPLE, THINGS = 5, 9  # shown on a page
BACKGROUND = ["place", "release"]  # these say where and when, and not what
_MEMBERSHIP = "section", "order", "entity"


class Companion(Struct, frozen=True):
    name: str
    page: str
    is_person: bool
    shared: int  # documents


class Company:
    """Two entities keep company in a section or a record, or where one writes to the other."""

    def __init__(self, evidence: Evidence) -> None:
        entities = evidence.entities
        self.others = entities.filter(
            pl.col("page").is_not_null(), ~pl.col("type").fill_null("").is_in(BACKGROUND)
        ).select("name", "page", "is_person", "size", other="entity")
        is_person = pl.lit(entities["is_person"]).gather("entity")
        named = evidence.named.select(_MEMBERSHIP)
        authors = evidence.authors.select(_MEMBERSHIP)
        writers, things = _uncrowded(authors, CROWD), named.filter(~is_person)
        together = _uncrowded(named, CROWD).join(authors, on=["section", "entity"], how="anti")
        recorded = _in_fields(evidence)
        # Each entity on the left keeps company with each on the right that shares its section.
        self.sides = [(writers, things), (things, writers), (together,) * 2, (recorded,) * 2]
        sent = pl.concat([_answering(evidence), _addressing(evidence, is_person)])
        self.pairs = pl.concat([sent, sent.select(entity="other", other="entity", order="order")])

    def companions(self, some: pl.DataFrame) -> pl.DataFrame:
        """For each of these entities: the closest people, and then the closest things."""
        pairs = [of_entities(self.pairs, some)] + [
            of_entities(left, some)
            .join(right.select("section", other="entity"), on="section")
            .select(self.pairs.columns)
            for left, right in self.sides
        ]
        # One number is grouped far faster than two.
        pair, shared = pl.col("pair"), pl.col("shared")
        counted = (
            pl.concat(pairs)
            .filter(pl.col("entity") != pl.col("other"))
            .select("order", pair=pl.col("entity").cast(pl.UInt64) * 2**32 + pl.col("other"))
            .unique()
            .group_by("pair")
            .agg(shared=pl.len())
            .filter(shared >= FEWEST_UNITS)
            .select(shared, entity=pair // 2**32, other=pair % 2**32)
            .cast(pl.UInt32)
            .join(some.select("entity", own_size="size"), on="entity")
            # Two documents of a hundred say nothing.
            .filter(shared.cast(pl.Float64) ** 3 * 4 >= pl.col("own_size"))
            .join(self.others, on="other")
        )
        # What goes with everything says little of this entity.
        closeness = (shared / (pl.col("size") + 12) ** 0.5).round(6)
        return pl.concat(
            best(counted.filter(is_person=is_person), most, -closeness, "other")
            for is_person, most in ((True, PEOPLE), (False, THINGS))
        ).sort("entity", maintain_order=True)


def _uncrowded(members: pl.DataFrame, most: int) -> pl.DataFrame:
    return members.filter(pl.len().over("section") <= most)


def _in_fields(evidence: Evidence) -> pl.DataFrame:
    """The entities in a record's fields and title, as if they stood in one section."""
    related = evidence.relations.drop_nulls(["doc", "target"]).filter(evidence=Source.FIELD.value)
    about = evidence.links.filter(rank=ABOUT).join(related, on="doc", how="semi")
    members = (
        related.select("order", section="doc", entity="target"),
        about.select("order", section="doc", entity="entity"),
    )
    return _uncrowded(pl.concat(members).unique(), 2 * CROWD)


def _addressing(evidence: Evidence, is_person: pl.Expr) -> pl.DataFrame:
    """Who writes to whom, unless it is to a crowd."""
    recipients = (
        evidence.links.filter(rank=FIELD)
        .filter(is_person)
        .join(evidence.documents.filter(kind="message"), on="doc", how="semi")
        .filter(pl.len().over("doc") <= CROWD)
        .select("doc", other="entity")
    )
    senders = evidence.authors.filter(start=0)
    return senders.join(recipients, on="doc").select("entity", "other", "order")


def _answering(evidence: Evidence) -> pl.DataFrame:
    """Who writes or speaks next after whom, in a conversation, a meeting or a ticket."""
    turns = evidence.authors.join(evidence.documents.select("doc", "line"), on="doc")
    return (
        turns.sort("order", "line", "start", "entity")
        .with_columns(other=pl.col("entity").shift())
        .filter(pl.col("order") == pl.col("order").shift())
        .select("entity", "other", "order")
    )
