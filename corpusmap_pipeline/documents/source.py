"""Brings one source's `contents` up to date, reading only the files that changed."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import polars as pl

from corpusmap_pipeline.documents import readers
from corpusmap_pipeline.documents.listing import Listing, gates, list_source
from corpusmap_pipeline.documents.record import SourceFile
from corpusmap_pipeline.documents.rows import Reading, failed, read_batch
from corpusmap_pipeline.run import Run
from corpusmap_pipeline.storage import digests
from corpusmap_pipeline.storage.parts import PART_BYTES, Parts
from corpusmap_pipeline.storage.tables import CONTENTS, FILES, SKIPPED
from corpusmap_pipeline.workers import batched

BATCH_BYTES = 2 << 20
FILE_COST_BYTES = 4 << 10  # opening a file costs about as much as parsing this much


@dataclass
class Outcome:
    """What a source holds tonight. Nothing old has been dropped yet."""

    source: str
    listing: Listing
    before: pl.DataFrame  # doc, file and restricted, of last night
    restricts: bool  # whether the source carries restrictions of any kind
    docs: list[pl.Series] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # digests of the files that may be cached
    skipped: list[tuple[str, str, str, str]] = field(default_factory=list)
    withheld: Counter[str] = field(default_factory=Counter)  # by file

    def kept(self) -> pl.Series:
        return pl.concat([self.before["doc"].clear(), *self.docs])

    def keep_old(self, which: pl.Expr) -> None:
        self.docs.append(self.before.filter(which)["doc"])

    def skip(self, file: str, reason: str, key: str = "") -> None:
        self.skipped.append((f"{file}#{key}" if key else file, reason, self.source, file))


def read_source(run: Run, source: str) -> Outcome:
    project, staging = run.project, run.staging
    listing = list_source(project, source)
    columns = ("doc", "file", "restricted", run.options.forced().alias("forced"))
    before = staging.scan(CONTENTS, source).select(*columns).collect()
    by_settings = any(gate.restricts for gate, _ in gates(project, source))
    outcome = Outcome(source, listing, before, by_settings or bool(before["restricted"].any()))
    outcome.withheld.update(listing.withheld.keys())
    for name, reason in listing.refused.items():
        outcome.skip(name, reason)

    cached = dict(staging.read(FILES, source).iter_rows())
    if run.options.force and not (run.options.since or run.options.until):
        cached.clear()
    for name in before.filter("forced")["file"].unique():
        cached.pop(name, None)
    outcome.files = _digests(run, source, listing)
    same = {name for name, value in outcome.files.items() if cached.get(name) == value}
    outcome.keep_old(pl.col("file").is_in(list(same)))
    outcome.skipped += [row for row in staging.read(SKIPPED, source).rows() if row[3] in same]

    changed = sorted(listing.readable.keys() - same)
    troubled = _take_in(run, outcome, _readings(run, source, listing, changed))
    for folder, reason in listing.unlisted.items():
        outcome.skip(folder, reason)
    # Last night's text may have been restricted since, so such a source does without it.
    if not (outcome.restricts or outcome.withheld):
        outcome.keep_old(pl.col("file").is_in(troubled))
        for folder in listing.unlisted:
            outcome.keep_old(pl.col("file").str.starts_with(folder))
    # The digest of a file derives from its withheld records too, so it is not stored.
    for name in outcome.withheld:
        outcome.files.pop(name, None)
    return outcome


def file_digest(path: str) -> str | None:
    try:
        return digests.of_file(path)
    except OSError:
        return None


def _digests(run: Run, source: str, listing: Listing) -> dict[str, str]:
    """By file: a digest of its bytes, a dot, and a digest of all else that its reading rests on."""
    chosen = run.project.sources[source]
    setup = (chosen.fields, chosen.date_order, chosen.encoding, run.project.groups)
    code = digests.digest(digests.of_code("documents"), setup)
    shared = cache(lambda paths: digests.digest(code, [file_digest(str(each)) for each in paths]))
    return {
        name: f"{own}.{shared(tuple(readers.companions(Path(path))))}"
        for name, path in listing.readable.items()
        if (own := file_digest(path))
    }


def _readings(run: Run, source: str, listing: Listing, names: list[str]) -> Iterator[Reading]:
    chosen, sizes = run.project.sources[source], {}
    for name in names:
        try:
            sizes[name] = os.path.getsize(listing.readable[name])
        except OSError:
            sizes[name] = 0  # its reader reports why

    def cost(file: SourceFile) -> int:
        return (file.end or sizes[file.name]) - file.start + FILE_COST_BYTES

    whole = (SourceFile(Path(listing.readable[name]), name, chosen) for name in names)
    batches = batched((each for file in whole for each in readers.pieces(file)), cost, BATCH_BYTES)
    total, groups = sum(sizes.values()), run.project.groups
    if run.pool.worth_it(total) or not all(map(readers.is_plain, names)):
        work = partial(read_batch, source, groups, run.project.settings.workers)
        results = run.pool.map(
            work, batches, lambda file: [failed(file, "its reader crashed or ran out of time")]
        )
    else:
        results = map(partial(read_batch, source, groups, None), batches)
    seen: set[str] = set()
    done = 0
    for readings in results:
        yield from readings
        fresh = {reading.file for reading in readings} - seen
        seen |= fresh
        done += sum(sizes[name] for name in fresh)
        run.progress(f"reading {source}", done, total)


def _take_in(run: Run, outcome: Outcome, readings: Iterator[Reading]) -> list[str]:
    """Store the documents that are new, and return the files with a passing trouble."""
    parts, known = Parts(run.staging, CONTENTS, outcome.source), outcome.before["doc"].implode()
    troubled: dict[str, bool] = {}
    seen: set[object] = set()

    def rows() -> Iterator[tuple[object, ...]]:
        for reading in readings:
            for skip in reading.skips:
                outcome.skip(reading.file, skip.reason, skip.key)
                if skip.passing:
                    troubled[reading.file] = troubled.get(reading.file, False) or not skip.key
            if reading.withheld:
                outcome.withheld[reading.file] += reading.withheld
            for row in reading.rows:
                while row[0] in seen:  # records alike in every way are all kept
                    row = (digests.number(row[0]), *row[1:])
                seen.add(row[0])
                yield row

    pending = CONTENTS.empty()
    for batch in batched(rows(), lambda row: len(str(row[-1])) + 500, PART_BYTES // 4):
        frame = CONTENTS.of(batch)
        outcome.docs.append(frame["doc"])
        outcome.restricts |= bool(frame["restricted"].any())
        pending = pl.concat([pending, frame.filter(~pl.col("doc").is_in(known))])
        if pending.estimated_size() >= PART_BYTES:
            parts.add(pending)
            pending = CONTENTS.empty()
    parts.add(pending)
    for name in troubled:
        outcome.files.pop(name, None)
    return [name for name, whole_file in troubled.items() if whole_file]
