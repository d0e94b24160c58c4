"""Brings one source's `contents` up to date, reading only the files that changed."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import polars as pl

from corpusmap_pipeline import digests, readers
from corpusmap_pipeline.batching import batched, on_threads
from corpusmap_pipeline.readers.record import SourceFile
from corpusmap_pipeline.runs.access import Gate
from corpusmap_pipeline.runs.run import Options, Run
from corpusmap_pipeline.stages.documents.listing import Listing, list_source
from corpusmap_pipeline.stages.documents.rows import Reading, failed, read_batch
from corpusmap_pipeline.storage.parts import PART_BYTES, Parts
from corpusmap_pipeline.storage.tables import CONTENTS, FILES, SKIPPED

BATCH_BYTES = 2 << 20
MOST_KNOWN = 50_000  # a longer list of a file's documents costs more to send than it saves
FILE_COST_BYTES = 4 << 10  # opening a file costs about as much as parsing this much


@dataclass
class Outcome:
    """What a source holds tonight. Nothing old has been dropped yet."""

    source: str
    listing: Listing
    before: pl.DataFrame  # doc, file, given_id and restricted, of last night
    restricts: bool  # whether the source carries restrictions of any kind
    docs: list[pl.Series] = field(default_factory=list)
    arrivals: list[pl.DataFrame] = field(default_factory=list)  # file and given_id, of new docs
    # Digests by file, "" where it must be read again. A file with withheld records has no entry,
    # for its digest derives from them too.
    files: dict[str, str] = field(default_factory=dict)
    skipped: list[tuple[str, str, str, str]] = field(default_factory=list)
    withheld: dict[str, list[int]] = field(default_factory=dict)  # fingerprints, by file
    unread: list[str] = field(default_factory=list)  # files with a transient error

    def kept(self) -> pl.Series:
        return pl.concat([self.before["doc"].clear(), *self.docs])

    def lost(self) -> pl.DataFrame:
        """Last night's documents that are gone, and not merely edited."""
        gone = self.before.filter(~pl.col("doc").is_in(self.kept().implode()))
        names = ["file", "given_id"]
        return gone.join(pl.concat([gone[names].clear(), *self.arrivals]), on=names, how="anti")

    def skip(self, file: str, reason: str, key: str = "") -> None:
        self.skipped.append((f"{file}#{key}" if key else file, reason, self.source, file))


def read_source(run: Run, source: str, gate: Gate, store: bool) -> Outcome:
    """Read the source's changed files. Without `store`, new documents are noted but not staged."""
    options = run.options if store else Options()
    outcome = _start(run, source, gate, options)
    if not store and outcome.before.is_empty():
        return outcome
    listing = outcome.listing
    for name, reason in (listing.refused | listing.unlisted).items():
        outcome.skip(name, reason)
    outcome.files = _digests(gate, listing)
    unchanged = _reuse_unchanged(run, outcome, options)
    changed = sorted(listing.readable.keys() - unchanged)
    outcome.files |= {name: "" for name in changed if name not in outcome.files}
    _take_in(run, outcome, _readings(run, outcome, gate, changed), store)
    outcome.restricts |= bool(outcome.withheld)
    # The earlier text may have been restricted since, so such a source does without it.
    if not outcome.restricts:
        _keep_earlier_text(outcome)
    for name in outcome.withheld:
        outcome.files.pop(name, None)
    return outcome


def _start(run: Run, source: str, gate: Gate, options: Options) -> Outcome:
    """List the source's files, and load what the map holds of it."""
    listing = list_source(run.project, source, gate)
    columns = ("doc", "file", "given_id", "restricted", options.forced().alias("forced"))
    before = run.staging.scan(CONTENTS, source).select(*columns).collect()
    cached = run.staging.read(FILES, source)["file"].implode()
    was_withheld = pl.col("restricted") | ~pl.col("file").is_in(cached)
    restricts = bool(gate.parent_sources) or before.select(was_withheld.any()).item()
    withheld = {name: [0] for name in listing.withheld}
    return Outcome(source, listing, before, restricts, withheld=withheld)


def _reuse_unchanged(run: Run, outcome: Outcome, options: Options) -> set[str]:
    """Carry over the documents and skips of the files whose digests are as recorded."""
    staging, source, before = run.staging, outcome.source, outcome.before
    redo_all = options.force and not (options.since or options.until)
    cached = {} if redo_all else dict(staging.read(FILES, source).iter_rows())
    for name in before.filter("forced")["file"].unique():
        cached.pop(name, None)
    same = {name for name, value in outcome.files.items() if cached.get(name) == value}
    outcome.docs.append(before.filter(pl.col("file").is_in(list(same)))["doc"])
    outcome.skipped += [row for row in staging.read(SKIPPED, source).rows() if row[3] in same]
    return same


