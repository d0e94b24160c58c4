"""Makes segments from documents, and takes documents out of them without reading any again."""

from array import array
from collections import defaultdict
from itertools import compress
from threading import Lock

import numpy as np
import polars as pl

from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, among, numbers, offsets
from corpusmap_pipeline.search.store.segment import Segment
from corpusmap_pipeline.stages.search_index import cutting, splitting
from corpusmap_pipeline.stages.search_index.columns import pairs, strings

MOST_COUNTED = 255  # repeats of a term in a passage
MOST_REMEMBERED = 600_000  # spellings
COLUMNS = (*cutting.COLUMNS, "doc", "language", "metadata")
# The arrays with one value for each passage, and those with a list of values.
_BY_PASSAGE = ("kind", "start", "fingerprint")
_LISTS_BY_PASSAGE = ("text", "token", "vector", "vector_key")


class Vocabulary:
    """Analyses each spelling once for each language, however many segments have it."""

    def __init__(self) -> None:
        self._hashes: dict[str, dict[str, bytes]] = defaultdict(dict)
        self._compounds: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._lock = Lock()

    def terms(self, spellings: list[str], code: str) -> tuple[list[bytes], set[str]]:
        """For each spelling, its terms' packed hashes; and the terms that may be compounds."""
        with self._lock:
            return self._terms(spellings, code)

    def _terms(self, spellings: list[str], code: str) -> tuple[list[bytes], set[str]]:
        if sum(map(len, self._hashes.values())) > MOST_REMEMBERED:
            self._hashes.clear()
            self._compounds.clear()
        hashes, compounds = self._hashes[code], self._compounds[code]
        for spelling in spellings:
            if spelling not in hashes:
                terms = words.indexed(spelling, code)
                hashes[spelling] = array("Q", map(words.hash64, terms)).tobytes()
                if code != words.ENGLISH and (long := [*filter(words.may_be_compound, terms)]):
                    compounds[spelling] = long
        held = {term for each in compounds.keys() & spellings for term in compounds[each]}
        return [*map(hashes.__getitem__, spellings)], held


def of_documents(contents: pl.DataFrame, vocabulary: Vocabulary) -> dict[str, Array]:
    cut = cutting.into_passages(contents)
    codes = contents["language"].replace("", words.ENGLISH).to_numpy().astype(str)
    languages, language = np.unique(codes, return_inverse=True)
    by_passage = np.repeat(language, np.diff(cut["doc.passage"]))
    return {
        "doc": contents["doc"].to_numpy(),
        **strings("fields", contents["metadata"]),
        **cut,
        **_inverted(cut, languages.tolist(), by_passage, vocabulary),
    }


def _inverted(
    cut: dict[str, Array], languages: list[str], language: Array, vocabulary: Vocabulary
) -> dict[str, Array]:
    """`language` gives, for each passage, its place in `languages`."""
    spelling, start, spellings = splitting.into_words(cut["text"])
    count, first_word = len(language), np.searchsorted(start, cut["text.at"])
    # A form is a spelling in one language.
    form = spelling + np.repeat((language * len(spellings)).astype(np.int32), np.diff(first_word))
    is_used = np.zeros((len(languages), len(spellings)), bool)
    is_used.ravel()[form] = True
    hashes, compounds = [], set()
    for code, used in zip(languages, is_used.tolist(), strict=True):
        packed, long = vocabulary.terms([*compress(spellings, used)], code)
        hashes += packed
        compounds |= long
    terms, term = np.unique(np.frombuffer(b"".join(hashes), np.uint64), return_inverse=True)
    first_term = offsets(np.fromiter(map(len, hashes), np.int32) // 8).astype(np.int32)
    form = (np.cumsum(is_used, dtype=np.int32) - 1)[form]
    sizes = np.diff(first_term)[form]
    before = offsets(sizes).astype(np.int32)
    term = term.astype(np.int32)[
        np.repeat(first_term[form] - before[:-1], sizes) + np.arange(before[-1], dtype=np.int32)
    ]
    first_token = before[first_word].astype(np.int64)
    passage = np.repeat(np.arange(count, dtype=np.int32), np.diff(first_token))
    postings, repeats = np.unique(pairs(term, passage), return_counts=True)
    # The low half of each term, summed: passages with the same terms have the same sum.
    summed = offsets(terms.astype(np.uint32)[term])
    return {
        "token": terms.astype(np.uint16)[term],
        "token.at": first_token,
        "fingerprint": np.diff(summed[first_token]),
        "term": terms,
        "compounds": _lines(sorted(compounds)),
        "posting": postings.astype(np.uint32).astype(np.min_scalar_type(count), copy=False),
        "posting.at": np.searchsorted(postings, np.arange(len(terms) + 1) << 32),
        "posting.count": np.minimum(repeats, MOST_COUNTED).astype(np.uint8),
    }


def _lines(terms: list[str]) -> Array:
    return np.frombuffer("".join(f"{term}\n" for term in terms).encode(), np.uint8)


def keeping(segment: Segment, kept: Array) -> dict[str, Array | list[Array]]:
    """The segment less every trace of the documents that are not `kept`."""
    old, passages = segment.arrays, np.diff(segment.first_passage)
    stays = np.repeat(kept, passages)
    renumbered = (np.cumsum(stays) - 1).astype(old["posting"].dtype)
    live = stays.take(old["posting"])
    lost = np.searchsorted(np.flatnonzero(~live), old["posting.at"])
    postings = np.diff(old["posting.at"] - lost)
    long = str(old["compounds"].data, "utf-8").split("\n")
    lists = {name: stays for name in _LISTS_BY_PASSAGE if name in old} | {"fields": kept}
    rest: dict[str, Array | list[Array]] = {name: old[name][stays] for name in _BY_PASSAGE}
    for name, rows in lists.items():
        at = old[f"{name}.at"]
        runs = np.flatnonzero(np.diff(rows, prepend=False, append=False)).reshape(-1, 2)
        rest[name] = [old[name][start:end] for start, end in at[runs].tolist()]
        rest[f"{name}.at"] = offsets(np.diff(at)[rows])
    return {
        "doc": segment.docs[kept],
        "doc.passage": offsets(passages[kept]),
        **rest,
        "term": segment.terms[postings > 0],
        "compounds": _lines(
            list(compress(long, among(segment.terms[postings > 0], numbers(long))))
        ),
        "posting": renumbered.take(old["posting"][live]),
        "posting.at": offsets(postings[postings > 0]),
        "posting.count": segment.counts[live],
    }
