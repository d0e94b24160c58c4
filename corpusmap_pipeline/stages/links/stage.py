"""The `links` stage: the tables `occurrences`, `authors`, `links`, `citations` and `pages`."""

from collections.abc import Iterator

import polars as pl

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.extraction.spans import TEXT, TITLE
from corpusmap_pipeline.names.filenames import make_unique, slug
from corpusmap_pipeline.names.roles import ROLES, Role
from corpusmap_pipeline.resolution.decisions import meanings
from corpusmap_pipeline.resolution.profile import is_copy
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.links import citations, containers, occurrences
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import (
    AUTHORS,
    CHOICES,
    CITATIONS,
    CONTENTS,
    DOCUMENTS,
    LINKS,
    MENTIONS,
    NAMES,
    OCCURRENCES,
    PAGES,
    REGISTRY,
    SECTIONS,
)

FEWEST_DOCUMENTS = 2
UNTYPED = "other"
_ROLE = pl.Enum(ROLES)


def refresh(run: Run) -> Report:
    reads = ["contents", "documents", "sections", "mentions", "registry", "names", "choices"]
    code = of_code("stages.links", "extraction", "names")
    step = run.step("links", reads, code, run.project.settings.entities)
    if step.due:
        _rebuild(run)
        step.done()
    return {}


def _rebuild(run: Run) -> None:
    staging = run.staging
    mentions, documents = staging.scan(MENTIONS), staging.read(DOCUMENTS)
    names, registry = staging.read(NAMES), staging.read(REGISTRY)
    resolved = occurrences.resolve(mentions, names, staging.scan(CHOICES))
    given = occurrences.spans(resolved)
    wanted = occurrences.spellings(names, registry, run.project.settings.entities)
    found = occurrences.more(_texts(staging, documents), wanted, given, registry)
    every = pl.concat([OCCURRENCES.conform(given.drop_nulls("entity_id")), found])
    every = every.sort(pl.all()).unique(OCCURRENCES.key, keep="last", maintain_order=True)
    inherited = containers.inherited(documents, meanings(names.filter("distinctive")))
    links = link(resolved.drop_nulls("entity_id"), found, inherited, registry)
    staging.write(OCCURRENCES, every)
    staging.write(AUTHORS, occurrences.authors(staging.scan(SECTIONS), every))
    staging.write(LINKS, links)
    staging.write(CITATIONS, citations.cited(mentions, documents))
    staging.write(PAGES, pages(links, documents, registry))


def _texts(staging: Staging, documents: pl.DataFrame) -> Iterator[pl.LazyFrame]:
    titles = documents.lazy().select("doc", "fingerprint", "title")
    for part in staging.parts(CONTENTS):
        yield titles.join(part.select("doc", "text", "ignored"), on="doc")


def link(
    resolved: pl.DataFrame, found: pl.DataFrame, inherited: pl.DataFrame, registry: pl.DataFrame
) -> pl.DataFrame:
    """Each entity's closest role in each document, and the best place to quote."""
    by_mention = resolved.select(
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
    parents = registry.select("entity_id", "parents").explode("parents").drop_nulls()
    members = named.join(parents, on="entity_id").select(
        "doc", "start", defines=False, entity_id="parents", role=_role(Role.MEMBER)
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


def pages(links: pl.DataFrame, documents: pl.DataFrame, registry: pl.DataFrame) -> pl.DataFrame:
    """The entities that recur. A conversation counts once, and so do copies of a document."""
    recurring = (
        links.join(documents.filter(~is_copy()).select("doc", "unit"), on="doc")
        .group_by("entity_id")
        .agg(units=pl.col("unit").n_unique())
        .filter(pl.col("units") >= FEWEST_DOCUMENTS)
        .join(registry, on="entity_id")
        .sort("anchor")
    )
    stems = [
        f"{slug(kind or UNTYPED)}/{slug(name)}" + (f"-{slug(qualifier)}" if qualifier else "")
        for kind, name, qualifier in recurring.select("type", "name", "qualifier").iter_rows()
    ]
    placed = make_unique(
        recurring.with_columns(page=pl.Series(stems, dtype=pl.String)), "page", by="anchor"
    )
    return placed.with_columns(page=pl.format("entities/{}.md", "page"))
