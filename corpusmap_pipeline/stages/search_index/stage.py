"""The `search_index` stage: index the new documents, drop the old, and lay the graph over them."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from corpusmap_pipeline.batching import on_threads, streamed
from corpusmap_pipeline.digests import digest, of_code
from corpusmap_pipeline.models import weights
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.search.store.arrays import Array, pack
from corpusmap_pipeline.search.store.index import GRAPH, SEGMENTS
from corpusmap_pipeline.search.store.segment import Segment
from corpusmap_pipeline.stages.search_index import cutting, graph, segments
from corpusmap_pipeline.stages.search_index.vectors import Vectors
from corpusmap_pipeline.storage.parts import DocSet, compact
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
        cutting.ABBREVIATION.pattern,  # its words lie in another stage
        vectors and vectors.digest,
    )
    step = run.step("search_index", READS, code, model)
    if not step.due:
        return {"documents indexed": 0}
    documents = staging.scan(DOCUMENTS).select("doc", forced=run.options.forced()).collect()
    cached = documents.filter(~pl.col("forced"), staging.notes.indexed_by == code)["doc"]
    names = list(_trimmed(staging, cached))
    held = pl.concat([cached.clear(), *(pl.Series(_open(staging, n).docs.copy()) for n in names)])
    new = documents["doc"].filter(~DocSet(held).holds(documents["doc"]))
    done = 0
    for arrays in _new_segments(staging, new):
        arrays |= vectors.of(arrays) if vectors else {}
        names.append(staging.put("segment", ".arrays", pack(arrays)))
        run.progress("indexing", done := done + len(arrays["doc"]), new.len())
    staging.manifest.files[SEGMENTS] = names
    staging.manifest.files[GRAPH] = graph.of_map(staging, staging.paths(SEGMENTS))
    opened = ((name, _open(staging, name)) for name in names)
    rows = [(name, len(each.docs), len(each.text), len(each.terms)) for name, each in opened]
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
    wanted = DocSet(docs)

    def trimmed(name: str) -> str | None:
        segment = _open(staging, name)
        kept = wanted.holds(pl.Series(segment.docs)).to_numpy()
        if not kept.any() or (name in small and len(small) > MOST_SMALL_SEGMENTS):
            return None
        if kept.all():
            return name
        return staging.put("segment", ".arrays", pack(segments.keeping(segment, kept)))

    return filter(None, on_threads(trimmed, names, threads=2))


def _new_segments(staging: Staging, docs: pl.Series) -> Iterator[dict[str, Array]]:
    indexed = partial(segments.of_documents, vocabulary=segments.Vocabulary())
    return streamed(indexed, _batches(staging, docs))


def _batches(staging: Staging, docs: pl.Series) -> Iterator[pl.DataFrame]:
    wanted = DocSet(docs)
    pending = CONTENTS.empty().select(segments.COLUMNS)
    for part in staging.parts(CONTENTS):
        if (is_new := wanted.holds(part.select("doc").collect().to_series())).any():
            rows = part.select(segments.COLUMNS).collect().filter(is_new)
            pending = pl.concat([pending, rows if is_new.all() else compact(rows)])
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
