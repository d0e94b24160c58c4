"""The matcher of spellings, against a plain search word by word."""

import random
import re

import polars as pl
import pytest

from corpusmap_pipeline.stages.links import spellings

WORDS = ["İzmir", "izmir", "IZMIR", "Straße", "STRAẞE", "ΟΔΟΣ", "tarn", "Tarnwick", "K9", "\u212a9"]
PATTERNS = ["izmir", "straße k9", "οδος tarn", "tarn"]


@pytest.mark.parametrize("short_list", [0, 10_000])
def test_a_text_matches_where_its_words_do_in_any_case_and_across_any_mark(short_list, monkeypatch):
    monkeypatch.setattr(spellings, "SHORT_LIST_BYTES", short_list)
    chance = random.Random(0)
    texts = [
        "".join(chance.choice(WORDS) + chance.choice(" \n_—") for _ in range(3)) for _ in range(400)
    ]
    rows = pl.DataFrame({"doc": range(len(texts)), "text": texts})
    flat = [" " + re.sub("[\n_—]", " ", each).replace("İ", "i").lower() for each in texts]
    for pattern in PATTERNS:
        expected = [at for at, each in enumerate(flat) if f" {pattern} " in each]
        matcher = spellings.Matcher(pl.Series([pattern]))
        assert matcher.docs_in(rows, "text").to_list() == expected != []
        for row, start, end, _ in matcher.matches(rows["text"]).iter_rows():
            assert flat[row][start + 1 : end + 1] == pattern


def test_no_match_runs_from_one_text_into_the_next():
    matcher = spellings.Matcher(pl.Series(["tarn wick", "tarn  wick", "发布", "wick"]))
    found = matcher.matches(pl.Series(["é Tarn", "", "Wick 发", "布", "Tarn", "Wick", "已发布"]))
    assert found.rows() == [(2, 0, 4, "wick"), (5, 0, 4, "wick"), (6, 1, 3, "发布")]
