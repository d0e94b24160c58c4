"""Hands a source's changed files to the readers, and stages the documents that are new."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

import msgspec
import polars as pl

from corpusmap_pipeline import digests
from corpusmap_pipeline.batching import batched
from corpusmap_pipeline.readers import archives, office
from corpusmap_pipeline.readers.formats import format_of, is_plain, needs_own_process
from corpusmap_pipeline.readers.record import Skip, SourceFile
from corpusmap_pipeline.runs.access import Gate
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.runs.workers import Pool
from corpusmap_pipeline.stages.documents import borrowing
from corpusmap_pipeline.stages.documents.mirror import Mirror
from corpusmap_pipeline.stages.documents.outcome import Outcome
from corpusmap_pipeline.stages.documents.rows import Reading, failed, read_batch
from corpusmap_pipeline.stages.documents.source_files import SourceFiles
from corpusmap_pipeline.stages.documents.versions import Version
from corpusmap_pipeline.storage.parts import PART_BYTES, Parts
from corpusmap_pipeline.storage.staging import Tables
from corpusmap_pipeline.storage.tables import CONTENTS, ENTRIES

BATCH_BYTES = 2 << 20
DOWNLOAD_BYTES = 256 << 20  # on disk at once, besides the object that passes this
FILE_COST_BYTES = 4 << 10  # opening a file costs about as much as parsing this much


def read_files(
    run: Run, outcome: Outcome, gate: Gate, names: list[str], files: SourceFiles
) -> Iterator[Reading]:
    """Read the files in batches. Workers read those that might hang, or all if there is much."""
    source, paths = outcome.source, outcome.listing.readable
    sizes = {name: _size(paths[name]) for name in names}

    def cost(file: SourceFile) -> int:
        size = sizes[file.name]
        piece = (file.end or size) - file.start
        return round(piece * files.effort(file.name, size)) + FILE_COST_BYTES

    is_much = run.pool.worth_it(round(sum(n * files.effort(name, n) for name, n in sizes.items())))
    here: list[str] = []
    away: list[str] = []
    for name in names:
        is_sent = is_much or needs_own_process(SourceFile(Path(paths[name]), name, gate.source))
        (away if is_sent else here).append(name)
    from_workers = run.pool.map(
        partial(read_batch, source, gate, run.project.settings.workers),
        batched(files.pieces(away), cost, BATCH_BYTES),
        lambda file: [failed(file, "its reader crashed or ran out of time")],
    )
    from_here = map(
        partial(read_batch, source, gate, None), batched(files.pieces(here), cost, BATCH_BYTES)
    )
    done, total = 0, sum(sizes.values())
    waiting = dict(sizes)
    for readings in chain(from_here, from_workers):
        yield from readings
        done += sum(waiting.pop(reading.file, 0) for reading in readings)
        run.progress(f"reading {source}", done, total)


def read_objects(
    run: Run,
    outcome: Outcome,
    gate: Gate,
    names: list[str],
    files: SourceFiles,
    mirror: Mirror,
) -> Iterator[Reading]:
    """Download the objects and read them, some at a time."""
    paths = outcome.listing.readable
    sizes = {name: mirror.objects[paths[name]].size for name in names}
    done, total = 0, sum(sizes.values())
    with ExitStack() as stack:
        here = replace(run, progress=lambda task, read, _: run.progress(task, done + read, total))
        if run.pool.settings.scheduler:  # a cluster's workers cannot see the downloads
            here.pool = Pool(msgspec.structs.replace(run.pool.settings, scheduler=None), stack)
        for batch in batched(names, sizes.__getitem__, DOWNLOAD_BYTES):
            run.progress(f"reading {outcome.source}", done, total)
            with mirror.downloaded(outcome.source, [paths[name] for name in batch]) as problems:
                missed = {name: problems[paths[name]] for name in batch if paths[name] in problems}
                yield from _not_downloaded(outcome, missed, mirror)
                whole = [name for name in batch if name not in missed]
                yield from read_files(here, outcome, gate, whole, files)
            done += sum(sizes[name] for name in batch)


def _not_downloaded(outcome: Outcome, reasons: dict[str, str], mirror: Mirror) -> Iterator[Reading]:
    """A skip for each object. If the whole store failed, so does the run, and nothing is lost."""
    if outcome.source in mirror.failures:
        outcome.docs.append(outcome.before.filter(pl.col("file").is_in([*reasons]))["doc"])
        return
    for name, reason in reasons.items():
        # Its path may name a private channel.
        is_withheld = any(map(mirror.version, mirror.companions(outcome.listing.readable[name])))
        yield Reading(name, skips=[Skip(reason, transient=True)], withheld=[0] * is_withheld)


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0  # its reader reports why


def take_in(
    run: Run, outcome: Outcome, readings: Iterator[Reading], holders: Sequence[Tables], store: bool
) -> None:
    """Note what the readers found, and stage the documents that are new."""
    parts = Parts(run.staging, CONTENTS, outcome.source)
    for new in chain(_new_documents(outcome, readings), borrowing.copies(outcome, holders)):
        outcome.restricts |= bool(new["restricted"].any())
        outcome.arrivals.append(new.select("file", "given_id"))
        if store:
            parts.add(new)
    parts.flush()


def _new_documents(outcome: Outcome, readings: Iterator[Reading]) -> Iterator[pl.DataFrame]:
    """The rows that the map lacks. Records alike in every way are all kept, each with a number."""
    known = set(outcome.before["doc"])
    docs: list[object] = []
    copies: list[tuple[object, object]] = []

    def rows() -> Iterator[tuple[object, ...]]:
        # A `doc` digests its file's name, so only one file's records can be alike.
        for _, pieces in groupby(readings, attrgetter("file")):
            repeats: dict[object, int] = {}
            for reading in pieces:
                _note_reading(outcome, reading)
                for row in reading.rows:
                    first, number = row[0], repeats.get(row[0], 0)
                    repeats[first] = number + 1
                    docs.append(doc := digests.hash64(first, number) if number else first)
                    if doc in known:
                        continue
                    if len(row) > 1:
                        yield doc, *row[1:]
                    else:
                        copies.append((first, doc))

    for batch in batched(rows(), lambda row: len(str(row[-1])) + 500, PART_BYTES // 4):
        yield CONTENTS.of(batch)
    if copies:
        outcome.copies.append(
            pl.DataFrame(copies, dict.fromkeys(("doc", "copy"), pl.UInt64), orient="row")
        )
    outcome.docs.append(pl.Series("doc", docs, pl.UInt64))


def _note_reading(outcome: Outcome, reading: Reading) -> None:
    """Note what the file's reader recalled, withheld, passed over or could not read."""
    name = reading.file
    outcome.reused += reading.recalled
    if reading.entries:
        outcome.entries.append(ENTRIES.of(reading.entries))
    if reading.is_restricted:
        outcome.restricted.add(name)
    if reading.withheld:
        outcome.withheld.setdefault(name, []).extend(reading.withheld)
    is_closed = bool(reading.withheld) and not reading.rows
    for skip in reading.skips:
        # A skip that names no readers of its own must not give a restricted file away.
        hidden = skip.readers is None and (outcome.hides_skips or (is_closed and not skip.member))
        if not skip.by_rule:
            outcome.skip(name, skip.reason, skip.key, hidden)
        elif not hidden:
            outcome.passed_over[name, skip.reason] += 1
        if not skip.key and (skip.transient or _is_newly_damaged(outcome, name, skip)):
            outcome.unread.add(name)
        if skip.transient:
            outcome.files[name] = Version()


def _is_newly_damaged(outcome: Outcome, name: str, skip: Skip) -> bool:
    """Whether the file arrived damaged. If its bytes are as before, only its reader changed."""
    # People empty a text file on purpose, but no program saves a PDF or an archive of no bytes.
    is_binary = format_of(name) in (*office.FORMATS, *archives.FORMATS) and not is_plain(name)
    is_damaged = skip.damaged or (is_binary and _size(outcome.listing.readable[name]) == 0)
    recorded = outcome.recorded.get(name, Version()).content
    return is_damaged and not (recorded and recorded == outcome.files[name].content)
