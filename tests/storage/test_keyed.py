"""A frame that is hashed once gives what Polars' joins give."""

import numpy as np
import polars as pl
import pytest

from corpusmap_pipeline.storage.keyed import Keyed


@pytest.mark.parametrize("kind", [pl.String, pl.UInt64])
@pytest.mark.parametrize("size", [0, 1, 2, 7, 5000])
def test_lookups_agree_with_joins_where_keys_repeat_lack_or_are_null(size, kind):
    chance = np.random.default_rng(size)

    def keys(count):
        return pl.Series("key", [*chance.integers(0, size + 2, count).tolist(), None]).cast(kind)

    frame, rows = keys(size).to_frame().with_row_index(), keys(size // 2).to_frame()
    semi = frame.join(rows, on="key", how="semi", maintain_order="left")
    assert Keyed(frame, "key").having(rows["key"]).equals(semi)
    frame = frame.unique("key")
    left = rows.join(frame, on="key", how="left", maintain_order="left")
    assert Keyed(frame, "key").added_to(rows).equals(left)
