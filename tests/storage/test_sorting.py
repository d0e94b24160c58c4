"""Sorting and searching by whole numbers gives what Polars gives."""

import numpy as np
import polars as pl
import pytest

from corpusmap_pipeline.storage import sorting, stretches

RANDOM = np.random.default_rng(0)
DOCS = np.array([0, 5, 2**63 + 1, 2**64 - 1], np.uint64)


def places(count: int, docs=DOCS) -> pl.DataFrame:
    starts = RANDOM.integers(0, 40, count, dtype=np.uint32)
    return pl.DataFrame({"doc": RANDOM.choice(docs, count), "start": starts})


@pytest.mark.parametrize("count", [0, 1, 500])
@pytest.mark.parametrize("step", [1, 2**40])
def test_rows_are_ordered_stably_whether_or_not_their_keys_fit_one_number(count, step):
    keys = {name: RANDOM.integers(-3, 3, count) * step for name in "abc"}
    frame = pl.DataFrame(keys).with_row_index()
    assert sorting.ordered(frame, *keys).equals(frame.sort(*keys, maintain_order=True))


def test_a_key_too_wide_to_sort_by_is_refused():
    with pytest.raises(ValueError, match="too wide"):
        sorting.argsort(DOCS)


@pytest.mark.parametrize(("inner", "outer"), [(0, 0), (0, 9), (9, 0), (300, 20)])
def test_a_place_is_located_in_its_own_document_only(inner, outer):
    rows = stretches.in_order(places(inner))
    known = places(outer, DOCS[1:]).unique().sort("doc", "start").with_row_index()
    expected = rows.sort("doc", "start").join_asof(
        known, on="start", by="doc", check_sortedness=False
    )
    assert stretches.located(rows, known).equals(expected)
