"""How words are counted, and what the counts signal."""

import numpy as np
import polars as pl

from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution.candidates import Candidate
from corpusmap_pipeline.resolution.counting import Counts, rarity
from corpusmap_pipeline.resolution.usage import Usage
from corpusmap_pipeline.storage.tables import CONTENTS


def usage_of(*texts):
    rows = [
        {"fingerprint": at, "chars": len(text), "language": "en", "text": text, "metadata": "{}"}
        for at, text in enumerate(texts)
    ]
    return Usage(pl.DataFrame(rows, CONTENTS.schema).with_columns(ignored=[]).lazy())


def test_a_word_does_not_follow_the_end_of_another_document():
    assert usage_of("we ordered 12 quokka").of(["quokka"])["quokka"].measured == 1
    for texts in [("we ordered 12", "quokka came"), ("quokka came", "we ordered 12")]:
        assert usage_of(*texts).of(["quokka"])["quokka"].measured == 0


def test_a_name_is_not_marked_down_for_being_in_a_larger_corpus():
    def signal(docs):
        counts = Counts([Candidate("quokka", "Quokka", Form.WORDS, docs=docs)])
        return rarity(counts, np.zeros(1), np.ones(1, bool), usage_of("a text"))["documents"]

    assert signal(50) < signal(5000) == signal(500_000)
