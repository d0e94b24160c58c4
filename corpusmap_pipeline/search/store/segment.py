"""A segment: the text and the terms of some documents. An index has one or more."""

from pathlib import Path

import numpy as np

from corpusmap_pipeline.search.store.arrays import Array, Lists, Strings, load

# A document is stored as consecutive passages: these three, and then its text in even cuts.
TITLE, PLACE, HEAD, TEXT = range(4)


class Segment:
    def __init__(self, path: Path) -> None:
        self.arrays = arrays = load(path)
        self.docs = arrays["doc"]
        self.first_passage = arrays["doc.passage"]
        self.text = Strings(arrays, "text")  # by passage
        # For each passage, its terms in order. Sixteen bits of each tell which lie side by side.
        self.tokens = Lists(arrays, "token")
        self.terms = arrays["term"]
        self.postings = Lists(arrays, "posting")  # for each term, the passages that hold it
        self.counts = arrays["posting.count"]

    def spans(self, terms: Array) -> tuple[Array, Array]:
        """Where the postings of each term start and end."""
        at = self.postings.at
        return at[np.searchsorted(self.terms, terms)], at[
            np.searchsorted(self.terms, terms, "right")
        ]
