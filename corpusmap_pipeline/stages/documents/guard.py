"""Safety checks that run before a map is published."""

from collections.abc import Iterator

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.documents.outcome import Outcome

# Losing most of fewer documents than this is ordinary editing.
FEW_DOCUMENTS = 5
MOST_NAMED = 10  # files in one warning


def complaints(
    run: Run, outcomes: list[Outcome], excused: dict[str, int]
) -> Iterator[CorpusMapError]:
    """Reasons not to publish. `excused` counts by source the losses that need no confirming."""
    notes = run.staging.notes
    has_moved = notes.origin and notes.origin.corpus not in (None, run.project.origin().corpus)
    remedy = f"if that is meant, add {run.options.spelling('allow_deletions')}"
    for each in outcomes:
        source, location = f'source "{each.source}"', run.project.describe(each.source)
        before, now = each.before.height, each.kept().n_unique() + excused[each.source]
        if each.listing.missing and not (before or each.source in notes.access):
            is_remote = run.project.sources[each.source].address
            problem = "no object has this prefix" if is_remote else "no such folder"
            yield _complaint(f"{source}: {problem}", "correct the settings", location)
        elif run.options.allow_deletions:
            continue
        # A source that has nothing left to lose may stay away, unless damage hides what it had.
        elif each.listing.missing and (before or each.source in notes.reread):
            yield _complaint(f"{source} is missing", remedy, location)
        elif 2 * now < before and (before >= FEW_DOCUMENTS or not now):
            lost = f"{source} has lost {before - now:,} of its {before:,} documents"
            yield _complaint(lost, remedy)
        elif has_moved and 2 * each.lost().height > before:
            moved = f"{source} is not the corpus that this map was built from"
            yield _complaint(moved, remedy, location)

    skipped = sorted(row for each in outcomes for row in each.skipped)
    first = f"the first is {skipped[0].path!r}: {skipped[0].reason}" if skipped else ""
    has_any = any(each.kept().len() or each.withheld for each in outcomes)
    if not (has_any or run.project.folder.published.exists()):
        found = f" ({len(skipped):,} skipped; {first})" if skipped else ""
        problem = "no readable document"
        yield CorpusMapError(f"{run.project.root}: {problem}{found}", recordable=problem)
    forbidden = f"which {run.options.spelling('strict')} forbids"
    if skipped and run.options.strict:
        problem = f"{len(skipped):,} skipped, {forbidden}"
        yield CorpusMapError(f"{problem}; {first}", recordable=problem)
    hidden = sum(len(each.hidden_skips) for each in outcomes)
    if hidden and run.options.strict:
        problem = f"skipped in restricted sources, {forbidden}; a build without it names them"
        yield CorpusMapError(f"{hidden:,} {problem}", recordable=f"files were {problem}")


def _complaint(problem: str, remedy: str, location: object = None) -> CorpusMapError:
    """A source's location may be a file's name, so Dagster is not told of it."""
    where = f" ({location})" if location else ""
    return CorpusMapError(f"{problem}{where}; {remedy}", recordable=f"{problem}; {remedy}")


def warnings(run: Run, outcomes: list[Outcome]) -> Iterator[str]:
    """What whoever runs the build should know. None of this is stored in the map."""
    for each in outcomes:
        if each.listing.missing and not each.listing.failed:
            yield f'source "{each.source}" is missing, and has no documents in the map'
        for line in each.listing.idle_includes:
            yield f'[sources.{each.source}] includes "{line}", which matches no file'
    if hidden := sorted(row for each in outcomes for row in each.hidden_skips if row.file):
        named = "; ".join(f"{row.path!r}: {row.reason}" for row in hidden[:MOST_NAMED])
        yield f"{len(hidden):,} skipped in restricted sources, which the map does not list: {named}"
    if stale := sorted(name for each in outcomes for name in each.stale):
        named = ", ".join(map(repr, stale[:MOST_NAMED]))
        yield f"{len(stale):,} files could not be read, and keep their earlier text: {named}"
    for each in outcomes:
        if each.listing.mirror and each.listing.private:
            setting = f'readable_by = "{run.project.readable_by}"'
            yield (
                f'source "{each.source}" was left out, because {setting} opens the map to users '
                f"who may not be able to read its bucket; if they can, add {setting} to "
                f"[sources.{each.source}]"
            )
    if private := sum(each.listing.private for each in outcomes if not each.listing.mirror):
        yield (
            f'{private:,} files were left out, because readable_by = "{run.project.readable_by}" '
            "opens the map to users who cannot read them"
        )
