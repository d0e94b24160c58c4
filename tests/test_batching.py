"""Work on threads keeps its order."""

from threading import get_ident

import pytest

from corpusmap_pipeline import batching


@pytest.mark.parametrize(("quick_seconds", "uses_threads"), [(1e9, False), (-1, True)])
def test_only_slow_items_go_to_threads(monkeypatch, quick_seconds, uses_threads):
    monkeypatch.setattr(batching, "QUICK_SECONDS", quick_seconds)
    items, threads = zip(
        *batching.on_threads_if_slow(lambda item: (item, get_ident()), range(99)), strict=True
    )
    assert items == tuple(range(99))
    assert (set(threads) != {get_ident()}) == uses_threads
