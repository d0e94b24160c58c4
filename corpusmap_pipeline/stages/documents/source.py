"""Brings one source's `contents` up to date, reading only the files that changed."""

from collections.abc import Sequence

import polars as pl

from corpusmap_pipeline.digests import digest
from corpusmap_pipeline.runs.access import Gate
from corpusmap_pipeline.runs.run import Options, Run
from corpusmap_pipeline.stages.documents import borrowing, versions
from corpusmap_pipeline.stages.documents.intake import read_files, read_objects, take_in
from corpusmap_pipeline.stages.documents.listing import list_source
from corpusmap_pipeline.stages.documents.mirror import Mirror
from corpusmap_pipeline.stages.documents.outcome import Outcome, Skipped
from corpusmap_pipeline.stages.documents.source_files import SourceFiles
from corpusmap_pipeline.stages.documents.versions import Version
from corpusmap_pipeline.storage import lending
from corpusmap_pipeline.storage.staging import Tables, entry
from corpusmap_pipeline.storage.tables import CONTENTS, FILES, PASSED_OVER, SKIPPED


def read_source(run: Run, source: str, gate: Gate, mirror: Mirror, store: bool) -> Outcome:
    """Read the source's changed files. Without `store`, new documents are noted but not staged."""
    if lenders := run.lenders():
        parts = run.staging.manifest.files.get(entry(CONTENTS, source), []).copy()
        try:
            return _read(run, source, gate, mirror, store, lenders)
        except lending.FAILURES:
            run.staging.manifest.files[entry(CONTENTS, source)] = parts
    return _read(run, source, gate, mirror, store, [])


def _read(
    run: Run, source: str, gate: Gate, mirror: Mirror, store: bool, lenders: Sequence[Tables]
) -> Outcome:
    options = run.options if store else Options()
    outcome = _start(run, source, gate, mirror, options)
    if not (store or outcome.before.height or outcome.recorded):
        return outcome
    _note_listing(outcome, gate)
    cached, paths, groups = _cached(outcome, options), outcome.listing.readable, digest(gate.groups)
    if outcome.listing.mirror:
        outcome.files = versions.of_objects(gate, paths, mirror.version, mirror.companions)
    else:
        outcome.files = versions.current(gate, paths, cached)
    changed = _reuse_unchanged(run, outcome, cached, groups)
    changed = borrowing.whole_files(outcome, changed, lenders)
    holders = [run.staging, *lenders]
    recallable = [] if options.force else holders
    files = SourceFiles(outcome, changed, gate.source, cached, run.staging, recallable)
    if outcome.listing.mirror:
        readings = read_objects(run, outcome, gate, changed, files, mirror)
        take_in(run, outcome, readings, holders, store)
    else:
        take_in(run, outcome, read_files(run, outcome, gate, changed, files), holders, store)
        _distrust_rewritten(outcome, gate, changed)
    for name in outcome.restricted:
        outcome.files[name] = outcome.files[name]._replace(groups=groups)
    outcome.restricts |= bool(outcome.withheld)
    # The earlier text may have been restricted since, so such a source does without it.
    if not outcome.restricts:
        _keep_earlier_text(outcome)
    for name in outcome.withheld:
        outcome.files.pop(name, None)
    return outcome


def _start(run: Run, source: str, gate: Gate, mirror: Mirror, options: Options) -> Outcome:
    """List the source's files, and load what the map holds of it."""
    listing = list_source(run.project, source, gate, mirror)
    columns = ("doc", "file", "given_id", "key", "restricted", options.forced().alias("forced"))
    before = run.staging.scan(CONTENTS, source).select(*columns).collect()
    files = run.staging.read(FILES, source)
    recorded = {row[0]: Version(*row[1:]) for row in files.iter_rows()}
    was_withheld = pl.col("restricted") | ~pl.col("file").is_in(files["file"].implode())
    restricts = bool(gate.parent_sources) or before.select(was_withheld.any()).item()
    withheld = {name: [0] for name in listing.withheld}
    hides_skips = bool(gate.source.fields.readers)
    return Outcome(source, listing, before, recorded, restricts, hides_skips, withheld=withheld)


def _note_listing(outcome: Outcome, gate: Gate) -> None:
    """Note what the listing refused or passed over."""
    listing = outcome.listing
    for name, reason in (listing.refused | listing.unlisted).items():
        outcome.skip(name, reason, hidden=outcome.hides_skips)
    for line in listing.idle_includes:
        row = Skipped(line, "this pattern of `include` matches no file", outcome.source, "")
        (outcome.hidden_skips if gate.parent_sources else outcome.skipped).append(row)
    if not outcome.hides_skips:
        outcome.passed_over.update({("", rule): n for rule, n in listing.passed_over.items()})


def _cached(outcome: Outcome, options: Options) -> dict[str, Version]:
    """The recorded files, less those that `force` redoes."""
    if options.force and not (options.since or options.until):
        return {}
    forced = set(outcome.before.filter("forced")["file"].unique())
    return {name: version for name, version in outcome.recorded.items() if name not in forced}


def _reuse_unchanged(
    run: Run, outcome: Outcome, cached: dict[str, Version], groups: str
) -> list[str]:
    """Carry over what came of the files whose versions are as cached, and return the others."""
    same = {
        name
        for name, now in outcome.files.items()
        if (then := cached.get(name)) and now.reads_like(then) and then.groups in ("", groups)
    }
    is_same = pl.col("file").is_in(pl.Series(list(same), dtype=pl.String).implode())
    skipped, passed_over = (
        run.staging.read(table, outcome.source).filter(is_same) for table in (SKIPPED, PASSED_OVER)
    )
    outcome.reuse(outcome.before.filter(is_same)["doc"], passed_over)
    outcome.skipped += map(Skipped._make, skipped.iter_rows())
    outcome.restricted.update(name for name in same if cached[name].groups)
    return sorted(outcome.files.keys() - same)


def _distrust_rewritten(outcome: Outcome, gate: Gate, names: list[str]) -> None:
    """A file that changed after it was hashed may be half read, so its reading is not cached."""
    for name, now in versions.retaken(gate, outcome.listing.readable, outcome.files, names).items():
        if now.reads_like(outcome.files[name]):
            outcome.files[name] = now
            continue
        outcome.files[name] = Version()
        outcome.unread.add(name)
        hidden = outcome.hides_skips or name in outcome.withheld
        outcome.skip(name, "changed while it was being read", hidden=hidden)


def _keep_earlier_text(outcome: Outcome) -> None:
    """Keep the documents that unread files and folders did not give, and read those next time."""
    if not (outcome.unread or outcome.listing.unlisted):
        return
    within = (pl.col("file").str.starts_with(folder) for folder in outcome.listing.unlisted)
    is_unread = pl.any_horizontal(pl.col("file").is_in(list(outcome.unread)), *within)
    old = outcome.lost().filter(is_unread)
    outcome.docs.append(old["doc"])
    outcome.reused += old.height
    outcome.stale = set(old["file"])
    outcome.files |= dict.fromkeys(outcome.stale, Version())
    outcome.skipped = [
        row._replace(reason=f"{row.reason}; its earlier text is kept")
        if row.path in outcome.stale
        else row
        for row in outcome.skipped
    ]
