"""The `search_index` stage: index the new documents, drop the old, and lay the graph over them."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from corpusmap_pipeline.batching import on_threads
from corpusmap_pipeline.digests import digest, of_code
from corpusmap_pipeline.models import weights
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.search.store.arrays import pack
from corpusmap_pipeline.search.store.index import GRAPH, SEGMENTS
from corpusmap_pipeline.search.store.segment import Segment
from corpusmap_pipeline.stages.search_index import graph, segments
from corpusmap_pipeline.stages.search_index.vectors import Vectors
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS, SEARCH_INDEX

SEGMENT_BYTES = 16 << 20  # of text
# Each refresh adds a segment. Past this many small ones, their documents are indexed together.
MOST_SMALL_SEGMENTS = 8
READS = (
    *("contents", "documents", "sections", "registry", "names"),
    *("links", "occurrences", "authors", "citations", "relations", "pages"),
)


def refresh(run: Run) -> Report:
    staging, semantic = run.staging, run.project.settings.semantic
    model = weights.named(semantic.model, run.project.home) if semantic else None
    reusable = [] if run.options.force else staging.manifest.files.get(SEGMENTS, [])
    vectors = Vectors(model, [_open(staging, name) for name in reusable]) if model else None
    code = digest(
        of_code("stages.search_index", "search.store", "names", "language"),
        vectors and vectors.digest,
    )
    step = run.step("search_index", READS, code, model)
    if not step.due:
        return {"documents indexed": 0}
    documents = staging.scan(DOCUMENTS).select("doc", forced=run.options.forced()).collect()
    cached = documents.filter(~pl.col("forced"), staging.notes.indexed_by == code)["doc"]
    names = list(_trimmed(staging, cached))
    held = [pl.Series(_open(staging, name).docs) for name in names]
    new = documents.filter(~pl.col("doc").is_in(pl.concat([cached.clear(), *held]).implode()))[
        "doc"
    ]
    done = 0
    for batch in _batches(staging, new):
        arrays = segments.of_documents(batch)
        arrays |= vectors.of(arrays) if vectors else {}
        names.append(staging.put("segment", ".arrays", pack(arrays)))
        run.progress("indexing", done := done + batch.height, new.len())
    opened = [_open(staging, name) for name in names]
    staging.manifest.files[SEGMENTS] = names
    staging.manifest.files[GRAPH] = [
        staging.put("graph", ".arrays", pack(graph.of_map(staging, opened)))
    ]
    rows = [(n, len(s.docs), len(s.text), len(s.terms)) for n, s in zip(names, opened, strict=True)]
    staging.write(SEARCH_INDEX, SEARCH_INDEX.of(rows))
    staging.notes.indexed_by, staging.notes.search_model = code, model
    step.done()
    return {"documents indexed": done}


def _open(staging: Staging, name: str) -> Segment:
    return Segment(staging.folder.data / name)


def _trimmed(staging: Staging, docs: pl.Series) -> Iterator[str]:
    """The segments worth keeping, each rewritten if it holds any other document."""
    names = staging.manifest.files.get(SEGMENTS, []) if docs.len() else []
    small = [n for n in names if len(_open(staging, n).arrays["text"]) < SEGMENT_BYTES // 8]
    wanted = np.sort(docs.to_numpy())

    def trimmed(name: str) -> str | None:
        segment = _open(staging, name)
        kept = wanted.take(np.searchsorted(wanted, segment.docs), mode="clip") == segment.docs
        if not kept.any() or (name in small and len(small) > MOST_SMALL_SEGMENTS):
            return None
        if kept.all():
            return name
        return staging.put("segment", ".arrays", pack(segments.keeping(segment, kept)))

    return filter(None, on_threads(trimmed, names, threads=2))


def _batches(staging: Staging, docs: pl.Series) -> Iterator[pl.DataFrame]:
    wanted = pl.col("doc").is_in(docs.implode())
    pending = CONTENTS.empty().select(segments.COLUMNS)
    for part in staging.parts(CONTENTS):
        if part.select(wanted.any()).collect().item():
            pending = pl.concat([pending, part.filter(wanted).select(segments.COLUMNS).collect()])
        while full := _filling_a_segment(pending):
            yield pending[:full]
            pending = pending[full:]
    if pending.height:
        yield pending


def _filling_a_segment(contents: pl.DataFrame) -> int:
    """How many of these documents fill a segment, or 0 if they all leave room."""
    size = pl.col("head").str.len_bytes().cast(pl.Int64) + pl.col("text").str.len_bytes()
    fitting: int = contents.select((size.cum_sum() < SEGMENT_BYTES).sum()).item()
    return fitting + 1 if fitting < contents.height else 0
