"""The `entity_pages` stage: write the files that changed."""

from collections.abc import Iterable, Iterator

import polars as pl

from corpusmap_pipeline.batching import on_threads
from corpusmap_pipeline.digests import hash64, of_code
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.entity_pages import advice, copies, facts, index, layout, pages
from corpusmap_pipeline.stages.entity_pages.evidence import Evidence
from corpusmap_pipeline.stages.entity_pages.excerpts import cache
from corpusmap_pipeline.stages.entity_pages.outline import Outline
from corpusmap_pipeline.stages.entity_pages.rendering import template
from corpusmap_pipeline.stages.entity_pages.writing import Files
from corpusmap_pipeline.stages.search_index import guide
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import WRITTEN

READS = [
    *("contents", "documents", "sections", "types", "mentions", "registry", "names"),
    *("occurrences", "authors", "links", "linked", "pages", "relations"),
]
CODE = "stages.entity_pages", "stages.relations", "resolution.catalog", "names"
Texts = Iterator[tuple[str, str | bytes]]  # paths from the map, and what to write there


def refresh(run: Run) -> dict[str, int]:
    code = of_code(*CODE, "templates.pages"), advisers.version(run, "pages")
    step = run.step("entity_pages", READS, code)
    files = Files(run.staging, rewrite=run.options.force)
    if step.due or not files.intact():
        _write(run, files, seed=hash64(code) >> 1)
        step.done()
    return {"files written": files.written, "files removed": files.removed}


def _write(run: Run, files: Files, seed: int) -> None:
    staging = run.staging
    evidence = Evidence.of(staging)
    files.check(evidence.entities["page"].drop_nulls())
    _write_copies(staging, files)
    cache.refresh(run, evidence, of_code(*CODE))

    leaders = index.leaders(evidence)
    outlines = _write_pages(run, files, evidence, seed, set(leaders["entity"]))
    guides = {
        "AGENTS.md": template("AGENTS.md").render(guide.context(staging)),
        "index.md": index.text(staging, evidence, leaders, outlines),
    }
    files.claim(WRITTEN.of([(path, hash64(text)) for path, text in guides.items()]))
    files.write(guides.items())
    files.finish()


def _write_copies(staging: Staging, files: Files) -> None:
    documents = copies.copied(staging)
    wanted = copies.wanted(documents, hash64(of_code("stages.entity_pages")))
    files.write(copies.texts(staging, documents, files.claim(wanted)["path"]))


def _write_pages(
    run: Run, files: Files, evidence: Evidence, seed: int, kept: set[int]
) -> dict[int, Outline]:
    """Return the outlines of the entities in `kept`."""
    is_advised = advisers.version(run, "pages") is not None
    offered = facts.TUNING.offered_to_a_model if is_advised else facts.TUNING.offered
    done, total = 0, evidence.entities["page"].count()
    outlines: dict[int, Outline] = {}
    for batch in pages.batches(run.staging, evidence, offered):
        stale = files.claim(batch.wanted(seed))
        is_list = pl.col("path").str.ends_with(".tsv")
        due = batch.outlines(stale.filter(~is_list)["entity"].to_list())
        outlines |= batch.outlines(kept)
        written = advice.written(run, due) if is_advised else {}
        files.postpone(due[entity].header.page for entity, page in written.items() if not page)
        texts = (
            (outline.header.page, layout.page(outline, written.get(entity)))
            for entity, outline in due.items()
        )
        # Lists wait on Polars and the disk, and pages on Python, so the two go side by side.
        lists = batch.listing.tables(stale.filter(is_list))
        on_threads(files.write, [_counted(run, texts, done, total), lists])
        run.progress("writing pages", done := done + batch.entities.height, total)
    return outlines


def _counted(run: Run, texts: Iterable[tuple[str, str]], start: int, total: int) -> Texts:
    for done, text in enumerate(texts):
        if done % 256 == 0:
            run.progress("writing pages", start + done, total)
        yield text
