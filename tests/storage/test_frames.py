import random

import msgspec
import polars as pl
import pytest

from corpusmap_pipeline.storage.columns import pack
from corpusmap_pipeline.storage.frames import unpack

SCHEMA = pl.Schema(
    {
        "number": pl.UInt64,
        "words": pl.List(pl.String),
        "pairs": pl.List(pl.Struct({"name": pl.String, "size": pl.UInt32})),
    }
)


class Pair(msgspec.Struct):
    name: str
    size: int


class Row(msgspec.Struct):
    number: int | None
    words: list[str]
    pairs: tuple[Pair, ...]


@pytest.mark.parametrize("count", [0, 1, 2, 300])
@pytest.mark.parametrize("longest", [0, 1, 4])
def test_packed_structs_give_the_frame_that_polars_makes_of_their_values(count, longest):
    chance = random.Random(count)

    def some():
        return chance.sample(range(99), chance.randint(0, longest))

    rows = [
        {
            "number": chance.choice([None, 2**64 - 1, 3]),
            "words": [f"w{each}" for each in some()],
            "pairs": [{"name": f"n{each}", "size": each} for each in some()],
        }
        for _ in range(count)
    ]
    made = unpack(pack(msgspec.convert(rows, list[Row])), SCHEMA)
    assert made.schema == SCHEMA
    assert made.to_dicts() == rows
