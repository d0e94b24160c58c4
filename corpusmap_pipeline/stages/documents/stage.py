"""The `documents` stage: read the chosen sources, then place every document.

Nothing holds up a revocation. Every source is checked for them, chosen or not, and a run that
must fail first removes what is revoked, and changes nothing else.
"""

from collections.abc import Collection
from itertools import chain
from os.path import isabs

import polars as pl

from corpusmap_pipeline.digests import digest, of_code
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.paths import relative
from corpusmap_pipeline.readers.formats import suffix_for
from corpusmap_pipeline.runs.access import Gate
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.documents import guard, placing, revocations, storing
from corpusmap_pipeline.stages.documents.listing import gate_of, idle_restrictions, layout, prefix
from corpusmap_pipeline.stages.documents.mirror import Mirror
from corpusmap_pipeline.stages.documents.outcome import Outcome
from corpusmap_pipeline.stages.documents.source import read_source
from corpusmap_pipeline.storage.manifest import Revocation
from corpusmap_pipeline.storage.parts import among


def refresh(run: Run, chosen: Collection[str]) -> Report:
    """Stage `contents` for the chosen sources, and `documents` and `sections` for all."""
    with Mirror.open(run.project) as mirror:
        report = _read_sources(run, chosen, mirror)
        _place(run)
    return report


def _read_sources(run: Run, chosen: Collection[str], mirror: Mirror) -> Report:
    chosen = {*chosen, *_rearranged(run), *_outdated(run)}
    _check_formats(run)
    gates = {name: gate_of(run.project, name) for name in run.project.sources}
    idle = list(idle_restrictions(run.project, mirror))
    outcomes = [
        read_source(run, n, gate, mirror, n in chosen and not idle) for n, gate in gates.items()
    ]
    run.withheld = sum(len(records) for each in outcomes for records in each.withheld.values())
    wanted = [each for each in outcomes if each.source in chosen]

    revoked = {each.source: revocations.revoked(run, each, outcomes) for each in outcomes}
    excused = {each.source: _excused(each, outcomes, revoked[each.source]) for each in wanted}
    outages = [error for name, error in mirror.failures.items() if name in chosen]
    complaints = guard.complaints(run, wanted, excused)
    failure = next(chain(outages, map(CorpusMapError, idle), complaints), None)
    _revoke_unchecked(run, outcomes, gates, revoked)
    _note_revocation(run, outcomes, revoked)
    _fail_unless_revoking(run, failure)

    _store_sources(run, outcomes, chosen, revoked)
    _note_settings(run, gates, chosen)
    run.warnings += [str(error) for name, error in mirror.failures.items() if name not in chosen]
    run.warnings += guard.warnings(run, wanted)
    return {"files skipped": sum(len(each.skipped) for each in wanted)}


def _check_formats(run: Run) -> None:
    """Raise if a source names an unknown format, or every file of it would be skipped."""
    for source in run.project.sources.values():
        if source.format:
            suffix_for(source.format)


def _rearranged(run: Run) -> set[str]:
    """The sources between which files may have moved since the settings were last read.

    They are refreshed together, chosen or not, or a document would be in two of them or in none.
    """
    notes = run.staging.notes
    now = {name: layout(run.project, name) for name in run.project.sources}
    changed = {name for name in notes.access if notes.layouts.get(name) != now.get(name, "gone")}
    new = now.keys() - notes.access.keys()
    return (changed | new) & now.keys() if changed else set()


def _outdated(run: Run) -> Collection[str]:
    """The sources that are damaged, or were read before the map was to be opened to others."""
    notes = run.staging.notes
    is_opening = run.project.readable_by not in ("owner", notes.readable_by)
    return {*notes.reread, *(notes.access if is_opening else ())}


def _excused(outcome: Outcome, outcomes: list[Outcome], revoked: pl.Series) -> int:
    """How many of a source's lost documents are revoked, or have passed to another source."""
    lost = outcome.lost()
    others = [each.listing.readable for each in outcomes if each is not outcome]
    moved = [name for name in lost["file"].unique() if any(name in each for each in others)]
    return lost.filter(among(revoked) | pl.col("file").is_in(moved)).height


