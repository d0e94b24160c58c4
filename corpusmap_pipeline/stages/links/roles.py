"""The table `links`: each entity's role in each document."""

import polars as pl

from corpusmap_pipeline.extraction.spans import TEXT, TITLE
from corpusmap_pipeline.names.roles import ROLES, Role

_ROLE = pl.Enum(ROLES)
RANK = pl.col("role").cast(_ROLE).to_physical().cast(pl.UInt8)  # the role's place in `ROLES`


def links(
    mentions: pl.DataFrame, found: pl.DataFrame, inherited: pl.DataFrame, parents: pl.DataFrame
) -> pl.DataFrame:
    """Each entity's closest role in each document, and the best place to quote."""
    by_mention = mentions.select(
        "entity_id",
        "doc",
        pl.col("role").cast(_ROLE),
        "start",
        "defines",
        count=pl.col("starts").list.len(),
    )
    by_search = found.select(
        "entity_id",
        "doc",
        role=pl.when(pl.col("field") == TITLE)
        .then(_role(Role.ABOUT))
        .otherwise(_role(Role.MENTION)),
        start=pl.when(pl.col("field") == TEXT).then("start"),
        defines=False,
        count=pl.lit(1, pl.UInt32),
    )
    named = pl.concat([by_mention, by_search])
    members = named.join(parents, on="entity_id").select(
        "doc", "start", defines=False, entity_id="parent", role=_role(Role.MEMBER)
    )
    contained = inherited.with_columns(role=_role(Role.CONTAINER))
    # Of several places to quote, a definition comes first and a member's name last.
    is_member = pl.col("role") == Role.MEMBER.value
    lateness = pl.when("defines").then(-1).when(is_member).then(1).otherwise(0)
    place = pl.col("start").cast(pl.Int64) + lateness.cast(pl.Int64) * 2**32
    return (
        pl.concat([named, members, contained], how="diagonal")
        .lazy()
        .with_columns(place=place)
        .group_by("entity_id", "doc")
        .agg(pl.col("role", "place").min(), pl.col("count").sum())
        .with_columns(start=pl.col("place") % 2**32, defines=(pl.col("place") < 0).fill_null(False))
        .sort("doc", "entity_id")
        .collect()
    )


def _role(role: Role) -> pl.Expr:
    return pl.lit(role.value, _ROLE)
