"""Safety checks that run before a map is published."""

from collections.abc import Iterator

from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.documents.source import Outcome

# Losing most of fewer documents than this is ordinary editing.
FEW_DOCUMENTS = 5


def complaints(run: Run, outcomes: list[Outcome], revoked: dict[str, int]) -> Iterator[str]:
    """`revoked` counts by source the documents whose loss needs no confirming."""
    origin = run.staging.notes.origin
    has_moved = origin and origin.corpus not in (None, run.project.origin().corpus)
    for each in outcomes:
        source, location = f'source "{each.source}"', run.project.location(each.source)
        before, now = each.before.height, each.kept().n_unique() + revoked[each.source]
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
    first = f"{skipped[0][0]!r}: {skipped[0][1]}" if skipped else ""
    has_any = any(each.kept().len() or each.withheld for each in outcomes)
    if not (has_any or run.project.folder.published.exists()):
        yield f"{run.project.root}: no readable document{first and f' ({first})'}"
    if skipped and run.options.strict:
        yield f"{len(skipped):,} skipped, which --strict forbids; the first is {first}"