def _revoke_unchecked(
    run: Run, outcomes: list[Outcome], gates: dict[str, Gate], revoked: dict[str, pl.Series]
) -> None:
    """Where access has changed, also revoke the lost documents that cannot be checked."""
    has_revocations = any(map(len, revoked.values()))
    for each in outcomes:
        gate, recorded = gates[each.source], run.staging.notes.access.get(each.source)
        may_have_moved = has_revocations and not each.listing.failed
        if may_have_moved or _access(run, gate) not in ("", recorded):
            revoked[each.source].append(revocations.unchecked(run, each, gate))


def _fail_unless_revoking(run: Run, failure: CorpusMapError | None) -> None:
    """A run with revocations to publish goes on, and fails once they are published."""
    run.staging.notes.failure = str(failure) if failure else None
    if failure and run.staging.notes.revoked != Revocation.CERTAIN:
        raise failure


def _store_sources(
    run: Run, outcomes: list[Outcome], chosen: Collection[str], revoked: dict[str, pl.Series]
) -> None:
    """Stage what the chosen sources hold now. The others only lose their revoked documents."""
    notes = run.staging.notes
    run.staging.drop_partitions(keeping=run.project.sources)
    for each in outcomes:
        if each.source in chosen and not notes.failure:
            storing.as_it_is(run, each)
        elif each.source in notes.access or each.source in chosen:
            storing.as_it_was(run, each, revoked[each.source])


def _note_settings(run: Run, gates: dict[str, Gate], chosen: Collection[str]) -> None:
    """Record the arguments and restrictions that the staged sources were read under."""
    notes = run.staging.notes
    access = {name: _access(run, gate) for name, gate in gates.items()}
    notes.access = {name: access[name] for name in access if name in notes.access or name in chosen}
    notes.partial = bool(run.withheld or any(access.values()))
    notes.origin = run.project.origin()
    # After a failure the sources are as they were, so the next run must see what was rearranged.
    if not notes.failure:
        notes.layouts = {name: layout(run.project, name) for name in notes.access}


def _access(run: Run, gate: Gate) -> str:
    """A digest of the restrictions that bear on a source, or "" if there are none."""
    rules = [
        (each.readers, each.restrict, each.fields.readers, subpath)
        for each, subpath in gate.parent_sources
    ]
    if run.project.readable_by != "owner":
        return digest(rules, gate.groups, run.project.readable_by)
    return digest(rules, gate.groups) if rules or gate.groups else ""


def _note_revocation(run: Run, outcomes: list[Outcome], revoked: dict[str, pl.Series]) -> None:
    """Record whether the published map holds, or may hold, something that is withheld now."""
    has_lost_a_source = bool(run.staging.notes.access.keys() - run.project.sources.keys())
    if any(map(len, revoked.values())) or (has_lost_a_source and run.withheld):
        run.staging.notes.revoked = Revocation.CERTAIN
    for each in outcomes if run.withheld or any(each.restricts for each in outcomes) else ():
        skips = revocations.lost_skips(run, each)
        is_named = not each.listing.withheld.keys().isdisjoint(each.recorded)
        if is_named or not each.withheld.keys().isdisjoint(skips["file"]):
            run.staging.notes.revoked = Revocation.CERTAIN
        # It may have been rewritten on its way behind a restriction.
        elif skips.height or each.lost().height:
            run.staging.notes.revoked = run.staging.notes.revoked or Revocation.POSSIBLE


def _place(run: Run) -> None:
    """Give every document its id, path and line, if the contents have changed."""
    project, staging = run.project, run.staging
    locations = {name: _location(project, name) for name in project.sources}
    step = run.step("documents", ["contents"], of_code("stages.documents", "names"), locations)
    if step.due:
        placing.write(staging, locations)
    step.done()


def _location(project: Project, source: str) -> placing.Location:
    start, folder = prefix(project, source)
    if project.sources[source].address:
        bucket_and_prefix = folder.relative_to(project.downloads).as_posix()
        return placing.Location(start, address=f"s3://{bucket_and_prefix}/")
    path = relative(folder, project.folder.root).rstrip("/") + "/"
    # No relative link leads to another Windows drive.
    return placing.Location(start, address=path) if isabs(path) else placing.Location(start, path)
