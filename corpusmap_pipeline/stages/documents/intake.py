"""Hands a source's changed files to the readers, and stages the documents that are new."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import polars as pl

from corpusmap_pipeline import digests, readers
from corpusmap_pipeline.batching import batched
from corpusmap_pipeline.readers import archives, office
from corpusmap_pipeline.readers.formats import format_of, is_plain, needs_own_process
from corpusmap_pipeline.readers.record import OcrContext, Skip, SourceFile
from corpusmap_pipeline.runs.access import Gate
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.runs.workers import Pool
from corpusmap_pipeline.stages.documents.mirror import Mirror
from corpusmap_pipeline.stages.documents.outcome import Outcome
from corpusmap_pipeline.stages.documents.rows import Reading, failed, read_batch
from corpusmap_pipeline.stages.documents.versions import Version
from corpusmap_pipeline.storage.parts import PART_BYTES, Parts
from corpusmap_pipeline.storage.tables import CONTENTS

BATCH_BYTES = 2 << 20
DOWNLOAD_BYTES = 256 << 20  # on disk at once, besides the object that passes this
MOST_KNOWN = 50_000  # a longer list of a file's documents costs more to send than it saves
FILE_COST_BYTES = 4 << 10  # opening a file costs about as much as parsing this much


def read_files(
    run: Run, outcome: Outcome, gate: Gate, names: list[str], cached: Mapping[str, Version]
) -> Iterator[Reading]:
    """Read the files in batches, on the workers if they are large or might hang."""
    source = outcome.source
    sizes = {name: _size(outcome.listing.readable[name]) for name in names}

    def cost(file: SourceFile) -> int:
        return (file.end or sizes[file.name]) - file.start + FILE_COST_BYTES

    whole = list(_source_files(run, outcome, gate, names, cached))
    batches = batched((each for file in whole for each in readers.pieces(file)), cost, BATCH_BYTES)
    total = sum(sizes.values())
    if run.pool.worth_it(total) or any(map(needs_own_process, whole)):
        work = partial(read_batch, source, gate, run.project.settings.workers)
        results = run.pool.map(
            work, batches, lambda file: [failed(file, "its reader crashed or ran out of time")]
        )
    else:
        results = map(partial(read_batch, source, gate, None), batches)
    done = 0
    waiting = dict(sizes)
    for readings in results:
        yield from readings
        done += sum(waiting.pop(reading.file, 0) for reading in readings)
        run.progress(f"reading {source}", done, total)


def read_objects(
    run: Run,
    outcome: Outcome,
    gate: Gate,
    names: list[str],
    cached: Mapping[str, Version],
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
                yield from read_files(here, outcome, gate, whole, cached)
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


def _source_files(
    run: Run, outcome: Outcome, gate: Gate, names: list[str], cached: Mapping[str, Version]
) -> Iterator[SourceFile]:
    """Each file with what the map holds of it, so that its reader need not do that again."""
    if not names:
        return
    by_file = outcome.before.filter(pl.col("file").is_in(names)).group_by("file").agg("doc")
    known = {name: frozenset(docs) for name, docs in by_file.iter_rows() if len(docs) < MOST_KNOWN}
    # A file that was moved is known by its bytes.
    names_before = {version.content: name for name, version in cached.items() if version.content}
    origins = {
        name: name if name in cached else names_before.get(outcome.files[name].content, "")
        for name in names
    }
    ocr = _ocr_texts(run, outcome.source, origins.values())
    for name in names:
        yield SourceFile(
            Path(outcome.listing.readable[name]),
            name,
            gate.source,
            known=known.get(name, frozenset()),
            ocr=OcrContext(ocr.get(origins[name], {})),
        )


def _ocr_texts(run: Run, source: str, names: Iterable[str]) -> dict[str, dict[str, str]]:
    """By file, what OCR gave for its documents in the map."""
    wanted = (pl.col("ocr") != "") & pl.col("file").is_in(list(names))
    rows = run.staging.scan(CONTENTS, source).select("file", "ocr").filter(wanted).collect()
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for name, pages in rows.iter_rows():
        texts[name] |= msgspec.json.decode(pages)
    return texts


def take_in(run: Run, outcome: Outcome, readings: Iterator[Reading], store: bool) -> None:
    """Note what the readers found, and stage the documents that are new."""
    parts = Parts(run.staging, CONTENTS, outcome.source)
    for new in _new_documents(run, outcome, readings):
        outcome.restricts |= bool(new["restricted"].any())
        outcome.arrivals.append(new.select("file", "given_id"))
        if store:
            parts.add(new)
    parts.flush()


def _new_documents(
    run: Run, outcome: Outcome, readings: Iterator[Reading]
) -> Iterator[pl.DataFrame]:
    """The rows that the map lacks. Records alike in every way are all kept, each with a number."""
    known = set(outcome.before["doc"])
    stored = run.staging.scan(CONTENTS, outcome.source)
    repeats: Counter[object] = Counter()
    docs: list[object] = []
    copies: list[tuple[object, object]] = []  # new repeats of a document that the map holds

    def rows() -> Iterator[tuple[object, ...]]:
        for reading in readings:
            _note_omissions(outcome, reading)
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
        pairs = pl.LazyFrame(copies, {"doc": pl.UInt64, "copy": pl.UInt64}, orient="row")
        yield CONTENTS.conform(stored.join(pairs, on="doc").with_columns(doc="copy").collect())
    outcome.docs.append(pl.Series("doc", docs, pl.UInt64))


def _note_omissions(outcome: Outcome, reading: Reading) -> None:
    """Note what the file's reader withheld, passed over or could not read."""
    name = reading.file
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
