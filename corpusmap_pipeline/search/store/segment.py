"""A segment: the text and the terms of some documents. An index has one or more."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from corpusmap_pipeline.search.store.arrays import Access, Array, Lists, Strings, load

# The kinds of passage. A document is stored as its title, its file's name and its head of fields;
# then its text, a sentence or two at a time; and last the heading path of each part of the text.
# Within the text, IGNORED is no evidence, as quoted mail and templates are not.
TITLE, PLACE, HEAD, TEXT, IGNORED, FRONT_MATTER, HEADING = range(7)
SHORTEST_PART = 4  # letters of a compound's part
# A search looks for terms all over every segment, but takes only a few rows of each list.
SEARCH_ACCESS = {
    "term": Access.WHOLE,
    **dict.fromkeys(("posting", "posting.at", "posting.count"), Access.SPARSE),
    **dict.fromkeys(("text", "text.at", "token", "token.at"), Access.SPARSE),
}


class Segment:
    def __init__(self, path: Path, access: Mapping[str, Access] = {}) -> None:
        self.arrays = arrays = load(path, access)
        self.docs = arrays["doc"]
        self.first_passage = arrays["doc.passage"]
        self.fields = Strings(arrays, "fields")  # by document: its metadata as JSON
        self.text = Strings(arrays, "text")  # by passage
        # For each passage, its terms in order. Sixteen bits of each tell which lie side by side.
        self.tokens = Lists(arrays, "token")
        self.terms = arrays["term"]
        self.postings = Lists(arrays, "posting")  # for each term, the passages that hold it
        self.counts = arrays["posting.count"]

    @cached_property
    def _compounds(self) -> bytes:
        return b"\n" + self.arrays["compounds"].tobytes()

    def compounds(self, term: str) -> Iterator[str]:
        """The terms of its language that start or end with this one, and go on for another word."""
        language, _, stem = term.encode().partition(b" ")
        listed, at = self._compounds, 0
        while len(stem) >= SHORTEST_PART and (at := listed.find(stem, at)) >= 0:
            start, end = listed.rfind(b"\n", 0, at) + 1, listed.find(b"\n", at)
            code, _, found = listed[start:end].partition(b" ")
            is_part = found.startswith(stem) or found.endswith(stem)
            if code == language and is_part and len(found) >= len(stem) + SHORTEST_PART:
                yield listed[start:end].decode()
            at = end

    def spans(self, terms: Array) -> Iterator[tuple[int, slice]]:
        """For each of the terms that it has: the term's place, and where its postings lie."""
        if len(self.terms):
            rows, at = self.terms.searchsorted(terms), self.postings.at.data
            (held,) = (self.terms.take(rows, mode="clip") == terms).nonzero()
            for term, row in zip(held.tolist(), rows[held].tolist(), strict=True):
                yield term, slice(at[row], at[row + 1])
