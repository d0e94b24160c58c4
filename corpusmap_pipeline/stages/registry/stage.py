"""The `registry` stage: the tables `registry`, `names` and `choices`."""

import polars as pl

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.resolution import choosing, decisions, directory, ids, profile
from corpusmap_pipeline.resolution.catalog import types
from corpusmap_pipeline.resolution.catalog.typing import Typer
from corpusmap_pipeline.resolution.corrections import Corrected
from corpusmap_pipeline.resolution.decisions import meanings
from corpusmap_pipeline.resolution.entities import entities
from corpusmap_pipeline.resolution.resolver import Corpus, resolve
from corpusmap_pipeline.resolution.words import Words
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.registry import advice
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
        of_code("stages.registry", "resolution", "names"),
        settings.corrections,
        settings.entities,
        advisers.version(run, "resolution"),
    )
    if step.due:
        _rebuild(run)
        step.done(complete=not advisers.incomplete(run))
    run.warnings += staging.notes.unmatched
    return {"corrections that match nothing": len(staging.notes.unmatched)}


def _rebuild(run: Run) -> None:
    staging = run.staging
    mentions, contents = staging.scan(MENTIONS), staging.scan(CONTENTS)
    is_boilerplate, words = profile.boilerplate(mentions), Words.sampled(contents)
    columns = ("doc", "doc_id", "source", "file", "date", "unit", "channel", "channel_id")
    corpus = Corpus(
        mentions,
        profile.counts(mentions, is_boilerplate),
        staging.scan(DOCUMENTS).select(columns).collect(),
        directory.rows(contents),
        words,
        Typer(types.of_rows(staging.read(CATALOG).to_dicts()), words),
        Corrected(run.project.settings),
    )
    seen = _corrected_and_seen(corpus)
    corpus.corrected.keep_only(seen)
    result = resolve(corpus)
    found = entities(corpus, result)
    before = dict(meanings(staging.read(NAMES)).iter_rows())
    before |= dict(staging.read(REGISTRY).select("anchor", "entity_id").iter_rows())
    id_of = ids.assign(found, before)

    registry = decisions.registry(found, id_of)
    names = decisions.names(corpus, result, found, id_of)
    chosen = choosing.choose(mentions, names, registry, corpus.documents)
    if advisers.version(run, "resolution") is not None:
        chosen, registry = advice.settle(run, chosen, names, registry, before)
    doubted = decisions.doubted(corpus, result, found, is_boilerplate)
    staging.write(REGISTRY, registry)
    staging.write(NAMES, names)
    staging.write(CHOICES, pl.concat([chosen, doubted], how="diagonal").sort("doc", "key"))
    staging.notes.unmatched = corpus.corrected.unmatched(seen)


def _corrected_and_seen(corpus: Corpus) -> set[str]:
    corrected = corpus.corrected
    named = corpus.counted.filter(pl.col("key").is_in([*corrected.declared, *corrected.suppressed]))
    listed = (name for row in corpus.rows for name in (row.name, *row.accounts, *dict(row.parents)))
    return {*named["key"], *map(keys.key, listed)}
