"""The `links` stage: the tables `links`, `found`, `citations` and `pages`."""

import polars as pl

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.extraction.rules import is_one_name
from corpusmap_pipeline.models import extractors
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.filenames import make_unique, slug
from corpusmap_pipeline.names.roles import ROLES
from corpusmap_pipeline.resolution.decisions import NAMESAKES, meanings
from corpusmap_pipeline.resolution.evidence import BY_SURNAME
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.links import citations, containers, finding
from corpusmap_pipeline.storage.tables import (
    CHOICES,
    CITATIONS,
    CONTENTS,
    DOCUMENTS,
    FOUND,
    LINKS,
    MENTIONS,
    NAMES,
    PAGES,
    REGISTRY,
)

FEWEST_DOCUMENTS = 2
# Other things are often named after these.
NAMED_AFTER = ["person", "place", "organisation", "event", "work"]
UNTYPED = "other"


def refresh(run: Run) -> Report:
    staging = run.staging
    reads = ["contents", "documents", "mentions", "registry", "names", "choices"]
    step = run.step("links", reads, of_code("stages.links", "names"), run.project.settings.entities)
    if step.due:
        mentions, documents = staging.scan(MENTIONS), staging.read(DOCUMENTS)
        names, registry = staging.read(NAMES), staging.read(REGISTRY)
        resolved = resolve(mentions, names, staging.scan(CHOICES))
        plain = names.filter(pl.col("decision") != "UNRESOLVED", pl.col("distinctive"))
        found = _found(run, names, plain, registry, resolved)
        inherited = containers.inherited(documents, meanings(plain))
        links = link(resolved, found, inherited, registry)
        staging.write(FOUND, found)
        staging.write(LINKS, links)
        staging.write(CITATIONS, citations.cited(mentions, documents))
        staging.write(PAGES, pages(links, documents, registry))
        step.done()
    return {}


def resolve(mentions: pl.LazyFrame, names: pl.DataFrame, choices: pl.LazyFrame) -> pl.LazyFrame:
    """The mentions that have an entity: by their document's choice, else by their name."""
    by_name = mentions.join(meanings(names).lazy(), on="key").join(
        choices, on=["doc", "key"], how="anti"
    )
    by_choice = mentions.join(choices.drop_nulls("entity_id").drop("reason"), on=["doc", "key"])
    return pl.concat([by_name, by_choice])


def link(
    resolved: pl.LazyFrame, found: pl.DataFrame, inherited: pl.DataFrame, registry: pl.DataFrame
) -> pl.DataFrame:
    role = pl.Enum(ROLES)
    in_title = (
        pl.when(pl.col("field") == "title").then(pl.lit("about")).otherwise(pl.lit("mention"))
    )
    named = pl.concat(
        [
            resolved.select(
                "entity_id",
                "doc",
                pl.col("role").cast(role),
                "start",
                "defines",
                count=pl.col("starts").list.len(),
            ),
            found.lazy().select(
                "entity_id",
                "doc",
                role=in_title.cast(role),
                start=pl.when(pl.col("field") == "text").then("start"),
                defines=False,
                count=pl.lit(1, pl.UInt32),
            ),
        ]
    ).collect()
    parents = registry.select("entity_id", "parents").explode("parents").drop_nulls()
    members = named.join(parents, on="entity_id").select(
        "doc", "start", defines=False, entity_id="parents", role=pl.lit("member", role)
    )
    contained = inherited.with_columns(role=pl.lit("container", role))
    # Of several places to quote, a definition comes first and a member's name last.
    lateness = pl.when("defines").then(-1).when(pl.col("role") == "member").then(1).otherwise(0)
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


def pages(links: pl.DataFrame, documents: pl.DataFrame, registry: pl.DataFrame) -> pl.DataFrame:
    recurring = (
        links.join(documents.select("doc", "unit"), on="doc")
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


def _found(
    run: Run,
    names: pl.DataFrame,
    plain: pl.DataFrame,
    registry: pl.DataFrame,
    resolved: pl.LazyFrame,
) -> pl.DataFrame:
    project, staging = run.project, run.staging
    types = names.join(registry.select("entity_id", "type"), on="entity_id", how="left")
    # Whatever lies within the name of a person or a place is part of that name.
    outer = types.filter(
        pl.col("name").str.contains("[ -]"),
        pl.col("form").is_in(["words", "symbol"]),
        ~pl.col("type").is_in(["person", "place"]).fill_null(False),
        pl.col("reason") != NAMESAKES,
        ~pl.col("key").is_in([keys.key(each.name) for each in project.settings.entities]),
    )
    things = set(registry.filter(~pl.col("type").is_in(NAMED_AFTER))["entity_id"])
    unmistakable = plain.filter(pl.col("reason") != BY_SURNAME)
    inner = dict(meanings(unmistakable).iter_rows())
    frames = [
        finding.inside_longer_names(
            staging.scan(MENTIONS), outer.select("key", "name"), inner, things
        )
    ]

    spellings = dict(
        plain.filter(pl.col("form") == "words").select("name", "entity_id").iter_rows()
    )
    irregular = {name: entity for name, entity in spellings.items() if not is_one_name(name)}
    by_key = dict(meanings(names).iter_rows())
    known = {
        spelling: by_key[key]
        for each in project.settings.entities
        for name in (each.name, *each.aliases)
        if (key := keys.key(name)) in by_key
        for spelling in (name, name.lower() if key in inner else name)
    }
    for source in project.sources:
        is_model = extractors.create(project.extractor(source), run, []).is_model
        wanted = spellings if is_model else irregular
        found = finding.in_text(staging.parts(CONTENTS, source), wanted | known)
        frames.append(finding.not_yet_given(found, resolved))
    return pl.concat(frames).sort(pl.all()).unique(FOUND.key, keep="last", maintain_order=True)
