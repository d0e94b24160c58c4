"""The quick forms of some steps agree with their plain definitions."""

import random
import re

import numpy as np
import polars as pl

from corpusmap_pipeline.names.keys import fold
from corpusmap_pipeline.search import phrases
from corpusmap_pipeline.search.evidence import signals
from corpusmap_pipeline.search.matching import TermCounts
from corpusmap_pipeline.search.store.arrays import (
    Lookup,
    Strings,
    highest,
    numbers,
    ranges,
    run_places,
)
from corpusmap_pipeline.search.store.index import Postings, merged
from corpusmap_pipeline.search.store.outline import Spans
from corpusmap_pipeline.search.store.words import normalize
from corpusmap_pipeline.stages.search_index.columns import strings
from corpusmap_pipeline.stages.search_index.splitting import into_words


def test_a_figure_is_a_digit_or_a_version_at_the_start_of_a_word():
    chance, plain = random.Random(0), re.compile(r"(?<![\w/#=?&%.-])[vV]?\d")
    for _ in range(5000):
        text = "".join(chance.choices("vV7٣aé _/.-#(\n", k=chance.randrange(6)))
        assert bool(signals._NUMBER.search(text)) == bool(plain.search(text)), text


def test_ranges_lookups_and_the_highest_scores_agree_with_loops():
    chance = np.random.default_rng(0)
    for size in [*range(12)] * 5:
        starts = chance.integers(0, 9, size).astype(np.uint32)
        ends = starts + chance.integers(0, 4, size).astype(np.uint32)
        listed = [(at, row) for row in range(size) for at in range(starts[row], ends[row])]
        assert [*zip(*ranges(starts, ends), strict=True)] == listed

        owners = sorted(starts.tolist())
        before = [owners[:at].count(owner) for at, owner in enumerate(owners)]
        assert run_places(np.sort(starts)).tolist() == before

        scores, count = chance.integers(-1, 4, size), int(chance.integers(0, 6))
        best = sorted((at for at in range(size) if scores[at] > 0), key=lambda at: -scores[at])
        assert highest(scores, count).tolist() == best[:count]

        rows = np.argsort(hashes := numbers(map(str, starts)), kind="stable")
        lookup = Lookup({"by": hashes[rows], "by.row": rows}, "by")
        for wanted in range(10):
            assert lookup[str(wanted)].tolist() == np.flatnonzero(starts == wanted).tolist()


def test_a_scan_of_the_bytes_rules_out_no_row_that_has_the_text():
    chance = random.Random(5)
    for _ in range(200):
        rows = ["".join(chance.choices("aAbá ", k=chance.randrange(5))) for _ in range(8)]
        wanted = "".join(chance.choices("ab ", k=chance.randint(1, 3)))
        possible = Strings(strings("s", pl.Series(rows)), "s").may_contain([wanted])
        assert all(may for may, row in zip(possible, rows, strict=True) if wanted in fold(row))
    rows = Strings(strings("s", pl.Series(["Weir 4", "Sluice"])), "s")
    assert rows.may_contain(["weir"]).tolist() == [True, False]


def test_a_sample_leaves_out_none_of_the_highest_scores():
    chance = np.random.default_rng(0)
    for levels in 1, 2, 50, 10**6:
        for count in 1, 7, 400, 9000:
            scores = chance.integers(-1, levels, 5000) * (chance.random(5000) < 0.3)
            best = np.argsort(-scores, kind="stable")[:count]
            assert highest(scores, count).tolist() == best[scores[best] > 0].tolist()


def test_merged_postings_keep_each_passage_once_with_its_highest_count():
    parts = [([9, 2, 4], [1, 3, 1]), ([], []), ([2, 9, 5], [2, 7, 1])]
    found = merged([Postings(np.array(p, np.int32), np.array(c, np.uint8)) for p, c in parts])
    assert [each.tolist() for each in found] == [[2, 4, 5, 9], [3, 1, 1, 7]]


def test_words_of_any_length_are_split_as_a_regex_splits_them():
    chance, plain = random.Random(0), re.compile(rb"(?:[\w+#\x80-\xff]|(?<=\d)[.,' -](?=\d))+")
    pieces = ["a", "abcdefgh", "abcdefgi", "é", "发", "7", "+", "#", " ", ".", "\n", "\0"]
    for size in [0, 1, 2, 3, 20, 20_000] * 3:
        text = "".join(chance.choices(pieces, k=size)).encode()
        spelling, start, spellings = into_words(np.frombuffer(text, np.uint8))
        found = [(at, spellings[each].encode()) for at, each in zip(start, spelling, strict=True)]
        assert found == [(each.start(), each[0]) for each in plain.finditer(text)]
        assert len(set(spellings)) == len(spellings)


def test_the_counts_of_terms_agree_with_a_table_of_every_passage():
    chance = np.random.default_rng(0)
    for terms in [0, 1, 2, 5] * 20:
        table = chance.integers(1, 256, (terms, 12), np.uint8) * (chance.random((terms, 12)) < 0.2)
        counts = TermCounts([Postings(np.flatnonzero(row), row[row > 0]) for row in table])
        first, end = np.sort(chance.integers(0, 12, (2, 8)), axis=0)
        within, (previous, following) = counts.within(Spans(first, end)), counts.nearest(first)
        for column, (at, stop) in enumerate(zip(first, end, strict=True)):
            assert within[:, column].tolist() == table[:, at:stop].sum(axis=1).tolist()
            for term, row in enumerate(table):
                held = np.flatnonzero(row)
                assert max(previous[term, column], -1) == held[held < at].max(initial=-1)
                assert min(following[term, column], 12) == held[held >= at].min(initial=12)
        assert (counts.held_by(first) == (table[:, first] > 0)).all()
        assert not counts.held_by(np.array([-1])).any()


def test_a_text_folded_in_parts_is_the_text_folded_whole():
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices("aE \n\u0301\xad\xa0éİΣß™’发", k=chance.randrange(9)))
        assert phrases._plain(text) == fold(normalize(text)), text
