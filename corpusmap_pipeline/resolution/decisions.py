"""Sets a resolution down as tables."""

from collections.abc import Iterator

import msgspec
import polars as pl

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.resolution import standing
from corpusmap_pipeline.resolution.corrections import SUPPRESSED
from corpusmap_pipeline.resolution.entities import ONCE, Entity
from corpusmap_pipeline.resolution.resolver import Corpus, Resolution
from corpusmap_pipeline.resolution.screening import ALSO_A_TOWN
from corpusmap_pipeline.storage.tables import NAMES, REGISTRY

NAMESAKES, BOILERPLATE = "namesakes", "boilerplate"


def meanings(names: pl.DataFrame) -> pl.DataFrame:
    """The entity of each key that has exactly one."""
    return names.filter(pl.col("decision") != "UNRESOLVED").select("key", "entity_id")


def registry(entities: list[Entity], id_of: dict[str, str]) -> pl.DataFrame:
    by_key = {key: id_of[each.anchor] for each in entities for key in each.keys}

    def row(entity: Entity) -> tuple[object, ...]:
        listed = entity.row
        parents = {by_key.get(keys.key(name)) for name, _ in listed.parents} if listed else set()
        return (
            *(id_of[entity.anchor], entity.name, entity.type, entity.anchor, entity.qualifier),
            msgspec.json.encode(listed.attributes if listed else {}).decode(),
            listed and listed.file,
            sorted(filter(None, parents)),
        )

    return REGISTRY.of([*map(row, entities)])


def names(
    corpus: Corpus, result: Resolution, entities: list[Entity], id_of: dict[str, str]
) -> pl.DataFrame:
    weighed = NAMES.of(list(_weighed(corpus, result, entities, id_of)))
    rest = corpus.counted.join(weighed, on="key", how="anti").select(
        *("key", "name", "form"),
        distinctive=False,
        decision=pl.lit("UNRESOLVED"),
        reason=pl.when(pl.col("docs") > 1, form="symbol")
        .then(pl.lit(standing.COMPOUND))
        .when(pl.col("docs") > 1)
        .then(pl.lit(standing.BY_POSITION))
        .when(pl.col("docs") > 0)
        .then(pl.lit(ONCE))
        .otherwise(pl.lit(BOILERPLATE)),
    )
    return pl.concat([weighed, rest], how="diagonal").sort("key", "entity_id")


def _weighed(
    corpus: Corpus, result: Resolution, entities: list[Entity], id_of: dict[str, str]
) -> Iterator[tuple[object, ...]]:
    ties = {tie.key: tie for tie in reversed(result.clusters.ties)}
    anchors = {key: each.anchor for each in entities for key in each.keys}
    for key, name in result.names.items():
        spelt = (key, name.name, name.form, standing.is_distinctive(name, corpus.words))
        bearers = {id_of.get(result.clusters.root(node)) for node in result.shared.get(key, ())}
        anchor, tie = anchors.get(key), ties.get(key)
        if bearers - {None}:
            for each in filter(None, bearers):
                yield *spelt, each, "UNRESOLVED", NAMESAKES, None, None
        elif anchor is None:
            yield *spelt, None, "UNRESOLVED", result.objections.get(key, SUPPRESSED), None, None
        elif key == anchor:
            yield *spelt, id_of[anchor], "ADD", "a name of its own", None, None
        elif tie:
            yield *spelt, id_of[anchor], "LINK", tie.reason, tie.to, tie.doc
        else:
            yield *spelt, id_of[anchor], "LINK", "tied by its other names", None, None


def doubted(
    corpus: Corpus, result: Resolution, entities: list[Entity], is_boilerplate: pl.Expr
) -> pl.DataFrame:
    """The mentions that make no link, although their name is an entity's."""
    linked = [(result.names[key], each) for each in entities for key in each.keys]
    wary = [name.key for name, _ in linked if standing.needs_a_sure_mention(name, corpus.words)]
    # A list of attendees repeats, and is evidence all the same.
    things = [name.key for name, each in linked if not (each.row or name.is_person)]
    by_position = pl.col("key").is_in(wary) & ~pl.col("sure")
    towns = [name.key for name, _ in linked if ALSO_A_TOWN in name.cues]
    as_town = (
        pl.col("key").is_in(towns) & pl.col("cues").list.contains("is city") if towns else False
    )
    reason = pl.coalesce(
        pl.when(by_position).then(pl.lit(standing.BY_POSITION)),
        pl.when(as_town).then(pl.lit(ALSO_A_TOWN)),
        pl.when(is_boilerplate & pl.col("key").is_in(things)).then(pl.lit(BOILERPLATE)),
    )
    return corpus.mentions.select("doc", "key", reason=reason).drop_nulls().collect()
