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
from corpusmap_pipeline.storage.frames import unpack
from corpusmap_pipeline.storage.parts import PART_BYTES, Lookup, Parts, among
from corpusmap_pipeline.storage.staging import Tables, entry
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
            store = _Store(run, source, version)
            todo = store.borrow(store.trim(forced))
            failures = _extract(run, store, extractor, todo)
            run.processed["mentions", source] = todo.height
            staging.notes.unfinished[source] = failures.total()
            report["documents extracted"] += todo.height - failures.total()
            report.update({f"failed: {reason}": n for reason, n in failures.items()})
            run.warnings += [
                f"{n:,} documents of {source} will be extracted again next run: {reason}"
                for reason, n in failures.items()
            ]
            step.done()
    run.pool.release()
    return dict(report)


class _Store:
    """One source's share of `mentions`, and of `extracted`, which lists the finished documents."""

    def __init__(self, run: Run, source: str, version: str) -> None:
        self.run, self.source, self.version = run, source, version
        self._mentions = Parts(run.staging, MENTIONS, source)
        self._extracted = Parts(run.staging, EXTRACTED, source)

    def trim(self, forced: bool) -> pl.DataFrame:
        """Drop what is outdated. It returns the `doc`, `title` and `chars` of what is missing."""
        staging, source = self.run.staging, self.source
        if staging.notes.extractors.get(source) != self.version:
            self._extracted.clear()
        staging.notes.extractors[source] = self.version
        # A document's title depends on the others', as a heading that many share is none.
        present = (
            staging.scan(CONTENTS, source)
            .select("doc", "chars", is_forced=self.run.options.forced() & forced)
            .join(staging.scan(DOCUMENTS).select("doc", "title"), on="doc", maintain_order="left")
            .collect()
        )
        cached = staging.read(EXTRACTED, source)
        done = present.filter(~pl.col("is_forced")).join(cached, on=["doc", "title"])["doc"]
        self._mentions.keep(done)
        self._extracted.keep(done)
        return present.filter(~among(done))

    def borrow(self, todo: pl.DataFrame) -> pl.DataFrame:
        """Copy the mentions that other audiences' maps have of these, and return the rest."""
        for lender in self.run.lenders():
            if todo.height and lender.notes.extractors.get(self.source) == self.version:
                copied = [todo["doc"].clear()]
                for finished, mentions in self._lent(lender, todo):
                    self._mentions.add(mentions)
                    self._extracted.add(finished)
                    copied.append(finished["doc"])
                todo = todo.filter(~among(pl.concat(copied)))
        self._mentions.flush()
        self._extracted.flush()
        return todo

    def _lent(
        self, lender: Tables, todo: pl.DataFrame
    ) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        with suppress(*lending.FAILURES):
            theirs = lender.read(EXTRACTED, self.source)
            if (same := todo.join(theirs, on=["doc", "title"], maintain_order="left")).height:
                mentions = Lookup(lender, MENTIONS, self.source)
                for batch in caching.batches(same):
                    yield batch, mentions.rows(batch["doc"])

    def save(self, finished: pl.DataFrame, mentions: pl.DataFrame) -> None:
        """Stage them, so that a run that is killed later need not extract them again."""
        self._mentions.add(mentions)
        self._extracted.add(with_digest(finished, "digest", mentions.lazy()))
        self._mentions.flush()
        self._extracted.flush()
        self.run.staging.manifest.steps.get(entry(MENTIONS, self.source), {}).pop("", None)
        self.run.staging.save()


def _extract(run: Run, store: _Store, extractor: Extractor, todo: pl.DataFrame) -> Counter[str]:
    """Extract and save the documents' mentions, and count the failures by reason."""
    failures: Counter[str] = Counter()
    pending, finished, saved_at, count = MENTIONS.empty(), [], time.monotonic(), 0
    for result in _results(run, store.source, extractor, todo):
        pending = pl.concat([pending, unpack(result.mentions, MENTIONS.schema)])
        finished += result.done
        failures.update(result.failures)
        count += len(result.done) + len(result.failures)
        run.progress(f"extracting {store.source}", count, todo.height)
        overdue = time.monotonic() - saved_at > CHECKPOINT_SECONDS
        if overdue or count == todo.height or pending.estimated_size() > PART_BYTES:
            store.save(todo.filter(among(pl.Series(finished, dtype=pl.UInt64))), pending.rechunk())
            pending, finished, saved_at = MENTIONS.empty(), [], time.monotonic()
    return failures


def _results(
    run: Run, source: str, extractor: Extractor, todo: pl.DataFrame
) -> Iterator[Extracted]:
    if todo.is_empty():
        return iter(())
    batches = batched(
        _documents(Lookup(run.staging, CONTENTS, source), todo),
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


def _documents(contents: Lookup, todo: pl.DataFrame) -> Iterator[Document]:
    stored = [name for name in Document._fields if name not in ("doc", "title")]
    for batch in caching.batches(todo):
        rows = batch.join(contents.rows(batch["doc"], *stored), on="doc", maintain_order="left")
        yield from map(Document._make, rows.select(Document._fields).iter_rows())
