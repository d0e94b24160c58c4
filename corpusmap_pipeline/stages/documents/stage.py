"""The `documents` stage: read the chosen sources, then place every document.

Nothing holds up a revocation. Every source is checked for them, chosen or not, and a run that
must fail first removes what is revoked, and changes nothing else.
"""

from collections.abc import Collection

import polars as pl

from corpusmap_pipeline.digests import digest, of_code
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.runs.access import Gate
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.documents import guard, placing, revocations
from corpusmap_pipeline.stages.documents.listing import gate_of, idle_restrictions, prefix
from corpusmap_pipeline.stages.documents.source import Outcome, read_source
from corpusmap_pipeline.storage.manifest import Revocation
from corpusmap_pipeline.storage.parts import Parts
from corpusmap_pipeline.storage.tables import CONTENTS, FILES, SKIPPED


def refresh(run: Run, chosen: Collection[str]) -> Report:
    project, staging, notes = run.project, run.staging, run.staging.notes
    gates = {name: gate_of(project, name) for name in project.sources}
    idle = list(idle_restrictions(project))
    outcomes = [read_source(run, n, gate, n in chosen and not idle) for n, gate in gates.items()]
    run.withheld = sum(len(records) for each in outcomes for records in each.withheld.values())
    revoked = {each.source: revocations.revoked(run, each, outcomes) for each in outcomes}
    wanted = [each for each in outcomes if each.source in chosen]
    excused = {source: docs.len() for source, docs in revoked.items()}
    complaints = [*idle, *guard.complaints(run, wanted, excused)]

    known = notes.access
    access = {name: _access(gate) for name, gate in gates.items()}
    for each in outcomes:
        if access[each.source] not in ("", known.get(each.source)) or any(excused.values()):
            revoked[each.source].append(revocations.unchecked(each, gates[each.source]))
    _note_revocation(run, outcomes, revoked, has_lost_a_source=bool(known.keys() - access.keys()))
    notes.failure = complaints[0] if complaints else None
    if complaints and notes.revoked != Revocation.CERTAIN:
        raise CorpusMapError(complaints[0])

    staging.drop_partitions(keeping=project.sources)
    for each in outcomes:
        if each.source in chosen and not complaints:
            _store(run, each.source, each.kept(), each.files, SKIPPED.of(sorted(set(each.skipped))))
        elif each.source in known or each.source in chosen:
            _keep_as_it_was(run, each, revoked[each.source])
    notes.access = {name: access[name] for name in access if name in known or name in chosen}
    notes.partial = bool(run.withheld or any(access.values()))
    notes.origin = project.origin()
    _place(run)
    return {"files skipped": sum(len(each.skipped) for each in wanted)}


def _access(gate: Gate) -> str:
    """A digest of the restrictions that bear on a source, or "" if there are none."""
    rules = [
        (each.readers, each.restrict, each.fields.readers, subpath)
        for each, subpath in gate.parent_sources
    ]
    return digest(rules, gate.groups) if rules or gate.groups else ""


def _note_revocation(
    run: Run, outcomes: list[Outcome], revoked: dict[str, pl.Series], has_lost_a_source: bool
) -> None:
    if any(map(len, revoked.values())) or (has_lost_a_source and run.withheld):
        run.staging.notes.revoked = Revocation.CERTAIN
    for each in outcomes if run.withheld or any(each.restricts for each in outcomes) else ():
        skips = revocations.lost_skips(run, each)
        if not each.withheld.keys().isdisjoint(skips["file"]):
            run.staging.notes.revoked = Revocation.CERTAIN
        # It may have been rewritten on its way behind a restriction.
        elif skips.height or each.lost().height:
            run.staging.notes.revoked = run.staging.notes.revoked or Revocation.POSSIBLE


def _keep_as_it_was(run: Run, outcome: Outcome, revoked: pl.Series) -> None:
    staging, source = run.staging, outcome.source
    is_revoked = pl.col("doc").is_in(revoked.implode())
    closed = {*outcome.withheld, *outcome.before.filter(is_revoked)["file"]}
    files = {
        name: value for name, value in staging.read(FILES, source).rows() if name not in closed
    }
    lost = revocations.lost_skips(run, outcome).filter(pl.col("file").is_in(list(closed)))
    skipped = staging.read(SKIPPED, source).filter(~pl.col("path").is_in(lost["path"].implode()))
    _store(run, source, outcome.before.filter(~is_revoked)["doc"], files, skipped)


def _store(
    run: Run, source: str, docs: pl.Series, files: dict[str, str], skipped: pl.DataFrame
) -> None:
    Parts(run.staging, CONTENTS, source).keep(docs)
    run.staging.write(FILES, FILES.of(sorted(files.items())), source)
    run.staging.write(SKIPPED, skipped, source)


def _place(run: Run) -> None:
    project, staging = run.project, run.staging
    starts = {name: prefix(project, name) for name in project.sources}
    locations = {
        name: (start, placing.relative_path(folder, project.folder.root))
        for name, (start, folder) in starts.items()
    }
    step = run.step("documents", ["contents"], of_code("stages.documents", "names"), locations)
    if step.due:
        placing.write(staging, locations)
    step.done()
