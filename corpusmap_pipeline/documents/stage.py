"""The `documents` stage: read the chosen sources, then place every document."""

from collections.abc import Iterable

import msgspec
import polars as pl

from corpusmap_pipeline.documents import guard, placing
from corpusmap_pipeline.documents.listing import gates, prefix
from corpusmap_pipeline.documents.source import Outcome, read_source
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.run import Report, Run
from corpusmap_pipeline.storage.digests import digest, of_code
from corpusmap_pipeline.storage.parts import Parts
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS, FILES, SKIPPED


def refresh(run: Run, chosen: Iterable[str]) -> Report:
    project, staging = run.project, run.staging
    known: dict[str, str] = staging.notes.get("access", {})
    access = {name: _access(run, name) for name in project.sources}
    # A source whose restrictions changed is read whether or not it was chosen.
    changed = {name for name in known if known[name] != access.get(name)}
    if known.keys() != access.keys() and any(access.values()):
        changed |= known.keys()
    outcomes = [read_source(run, name) for name in access if name in {*chosen, *changed}]
    run.withheld = sum(each.withheld.total() for each in outcomes)
    restricting = {name for name in changed if known[name] or access.get(name)}
    if guard.hold_back_losses(run, outcomes, restricting) or restricting - access.keys():
        staging.notes["revoked"] = True
    _check(run, outcomes)

    staging.drop_partitions(keeping=project.sources)
    for each in outcomes:
        Parts(staging, CONTENTS, each.source).keep(each.kept())
        staging.write(FILES, FILES.of(sorted(each.files.items())), each.source)
        staging.write(SKIPPED, SKIPPED.of(sorted(set(each.skipped))), each.source)
    read = {*known, *(each.source for each in outcomes)}
    staging.notes["access"] = {name: value for name, value in access.items() if name in read}
    staging.notes["origin"] = msgspec.to_builtins(project.origin())

    starts = {name: prefix(project, name) for name in project.sources}
    ways = {
        name: (start, placing.way(folder, project.folder.root))
        for name, (start, folder) in starts.items()
    }
    step = run.step("documents", ["contents"], of_code("documents"), ways)
    if step.due:
        staging.write(DOCUMENTS, placing.place(staging.scan(CONTENTS), ways))
    step.done()
    return {"files skipped": sum(len(each.skipped) for each in outcomes)}


def _access(run: Run, source: str) -> str:
    """A digest of the restrictions that bear on a source, or "" if there are none."""
    rules = [
        (g.source.readers, g.source.restrict, way)
        for g, way in gates(run.project, source)
        if g.restricts
    ]
    named = run.project.sources[source].fields.readers
    return digest(rules, named, run.project.groups) if rules or named or run.project.groups else ""


def _check(run: Run, outcomes: list[Outcome]) -> None:
    skipped = sorted(row for each in outcomes for row in each.skipped)
    first = f"{skipped[0][0]}: {skipped[0][1]}" if skipped else ""
    documents = run.staging.scan(CONTENTS).filter(pl.col("kind") != "row").select(pl.len())
    if not (documents.collect().item() or run.withheld or run.project.folder.published.exists()):
        raise CorpusMapError(f"{run.project.root}: no readable document{first and f' ({first})'}")
    if skipped and run.options.strict:
        complaint = f"{len(skipped):,} skipped, which --strict forbids; the first is {first}"
        if not run.staging.notes.get("revoked"):
            raise CorpusMapError(complaint)
        run.failures.append(complaint)
