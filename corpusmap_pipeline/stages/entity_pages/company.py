"""The people and things that an entity has most to do with. These are counts, not relations."""

from collections import defaultdict

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.stages.entity_pages.evidence import ABOUT, FIELD, Evidence, best, by_entity
from corpusmap_pipeline.stages.relations.statements import Source

CROWD = 14  # a section or record with more entities than this ties no two of them together
FEWEST_UNITS = 2
PEOPLE, THINGS = 5, 9  # shown on a page
BACKGROUND = ["place", "release"]  # these say where and when, and not what


class Companion(Struct, frozen=True):
    name: str
    page: str
    is_person: bool
    shared: int  # documents


def companions(evidence: Evidence) -> defaultdict[int, list[Companion]]:
    """For each entity, the closest first."""
    entities = evidence.entities.drop_nulls("page")
    people = entities.filter("is_person")["entity"].implode()
    named = evidence.spans.select("doc", "section", "order", "entity").unique()
    authors = evidence.authors.select(named.columns)
    things = named.filter(~pl.col("entity").is_in(people))
    small = named.filter(pl.len().over("doc", "section") <= CROWD)
    small = small.join(authors, on=["doc", "section", "entity"], how="anti")
    written = _pairs(authors.filter(pl.len().over("doc", "section") <= CROWD), things)
    recorded = _in_fields(evidence)
    directed = pl.concat([written, _answering(evidence), _addressing(evidence, people)])
    pairs = pl.concat(
        [
            directed,
            directed.select(entity="other", other="entity", order="order"),
            _pairs(small, small),
            _pairs(recorded, recorded),
        ]
    )
    counted = (
        pairs.filter(pl.col("entity") != pl.col("other"))
        .unique()
        .group_by("entity", "other")
        .agg(shared=pl.len())
        .filter(pl.col("shared") >= FEWEST_UNITS)
        .join(entities.select("entity", own_size="size"), on="entity")
        .join(
            entities.filter(~pl.col("type").fill_null("").is_in(BACKGROUND)).rename(
                {"entity": "other"}
            ),
            on="other",
        )
    )
    # What goes with everything says little of this entity. Two documents of a hundred say nothing.
    closeness = (pl.col("shared") / (pl.col("size") + 12) ** 0.5).round(6)
    counted = counted.filter(pl.col("shared") ** 3 * 4 >= pl.col("own_size"))
    return by_entity(
        pl.concat(
            best(counted.filter(is_person=is_person), most, -closeness, "other")
            for is_person, most in ((True, PEOPLE), (False, THINGS))
        ),
        Companion,
    )


def _pairs(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    others = right.select("doc", "section", other="entity")
    return left.join(others, on=["doc", "section"]).select("entity", "other", "order")


def _in_fields(evidence: Evidence) -> pl.DataFrame:
    """The entities in a record's fields and title, as if they stood in one section."""
    related = evidence.relations.drop_nulls(["doc", "target"]).filter(evidence=Source.FIELD.value)
    about = evidence.links.filter(rank=ABOUT).join(related, on="doc", how="semi")
    members = (
        related.select("doc", "order", entity="target"),
        about.select("doc", "order", "entity"),
    )
    stated = pl.concat(members).unique().with_columns(section=0)
    return stated.filter(pl.len().over("doc") <= 2 * CROWD)


def _addressing(evidence: Evidence, people: pl.Series) -> pl.DataFrame:
    """Who writes to whom, unless it is to a crowd."""
    recipients = (
        evidence.links.filter(pl.col("entity").is_in(people), rank=FIELD)
        .join(evidence.documents.filter(kind="message"), on="doc", how="semi")
        .filter(pl.len().over("doc") <= CROWD)
        .select("doc", other="entity")
    )
    senders = evidence.authors.filter(section=0)
    return senders.join(recipients, on="doc").select("entity", "other", "order")


def _answering(evidence: Evidence) -> pl.DataFrame:
    """Who writes or speaks next after whom, in a conversation, a meeting or a ticket."""
    turns = evidence.authors.join(evidence.documents.select("doc", "line"), on="doc")
    return (
        turns.sort("order", "line", "section", "entity")
        .with_columns(other=pl.col("entity").shift())
        .filter(pl.col("order") == pl.col("order").shift())
        .select("entity", "other", "order")
    )
