"""Each asset check finds the fault that it is for."""

from types import SimpleNamespace

import polars as pl

from corpusmap_pipeline.assets import checks
from corpusmap_pipeline.storage.tables import LINKS


def run_with(**tables):
    return SimpleNamespace(staging=SimpleNamespace(scan=lambda t: pl.LazyFrame(tables[t.name])))


def test_repeated_keys_are_counted():
    links = {"entity_id": ["a", "b", "a", "a", "a"], "doc": [1, 1, 2, 1, 1]}
    assert checks.unique(LINKS).faults(run_with(links=links)) == 2


def test_a_page_on_one_file_or_none_is_thin():
    run = run_with(
        links={"entity_id": ["wide", "wide", "thread", "thread"], "doc": [1, 2, 2, 3]},
        documents={"doc": [1, 2, 3], "path": ["note.md", "thread.md", "thread.md"]},
        pages={"entity_id": ["wide", "thread", "unlinked"]},
    )
    assert checks.TWO_DOCUMENTS_TO_A_PAGE.faults(run) == 2


def test_a_link_to_an_unknown_entity_or_document_dangles():
    run = run_with(
        links={"entity_id": ["known", "unknown", "known"], "doc": [1, 1, 2]},
        documents={"doc": [1]},
        registry={"entity_id": ["known"]},
    )
    assert checks.NO_DANGLING_LINKS.faults(run) == 2
