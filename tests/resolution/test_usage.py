"""How words are counted, and what the counts signal."""

from itertools import repeat

import numpy as np
import polars as pl
import pytest

from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution.candidates import Candidate
from corpusmap_pipeline.resolution.counting import Counts, rarity
from corpusmap_pipeline.resolution.usage import Usage
from corpusmap_pipeline.storage.tables import CONTENTS


def usage_of(*texts, languages=None):
    rows = [
        {"fingerprint": at, "chars": len(text), "language": each, "text": text, "metadata": "{}"}
        for at, (text, each) in enumerate(zip(texts, languages or repeat("en"), strict=False))
    ]
    return Usage(pl.DataFrame(rows, CONTENTS.schema).with_columns(ignored=[]).lazy())


def test_a_word_does_not_follow_the_end_of_another_document():
    assert usage_of("we ordered 12 quokka").of(["quokka"])["quokka"].measured == 1
    for texts in [("we ordered 12", "quokka came"), ("quokka came", "we ordered 12")]:
        assert usage_of(*texts).of(["quokka"])["quokka"].measured == 0


def test_the_number_of_a_section_is_no_version_of_the_word_before_it():
    assert usage_of("we run quokka 2.1 now").of(["quokka"])["quokka"].versioned == 1
    assert usage_of("we run quokka\n\n## 2.1 Setup").of(["quokka"])["quokka"].versioned == 0


@pytest.mark.parametrize(("language", "articles"), [("nl", 1), ("fr", 0)])
def test_an_article_counts_only_in_its_own_language(language, articles):
    usage = usage_of("de quokka", languages=[language])
    assert usage.of(["quokka"])["quokka"].definite == articles


@pytest.mark.parametrize(("english", "second"), [(3, "fr"), (30, "en")])
def test_the_words_of_a_second_language_are_known_if_it_has_a_fair_share(english, second):
    usage = usage_of(*["some text"] * (english + 1), languages=["fr"] + ["en"] * english)
    assert (usage.main_language, usage.language) == ("en", second)


def test_a_name_is_not_marked_down_for_being_in_a_larger_corpus():
    def signal(docs):
        counts = Counts([Candidate("quokka", "Quokka", Form.WORDS, docs=docs)])
        return rarity(counts, np.zeros(1), np.ones(1, bool), usage_of("a text"))["documents"]

    assert signal(50) < signal(5000) == signal(500_000)
