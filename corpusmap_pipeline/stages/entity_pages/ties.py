"""An entity's relations, summed up: what is stated of it, and what it is to other things."""

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.stages.entity_pages.evidence import (
    SUBJECT,
    TOPIC,
    Evidence,
    bare_heading,
    best,
)
from corpusmap_pipeline.stages.relations import vocabulary
from corpusmap_pipeline.stages.relations.statements import Source
from corpusmap_pipeline.stages.relations.vocabulary import OF_A_PERSON, Relation
from corpusmap_pipeline.storage.parts import Lookup
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import SECTIONS

MOST_STATED = 24
MOST_TARGETS = 5  # of one relation
MOST_PARTS = 5
WELL_KNOWN = 30  # documents
LONGEST_EXAMPLE = 70  # characters
# What someone owns or made says more of them than what they merely approved.
_LEADING = [Relation.OWNER, Relation.AUTHOR, Relation.ASSIGNEE, Relation.PRESENTER]


class Tie(Struct, frozen=True):
    """A relation of the entity, at the latest place that states it."""

    relation: str
    name: str  # of the target, or the value
    page: str | None
    first: str  # the days between which it is stated; may be empty
    last: str
    path: str | None  # None for a directory
    line: int | None


class Part(Struct, frozen=True):
    """One of the things whose owner, author or the like the entity is."""

    relation: str
    count: int  # of all such things
    first: str
    last: str
    name: str
    page: str | None
    path: str | None
    line: int | None


_DAY = pl.when(pl.col("date") != "").then("date")


def _span(*group: str) -> dict[str, pl.Expr]:
    return {
        "first": _DAY.min().over(group).fill_null(""),
        "last": _DAY.max().over(group).fill_null(""),
    }


def stated(evidence: Evidence, some: pl.DataFrame) -> pl.DataFrame:
    """The latest first. Of a state, only the latest value is kept."""
    targets = evidence.entities.select("name", "page", "type", target="entity")
    own = evidence.subjects.filter(rank=SUBJECT).select("entity", "doc", is_own=True)
    is_state = pl.col("relation").is_in(vocabulary.entries(vocabulary.words().states))
    same = "entity", "relation", "said"
    rows = (
        evidence.relations.join(some.select("entity", "units"), on="entity")
        .join(own, on=["entity", "doc"], how="left")
        .join(targets, on="target", how="left")
        .with_columns(name=pl.coalesce("name", "value"))
        .with_columns(said=pl.when(~is_state).then(pl.col("name").str.to_lowercase()))
        .with_columns(**_span(*same), support=pl.len().over(same))
        .sort(
            *(pl.col("doc").is_null(), "date", "path", "line", "relation", "name", "page"),
            descending=[True, True] + [False] * 5,
        )
        .unique(same, keep="first", maintain_order=True)
        .filter(~_is_doubtful())
        .with_row_index("place")
    )
    # Of a person's many jobs and teams, those that are stated most often are the surest.
    support = pl.when(pl.col("relation").is_in(OF_A_PERSON)).then("support").otherwise(0)
    sureness = pl.when(pl.col("doc").is_null()).then(-1e9).otherwise(-support.cast(pl.Float64))
    kept = rows.sort(sureness, "place").filter(
        pl.int_range(pl.len()).over("entity", "relation") < MOST_TARGETS
    )
    return best(kept, MOST_STATED, ~is_state, sureness, "place")


def _is_doubtful() -> pl.Expr:
    """Whether one passing statement is all that there is, of an entity of which much is known."""
    is_lone = (pl.col("support") == 1) & pl.col("doc").is_not_null() & pl.col("is_own").is_null()
    # "Assignee: Mira" under a heading with its name is of some task there.
    is_task = (pl.col("evidence") == Source.LABEL.value) & (pl.col("units") >= WELL_KNOWN)
    is_affiliation = pl.col("relation").is_in([Relation.MEMBER_OF, Relation.WORKS_FOR])
    is_outweighed = (pl.col("support") * is_affiliation).max().over("entity") >= 3
    is_no_body = pl.col("type").is_in(["standard", "technology", "identifier"]).fill_null(False)
    return (is_lone & (is_task | (is_affiliation & is_outweighed))) | (is_affiliation & is_no_body)