def _keep_earlier_text(outcome: Outcome) -> None:
    """Keep the documents of files and folders that did not open, and read them next time."""
    within = (pl.col("file").str.starts_with(folder) for folder in outcome.listing.unlisted)
    old = outcome.before.filter(pl.any_horizontal(pl.col("file").is_in(outcome.unread), *within))
    outcome.docs.append(old["doc"])
    outcome.files |= dict.fromkeys(old["file"], "")


def file_digest(path: str) -> str | None:
    try:
        return digests.of_file(path)
    except OSError:
        return None


def _digests(gate: Gate, listing: Listing) -> dict[str, str]:
    """By file: a digest of its bytes, a dot, and a digest of all else that its reading rests on."""
    chosen, rules = (
        gate.source,
        [(source.restrict, subpath) for source, subpath in gate.parent_sources],
    )
    setup = (chosen.fields, chosen.date_order, chosen.encoding, chosen.exclude, rules, gate.groups)
    code = digests.digest(digests.of_code("readers", "stages.documents"), setup)
    shared = cache(lambda paths: digests.digest(code, [file_digest(str(each)) for each in paths]))
    hashed = on_threads(file_digest, listing.readable.values())
    return {
        name: f"{own}.{shared(tuple(readers.companions(Path(path))))}"
        for (name, path), own in zip(listing.readable.items(), hashed, strict=True)
        if own
    }


def _readings(run: Run, outcome: Outcome, gate: Gate, names: list[str]) -> Iterator[Reading]:
    source, listing = outcome.source, outcome.listing
    by_file = outcome.before.filter(pl.col("file").is_in(names)).group_by("file").agg("doc")
    known = {name: frozenset(docs) for name, docs in by_file.iter_rows() if len(docs) < MOST_KNOWN}
    sizes = {}
    for name in names:
        try:
            sizes[name] = os.path.getsize(listing.readable[name])
        except OSError:
            sizes[name] = 0  # its reader reports why

    def cost(file: SourceFile) -> int:
        return (file.end or sizes[file.name]) - file.start + FILE_COST_BYTES

    whole = (
        SourceFile(
            Path(listing.readable[name]), name, gate.source, known=known.get(name, frozenset())
        )
        for name in names
    )
    batches = batched((each for file in whole for each in readers.pieces(file)), cost, BATCH_BYTES)
    total = sum(sizes.values())
    if run.pool.worth_it(total) or not all(map(readers.is_plain, names)):
        work = partial(read_batch, source, gate, run.project.settings.workers)
        results = run.pool.map(
            work, batches, lambda file: [failed(file, "its reader crashed or ran out of time")]
        )
    else:
        results = map(partial(read_batch, source, gate, None), batches)
    seen: set[str] = set()
    done = 0
    for readings in results:
        yield from readings
        fresh = {reading.file for reading in readings} - seen
        seen |= fresh
        done += sum(sizes[name] for name in fresh)
        run.progress(f"reading {source}", done, total)


def _take_in(run: Run, outcome: Outcome, readings: Iterator[Reading], store: bool) -> None:
    """Note what the readers found, and store the documents that are new."""
    parts, known = Parts(run.staging, CONTENTS, outcome.source), set(outcome.before["doc"])
    seen: set[object] = set()

    def stored(doc: object) -> tuple[object, ...]:
        contents = run.staging.scan(CONTENTS, outcome.source)
        return contents.filter(pl.col("doc") == pl.lit(doc, pl.UInt64)).collect().row(0)

    def rows() -> Iterator[tuple[object, ...]]:
        for reading in readings:
            for skip in reading.skips:
                outcome.skip(reading.file, skip.reason, skip.key)
                if skip.transient:
                    outcome.files[reading.file] = ""
                    outcome.unread += [] if skip.key else [reading.file]
            if reading.withheld:
                outcome.withheld.setdefault(reading.file, []).extend(reading.withheld)
            for row in reading.rows:
                doc = row[0]
                while doc in seen:  # records alike in every way are all kept
                    doc = digests.hash64(doc)
                seen.add(doc)
                if doc not in known:
                    yield doc, *(row[1:] or stored(row[0])[1:])

    pending = CONTENTS.empty()
    for batch in batched(rows(), lambda row: len(str(row[-1])) + 500, PART_BYTES // 4):
        new = CONTENTS.of(batch)
        outcome.restricts |= bool(new["restricted"].any())
        outcome.arrivals.append(new.select("file", "given_id"))
        pending = pl.concat([pending, new]) if store else pending
        if pending.estimated_size() >= PART_BYTES:
            parts.add(pending)
            pending = CONTENTS.empty()
    parts.add(pending)
    outcome.docs.append(pl.Series("doc", list(seen), pl.UInt64))
