"""What a map holds, and what its last run changed."""

from datetime import UTC, datetime

from corpusmap_pipeline.storage.manifest import MapFolder, Notes


def status(folder: MapFolder) -> list[str]:
    manifest = folder.manifest()
    notes = manifest.notes
    when = datetime.fromtimestamp(manifest.published_at, UTC)
    sources = manifest.sources("contents")
    audience = notes.origin and notes.origin.audience
    lines = [
        f"{folder.root}: format {manifest.format}, published {when:%Y-%m-%d %H:%M} UTC",
        f"Sources: {', '.join(sources)}" + (f"; audience: {audience}" if audience else ""),
        *describe(notes),
        *notes.unmatched,
    ]
    if folder.staged.exists():
        lines.append("A later run has not finished; the next build takes up its work")
    return lines


def describe(notes: Notes) -> list[str]:
    """The lines that `build` and `status` share."""
    counts, changes = notes.counts, notes.changes
    changed = [_counted(count, what) for what, count in changes.items() if count]
    lines = [
        ", ".join(_counted(counts[what], what) for what in ("documents", "entities", "pages")),
        f"Last run: {', '.join(changed) or 'nothing changed'}",
    ]
    if counts["skipped"]:
        lines.append(f'{counts["skipped"]:,} skipped; see corpusmap sql "FROM skipped"')
    if notes.passed_over:
        reasons = (f"{count:,} {reason}" for reason, count in notes.passed_over.items())
        lines.append(f"Passed over: {'; '.join(reasons)}")
    if counts["repeated ids"]:
        lines.append(
            f"{counts['repeated ids']:,} documents have repeated ids, now ending in ~ and a digest"
        )
    return lines


def _counted(count: int, label: str) -> str:
    """A label such as "pages added" after its count, in the singular for one."""
    noun, space, rest = label.partition(" ")
    if count == 1:
        noun = "entity" if noun == "entities" else noun.removesuffix("s")
    return f"{count:,} {noun}{space}{rest}"
