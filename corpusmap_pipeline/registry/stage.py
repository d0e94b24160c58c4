"""The `registry` stage: the tables `registry`, `names` and `choices`."""

from collections.abc import Iterator

import msgspec
import polars as pl

from corpusmap_pipeline.catalog import types
from corpusmap_pipeline.catalog.typing import Typer
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.registry import choosing, directory, ids, profile, standing
from corpusmap_pipeline.registry.corrections import Corrected
from corpusmap_pipeline.registry.resolution import ONCE, Resolution, resolve
from corpusmap_pipeline.run import Report, Run
from corpusmap_pipeline.storage.digests import of_code
from corpusmap_pipeline.storage.tables import (
    CATALOG,
    CHOICES,
    CONTENTS,
    DOCUMENTS,
    MENTIONS,
    NAMES,
    REGISTRY,
)


def refresh(run: Run) -> Report:
    staging, settings = run.staging, run.project.settings
    step = run.step(
        "registry",
        ["contents", "documents", "mentions", "catalog"],
        of_code("registry", "catalog", "names"),
        settings.corrections,
        settings.entities,
    )
    if step.due:
        _resolve(run)
        step.done()
    run.warnings += staging.notes["unmatched"]
    return {"corrections that match nothing": len(staging.notes["unmatched"])}


def _resolve(run: Run) -> None:
    staging, corrected = run.staging, Corrected(run.project.settings)
    mentions, contents = staging.scan(MENTIONS), staging.scan(CONTENTS)
    columns = ("doc", "doc_id", "source", "file", "date", "unit", "channel", "channel_id")
    documents = staging.scan(DOCUMENTS).select(columns).collect()
    rows, words = directory.rows(contents), standing.Words.sampled(contents)
    typer = Typer(types.of_rows(staging.read(CATALOG).to_dicts()))
    is_boilerplate = profile.boilerplate(mentions)
    counted = profile.counts(mentions.with_columns(pl.col("sure") & ~is_boilerplate))
    result = resolve(mentions, counted, documents, rows, words, typer, corrected)

    before = dict(meanings(staging.read(NAMES)).iter_rows())
    before |= dict(staging.read(REGISTRY).select("anchor", "entity_id").iter_rows())
    id_of = ids.assign(result.entities, before)
    decided = NAMES.of(list(_decisions(result, id_of, words)))
    once = counted.join(decided, on="key", how="anti").select(
        "key", "name", "form", distinctive=False, decision=pl.lit("UNRESOLVED"), reason=pl.lit(ONCE)
    )
    names = pl.concat([decided, once], how="diagonal").sort("key", "entity_id")
    anchors = pl.DataFrame(
        {"key": list(id_of), "entity_id": list(id_of.values())}, meanings(names).schema
    )
    shared = names.filter(pl.col("reason") == choosing.DOUBT).select("key", "entity_id")
    chosen = choosing.choose(
        mentions, pl.concat([meanings(names), anchors]).unique(), shared, documents
    )

    wary = [key for key, name in result.names.items() if standing.needs_a_sure_mention(name, words)]
    by_position = pl.col("key").is_in(wary) & ~pl.col("sure")
    exempt = [key for key, name in result.names.items() if "is person" in name.cues]
    exempt += [key for each in result.entities if each.row for key in each.keys]
    doubted = (
        mentions.filter(by_position | (is_boilerplate & ~pl.col("key").is_in(exempt)))
        .join(meanings(names).lazy(), on="key", how="semi")
        .select(
            "doc",
            "key",
            reason=pl.when(by_position)
            .then(pl.lit("capitalised by position"))
            .otherwise(pl.lit("boilerplate")),
        )
    )
    staging.write(REGISTRY, REGISTRY.of(list(_entities(result, id_of))))
    staging.write(NAMES, names)
    staging.write(
        CHOICES, pl.concat([chosen, doubted.collect()], how="diagonal").sort("doc", "key")
    )
    listed = {
        keys.key(name) for row in rows for name in (row.name, *row.accounts, *dict(row.parents))
    }
    wanted = [*corrected.declared, *corrected.suppressed]
    seen = {*counted.filter(pl.col("key").is_in(wanted))["key"], *listed}
    staging.notes["unmatched"] = corrected.unmatched(seen)


def meanings(names: pl.DataFrame) -> pl.DataFrame:
    """The entity of each key that has exactly one."""
    return names.filter(pl.col("decision") != "UNRESOLVED").select("key", "entity_id")


def _entities(result: Resolution, id_of: dict[str, str]) -> Iterator[tuple[object, ...]]:
    by_key = {key: id_of[each.anchor] for each in result.entities for key in each.keys}
    for each in result.entities:
        row = each.row
        parents = [by_key.get(keys.key(name)) for name, _ in row.parents] if row else []
        attributes = msgspec.json.encode(row.attributes if row else {}).decode()
        described = (each.name, each.type, each.anchor, each.qualifier, attributes)
        yield id_of[each.anchor], *described, row and row.file, [*filter(None, parents)]


def _decisions(
    result: Resolution, id_of: dict[str, str], words: standing.Words
) -> Iterator[tuple[object, ...]]:
    ties = {tie.key: tie for tie in reversed(result.ties)}
    owner = {key: each for each in result.entities for key in each.keys}
    for key, name in result.names.items():
        spelt = (key, name.name, name.form, standing.is_distinctive(name, words))
        bearers = [id_of[anchor] for anchor in result.shared.get(key, ()) if anchor in id_of]
        if bearers:
            yield from (
                (*spelt, each, "UNRESOLVED", choosing.DOUBT, None, None) for each in bearers
            )
        elif key not in owner:
            yield (
                *spelt,
                None,
                "UNRESOLVED",
                result.objections.get(key, "suppressed in the settings"),
                None,
                None,
            )
        elif (tie := ties.get(key)) and key != owner[key].anchor:
            yield *spelt, id_of[owner[key].anchor], "LINK", tie.reason, tie.to, tie.doc
        else:
            decision = "ADD" if key == owner[key].anchor else "LINK"
            reason = "a name of its own" if decision == "ADD" else "tied by its other names"
            yield *spelt, id_of[owner[key].anchor], decision, reason, None, None