def with_topics(staging: Staging, relations: pl.DataFrame) -> pl.DataFrame:
    """What a heading states is of its section, so that heading stands for the document's title."""
    docs = relations.filter(evidence=Source.HEADING.value)["doc"].unique()
    sections = Lookup(staging, SECTIONS).rows(docs, "line", "heading")
    topics = sections.unique(["doc", "line"], keep="first").select("doc", "line", topic=TOPIC)
    topic = bare_heading(pl.col("topic"))
    is_headed = (pl.col("evidence") == Source.HEADING.value) & (topic != "")
    return relations.join(topics, on=["doc", "line"], how="left").with_columns(
        title=pl.when(is_headed).then(topic).otherwise("title")
    )


def parts(evidence: Evidence, relations: pl.DataFrame, some: pl.DataFrame) -> pl.DataFrame:
    """By relation, the weightiest first, each with its best-known things."""
    own = evidence.subjects.filter(rank=SUBJECT).select("entity", "doc", is_own=True)
    subjects = evidence.entities.select("entity", "name", "page", "size", "type")
    # A record's title says more than its number.
    # In the target's own record, an inverse field such as "duplicated by" names the entity.
    is_field = (pl.col("evidence") == Source.FIELD.value) & pl.col("is_targets").is_null()
    is_record = pl.col("entity").is_null() | pl.col("is_own").is_not_null() | is_field
    is_titled = is_record & (pl.col("title") != "") & ~pl.col("relation").is_in(OF_A_PERSON)
    is_titled &= pl.col("evidence") != Source.SENTENCE.value
    # A ticket's author is mostly its reporter too, so the two count as one.
    is_author = (pl.col("relation") == Relation.AUTHOR.value).any().over("doc", "target")
    is_reporter = pl.col("relation") == Relation.REPORTER.value
    is_both = (is_reporter & is_author).any().over("target")
    relation = (
        pl.when(is_reporter & is_both).then(pl.lit(Relation.AUTHOR.value)).otherwise("relation")
    )
    # "Contact: Mira" or "Maintainer: Mira" is of something in the document, and not of all of it.
    is_of_a_part = (pl.col("evidence") == Source.LABEL.value) & pl.col("entity").is_null()
    is_of_a_part &= ~pl.col("relation").str.contains(f"{vocabulary.either(Relation)}$")
    is_cut = pl.col("name").str.len_chars() > LONGEST_EXAMPLE
    # One word in brackets after one person does not make a thing a body with members.
    bodies = some.filter(pl.col("type").is_in(["organisation", "team", "project"]))["entity"]
    is_stray = (pl.col("relation") == Relation.MEMBER_OF.value) & (pl.col("count") == 1)
    is_stray &= ~pl.col("target").is_in(bodies.implode())
    group = "target", "relation"
    rows = (
        relations.join(some, left_on="target", right_on="entity", how="semi")
        .with_columns(relation=relation)
        .filter(~is_of_a_part)
        .join(subjects, on="entity", how="left")
        .join(own, on=["entity", "doc"], how="left")
        .join(own.select("doc", target="entity", is_targets=True), ["target", "doc"], "left")
        .with_columns(
            **_span(*group),
            name=pl.when(is_titled).then("title").otherwise(pl.coalesce("name", "path")),
            thing=pl.when(pl.col("entity").is_null())
            .then(pl.format("{} {}", "doc", "title"))
            .otherwise(pl.col("entity").cast(pl.String)),
        )
        .sort(is_cut, -pl.col("size").fill_null(0), ~is_titled, "order", "entity", "line", "doc")
        .unique([*group, "thing"], keep="first", maintain_order=True)
        .unique([*group, "doc", "name"], keep="first", maintain_order=True)
        .with_columns(count=pl.len().over(group), place=pl.int_range(pl.len()).over(group))
        .filter(pl.col("place") < MOST_TARGETS)
        .with_columns(entity="target")
        .filter(~is_stray)
    )
    weight = pl.col("count").cast(pl.Int64) * pl.when(pl.col("relation").is_in(_LEADING)).then(
        8
    ).otherwise(1)
    rows = rows.sort("entity", -weight, "relation", "place")
    return rows.filter(pl.col("relation").rle_id().over("entity") < MOST_PARTS)
