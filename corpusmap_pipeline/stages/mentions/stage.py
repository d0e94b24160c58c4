"""The `mentions` stage: extract from the documents that have not been done yet."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import polars as pl

from corpusmap_pipeline.batching import batched
from corpusmap_pipeline.digests import digest, of_code
from corpusmap_pipeline.extraction.batch import Document, Extracted, extract
from corpusmap_pipeline.extraction.spans import Extractor, Metered, Placement, Type
from corpusmap_pipeline.models import extractors
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.storage import caching, lending
from corpusmap_pipeline.storage.caching import with_digest
from corpusmap_pipeline.storage.frames import of_objects
from corpusmap_pipeline.storage.lending import Lender
from corpusmap_pipeline.storage.parts import Lookup, Parts, among
from corpusmap_pipeline.storage.staging import entry
from corpusmap_pipeline.storage.tables import CATALOG, CONTENTS, DOCUMENTS, EXTRACTED, MENTIONS

BATCH_CHARS = 1 << 20
MODEL_BATCH_CHARS = 1 << 17
CHECKPOINT_SECONDS = 20


def refresh(run: Run, chosen: Iterable[str]) -> Report:
    """A source that was not chosen is brought up to date too, but never forced."""
    staging = run.staging
    types = [Type(*row) for row in staging.read(CATALOG).select("name", "definition").rows()]
    report: Counter[str] = Counter({"documents extracted": 0})
    for source in run.project.sources:
        if not staging.paths(entry(CONTENTS, source)):
            continue
        extractor = extractors.create(run.project.extractor(source), run, types)
        version = digest(of_code("extraction", "names", "language"), extractor.version)
        step = staging.step(
            entry(MENTIONS, source), [entry(CONTENTS, source), DOCUMENTS.name], version
        )
        forced = run.options.force and source in chosen
        if step.due or forced or staging.notes.unfinished.get(source):
            failures = _bring_up_to_date(run, source, extractor, version, forced, report)
            staging.notes.unfinished[source] = failures.total()
            report.update({f"failed: {reason}": n for reason, n in failures.items()})
            run.warnings += [
                f"{n:,} documents of {source} will be extracted again next run: {reason}"
                for reason, n in failures.items()
            ]
            step.done()
    return dict(report)


def _documents(contents: pl.LazyFrame, todo: pl.DataFrame) -> Iterator[Document]:
    wanted = contents.filter(pl.col("doc").is_in(todo["doc"].implode())).drop("title")
    titled = wanted.join(todo.lazy().select("doc", "title"), on="doc", maintain_order="left")
    return map(Document._make, titled.select(Document._fields).collect().iter_rows())


def _bring_up_to_date(
    run: Run, source: str, extractor: Extractor, version: str, forced: bool, report: Counter[str]
) -> Counter[str]:
    staging = run.staging
    mentions, extracted = Parts(staging, MENTIONS, source), Parts(staging, EXTRACTED, source)
    versions = staging.notes.extractors
    if versions.get(source) != version:
        extracted.clear()
    versions[source] = version
    # A document's title depends on the others', as a heading that many share is none.
    present = (
        staging.scan(CONTENTS, source)
        .select("doc", "chars", is_forced=run.options.forced() & forced)
        .join(staging.scan(DOCUMENTS).select("doc", "title"), on="doc")
        .collect()
    )
    cached = staging.read(EXTRACTED, source)
    done = present.filter(~pl.col("is_forced")).join(cached, on=["doc", "title"])["doc"]
    todo = present.filter(~pl.col("doc").is_in(done.implode()))
    mentions.keep(done)
    extracted.keep(done)
    for lender in run.lenders() if todo.height else ():
        if lender.notes.extractors.get(source) == version:
            todo = todo.filter(~among(_borrow(lender, source, todo, mentions, extracted)))

    failures: Counter[str] = Counter()
    saved_at, count = time.monotonic(), 0
    for result in _results(run, source, extractor, todo):
        rows = of_objects(result.mentions(), MENTIONS.schema)
        finished = todo.filter(among(pl.Series(result.done, dtype=pl.UInt64)))
        mentions.hold(rows)
        extracted.hold(with_digest(finished, "digest", rows.lazy()))
        failures.update(result.failures)
        count += len(result.done) + len(result.failures)
        run.progress(f"extracting {source}", count, todo.height)
        overdue = time.monotonic() - saved_at > CHECKPOINT_SECONDS
        if overdue or count == todo.height or mentions.is_full:
            mentions.flush()
            extracted.flush()
            staging.manifest.steps.get(entry(MENTIONS, source), {}).pop("", None)
            staging.save()
            saved_at = time.monotonic()
    report["documents extracted"] += count - failures.total()
    run.processed["mentions", source] = count
    return failures


def _borrow(
    lender: Lender, source: str, todo: pl.DataFrame, mentions: Parts, extracted: Parts
) -> pl.Series:
    """Copy the mentions that another audience's map has of these documents, and say of which."""
    copied = [todo["doc"].clear()]
    with suppress(*lending.FAILURES):
        lent = todo.join(lender.read(EXTRACTED, source), on=["doc", "title"], maintain_order="left")
        if lent.is_empty():
            return copied[0]
        theirs = Lookup(lender, MENTIONS, source)
        for batch in caching.batches(lent):
            mentions.hold(theirs.rows(batch["doc"]))
            extracted.hold(batch)
            copied.append(batch["doc"])
            if mentions.is_full:
                mentions.flush()
    mentions.flush()
    extracted.flush()
    return pl.concat(copied)


def _results(
    run: Run, source: str, extractor: Extractor, todo: pl.DataFrame
) -> Iterator[Extracted]:
    if todo.is_empty():
        return iter(())
    parts = run.staging.parts(CONTENTS, source)
    stream = (document for part in parts for document in _documents(part, todo))
    batches = batched(
        stream,
        lambda each: len(each.text) + 200,
        MODEL_BATCH_CHARS if extractor.is_model else BATCH_CHARS,
    )
    # A model takes some hundred times as long over a text as the rules do.
    size = int(todo["chars"].cast(pl.Int64).sum()) * (100 if extractor.is_model else 1)
    if isinstance(extractor, Metered):
        extractor.announce(source, todo["chars"].to_list())
        return (extract(extractor.reading([each.doc for each in b]), b) for b in batches)
    work = partial(extract, extractor)
    if extractor.placement is Placement.WORKERS and run.pool.worth_it(size):
        return run.pool.map(work, batches)
    return map(work, batches)
