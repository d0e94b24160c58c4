"""Which words are ordinary in this corpus: those that it writes in lower case."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from corpusmap_pipeline.names import lexicon

SAMPLE_CHARS = 10_000_000
LARGE_VOCABULARY = 50_000
DOCUMENT_CHARS = 20_000
_DERIVED = re.compile(
    r"\w{4,}(?:[ts]ions?|ments?|ing|ness|ity|ities|ive|ous|ed|ize|[ae]nce|[ai]ble)"
)


@dataclass(frozen=True)
class Words:
    documents: Counter[str]  # by word: the sampled documents that have it
    scale: int = 1  # documents in the corpus for each in the sample

    @classmethod
    def of(cls, texts: Iterable[str], scale: int = 1) -> "Words":
        documents: Counter[str] = Counter()
        for text in texts:
            documents.update(set(text.split()))
        return cls(documents, scale)

    @classmethod
    def sampled(cls, contents: pl.LazyFrame) -> "Words":
        """From a sample that each document joins or not by its own digest."""
        size = contents.select(pl.col("chars").clip(0, DOCUMENT_CHARS).cast(pl.Int64).sum())
        stride = 1 << (size.collect().item() // SAMPLE_CHARS).bit_length()
        sample = contents.filter(pl.col("doc") % stride == 0)
        texts = sample.select(pl.col("text").str.head(DOCUMENT_CHARS)).collect().to_series()
        return cls.of(texts, stride)

    @property
    def is_large(self) -> bool:
        return len(self.documents) > LARGE_VOCABULARY

    def lower(self, word: str) -> int:
        """About how many documents write the word, or its singular, in lower case."""
        return max(self.documents[word], self.documents[lexicon.singular(word)]) * self.scale

    def is_ordinary(self, word: str) -> bool:
        return lexicon.is_common(word) or self.lower(word) > self.scale or looks_derived(word)


def looks_derived(word: str) -> bool:
    """Names seldom end as "mitigation" and "unresponsive" do."""
    return bool(_DERIVED.fullmatch(word))
