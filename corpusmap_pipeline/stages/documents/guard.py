"""Safety checks that run before a map is published."""

from collections.abc import Iterator

from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.documents.outcome import Outcome

# Losing most of fewer documents than this is ordinary editing.
FEW_DOCUMENTS = 5
MOST_NAMED = 10  # files in one warning


def complaints(run: Run, outcomes: list[Outcome], excused: dict[str, int]) -> Iterator[str]:
    """Reasons not to publish. `excused` counts by source the losses that need no confirming."""
    origin = run.staging.notes.origin
    has_moved = origin and origin.corpus not in (None, run.project.origin().corpus)
    for each in outcomes:
        source, location = f'source "{each.source}"', run.project.describe(each.source)
        before, now = each.before.height, each.kept().n_unique() + excused[each.source]
        remedy = "if that is meant, add --allow-deletions"
        if run.options.allow_deletions and (before or not each.listing.missing):
            continue
        if each.listing.missing and not before:
            yield f"{source}: no such folder: {location}; correct the settings"
        elif each.listing.missing:
            yield f"{source} is missing ({location}); {remedy}"
        elif 2 * now < before and (before >= FEW_DOCUMENTS or not now):
            yield f"{source} has lost {before - now:,} of its {before:,} documents; {remedy}"
        elif has_moved and 2 * each.lost().height > before:
            yield f"{location} is not the corpus that this map was built from; {remedy}"

    skipped = sorted(row for each in outcomes for row in each.skipped)
    first = f"{skipped[0].path!r}: {skipped[0].reason}" if skipped else ""
    has_any = any(each.kept().len() or each.withheld for each in outcomes)
    if not (has_any or run.project.folder.published.exists()):
        yield f"{run.project.root}: no readable document{first and f' ({first})'}"
    if skipped and run.options.strict:
        yield f"{len(skipped):,} skipped, which --strict forbids; the first is {first}"
    hidden = sum(len(each.hidden_skips) for each in outcomes)
    if hidden and run.options.strict:
        yield (
            f"{hidden:,} skipped in restricted sources, which --strict forbids; "
            "a build without it names them"
        )


def warnings(run: Run, outcomes: list[Outcome]) -> Iterator[str]:
    """What whoever runs the build should know. None of this is stored in the map."""
    for each in outcomes:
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
