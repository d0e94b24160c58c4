"""The `entity_pages` stage: write the files that changed."""

from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl

from corpusmap_pipeline.batching import on_threads
from corpusmap_pipeline.digests import hash64, of_code
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.entity_pages import copies
from corpusmap_pipeline.stages.entity_pages.pages import Pages
from corpusmap_pipeline.stages.entity_pages.rendering import template
from corpusmap_pipeline.stages.entity_pages.writing import Files
from corpusmap_pipeline.stages.relations import stage as relations
from corpusmap_pipeline.stages.search_index import guide
from corpusmap_pipeline.storage.tables import DOCUMENTS, TYPES, WRITTEN

MAIN_ENTITIES = 10  # of each type, in index.md


def refresh(run: Run) -> dict[str, int]:
    relations.refresh(run)
    staging = run.staging
    code = of_code("stages.entity_pages", "templates.pages"), advisers.version(run, "pages")
    reads = ["contents", "documents", "types", "mentions", "registry", "names", "links", "pages"]
    step, files = run.step("entity_pages", reads, code), Files(staging)
    written = 0
    if step.due or not files.intact():
        documents = staging.read(DOCUMENTS)
        pages = Pages(run, documents)
        guides = _guides(run, pages, documents.height)
        wanted = pl.concat(
            [
                copies.wanted(documents, hash64(of_code("stages.entity_pages"))),
                pages.wanted(hash64(code)),
                WRITTEN.of([(path, hash64(text)) for path, text in guides.items()]),
            ]
        )
        due = files.begin(wanted)
        if run.options.force:
            due = wanted["path"]
        page_texts, lists = pages.texts(due)
        texts = chain(copies.texts(staging, documents, due), page_texts, guides.items())
        total = (~due.str.ends_with(".tsv")).sum()
        # Lists wait on Polars and the disk, and pages on Python, so the two go side by side.
        written = sum(on_threads(files.write, [_counted(run, texts, int(total)), lists]))
        files.finish(wanted, pages.unfinished)
        step.done()
    return {"files written": written, "files removed": files.removed}


def _counted(run: Run, texts: Iterable[tuple[str, str]], total: int) -> Iterator[tuple[str, str]]:
    for done, text in enumerate(texts):
        if done % 256 == 0:
            run.progress("writing pages", done, total)
        yield text
    run.progress("writing pages", total, total)


def _guides(run: Run, pages: Pages, documents: int) -> dict[str, str]:
    paged = pages.registry.drop_nulls("page").sort("units", "anchor", descending=[True, False])
    definitions = dict(run.staging.read(TYPES).select("name", "definition").iter_rows())
    types = [
        {
            "name": name,
            "definition": definitions.get(name, ""),
            "folder": entities["page"][0].rpartition("/")[0],
            "count": entities.height,
            "main": entities.head(MAIN_ENTITIES).to_dicts(),
        }
        for (name,), entities in paged.group_by("type", maintain_order=True)
    ]
    return {
        "AGENTS.md": template("AGENTS.md").render(guide.context(run.staging)),
        "index.md": template("index.md").render(
            documents=documents, pages=paged.height, types=types
        ),
    }
