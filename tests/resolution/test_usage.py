"""How the sample of prose counts words."""

import polars as pl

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
