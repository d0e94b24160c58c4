"""The `entity_pages` stage: write the files that changed."""

from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl

from corpusmap_pipeline.batching import on_threads
from corpusmap_pipeline.digests import hash64, of_code
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.entity_pages import copies, index
from corpusmap_pipeline.stages.entity_pages.pages import Pages
from corpusmap_pipeline.stages.entity_pages.rendering import template
from corpusmap_pipeline.stages.entity_pages.writing import Files
from corpusmap_pipeline.stages.search_index import guide
from corpusmap_pipeline.storage.tables import DOCUMENTS, WRITTEN

READS = [
    *("contents", "documents", "sections", "types", "mentions", "registry", "names"),
    *("occurrences", "authors", "links", "pages", "relations"),
]


def refresh(run: Run) -> dict[str, int]:
    own = of_code("stages.entity_pages", "stages.relations", "templates.pages")
    code = own, advisers.version(run, "pages")
    step, files = run.step("entity_pages", READS, code), Files(run.staging)
    written = 0
    if step.due or not files.intact():
        written = _write(run, files, hash64(code))
        step.done()
    return {"files written": written, "files removed": files.removed}


def _write(run: Run, files: Files, seed: int) -> int:
    staging = run.staging
    documents = staging.read(DOCUMENTS)
    pages = Pages(run, documents)
    wanted = pl.concat(
        [copies.wanted(documents, hash64(of_code("stages.entity_pages"))), pages.wanted(seed)]
    )
    stale = wanted["path"] if run.options.force else files.stale(wanted)
    paths = set(stale.filter(stale.str.starts_with("entities/")))
    due = pages.due(paths)
    quotations = pages.reading.quotations(staging, {*due, *index.leaders(pages.evidence)["entity"]})
    guides = {
        "AGENTS.md": template("AGENTS.md").render(guide.context(staging)),
        "index.md": index.text(staging, pages.evidence, pages.outlines, quotations.offered),
    }
    wanted = pl.concat([wanted, WRITTEN.of([(path, hash64(t)) for path, t in guides.items()])])
    files.begin(wanted)
    texts = chain(
        copies.texts(staging, documents, stale), pages.texts(due, quotations), guides.items()
    )
    total = int((~stale.str.ends_with(".tsv")).sum()) + len(guides)
    # Lists wait on Polars and the disk, and pages on Python, so the two go side by side.
    written = sum(on_threads(files.write, [_counted(run, texts, total), pages.lists(paths)]))
    files.finish(wanted, pages.unfinished)
    return written


def _counted(run: Run, texts: Iterable[tuple[str, str]], total: int) -> Iterator[tuple[str, str]]:
    for done, text in enumerate(texts):
        if done % 256 == 0:
            run.progress("writing pages", done, total)
        yield text
    run.progress("writing pages", total, total)
