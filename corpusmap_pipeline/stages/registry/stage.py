"""The `registry` stage: the tables `registry`, `names`, `choices` and `types`."""

import msgspec

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.resolution import decisions, ids
from corpusmap_pipeline.resolution.catalog import induction, types
from corpusmap_pipeline.resolution.choosing import Chooser
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.corrections import Corrected
from corpusmap_pipeline.resolution.entities import Entity, entities
from corpusmap_pipeline.resolution.resolver import resolve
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
    SECTIONS,
    TYPES,
)


def refresh(run: Run) -> Report:
    staging, settings = run.staging, run.project.settings
    step = run.step(
        "registry",
        ["contents", "documents", "sections", "mentions", "catalog"],
        of_code("stages.registry", "resolution", "extraction", "names"),
        settings.corrections,
        settings.entities,
        run.project.catalog is None,
        advisers.version(run, "resolution"),
    )
    if step.due:
        _rebuild(run)
        step.done(complete=not advisers.incomplete(run))
    run.warnings += staging.notes.unmatched
    return {"corrections that match nothing": len(staging.notes.unmatched)}


def _rebuild(run: Run) -> None:
    staging, corrected = run.staging, Corrected(run.project.settings)
    corpus = Corpus(
        staging.scan(CONTENTS),
        staging.scan(DOCUMENTS),
        staging.scan(SECTIONS),
        staging.scan(MENTIONS),
    )
    state = resolve(corpus, corrected)
    found = entities(corpus, state, corrected)
    _type(run, corpus, found, corrected)

    before = dict(staging.scan(REGISTRY).select("anchor", "entity_id").collect().iter_rows())
    id_of = ids.assign(found, before, staging.scan(NAMES).filter(decisions.is_unshared()))
    registry = decisions.registry(found, id_of)
    names = decisions.names(corpus, state, found, id_of)
    chosen = Chooser(corpus, state, found, id_of, names).choices(corrected.apart())
    if advisers.version(run, "resolution") is not None:
        chosen, registry = advice.settle(run, chosen, names, registry, before)
    staging.write(REGISTRY, registry)
    staging.write(NAMES, names)
    staging.write(CHOICES, chosen)
    staging.notes.unmatched = corrected.unmatched()


def _type(run: Run, corpus: Corpus, found: list[Entity], corrected: Corrected) -> None:
    """A pinned catalog has all the types there are. Any other gains those that the corpus shows."""
    catalog = types.of_rows(run.staging.read(CATALOG).to_dicts())
    used = induction.assign_types(corpus, found, catalog, may_add=run.project.catalog is None)
    for entity in found if corrected.types else ():
        called = (name.key for name in entity.names)
        entity.type = next(filter(None, map(corrected.types.get, called)), entity.type)
    run.staging.write(TYPES, TYPES.of([*map(msgspec.structs.astuple, used)]))
