"""Makes segments from documents, and takes documents out of them without reading any again."""

from itertools import chain, compress

import numpy as np
import polars as pl

from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, among, numbers, offsets, ranges
from corpusmap_pipeline.search.store.segment import Segment
from corpusmap_pipeline.stages.search_index import cutting
from corpusmap_pipeline.stages.search_index.columns import strings

MOST_COUNTED = 255  # repeats of a term in a passage
COLUMNS = (*cutting.COLUMNS, "doc", "language", "metadata")
# The arrays with one value for each passage, and those with a list of values.
_BY_PASSAGE = ("kind", "start", "fingerprint")
_LISTS_BY_PASSAGE = ("text", "token", "vector", "vector_key")
_BLANKED = bytes(byte if byte > 127 or chr(byte).isalnum() else 10 for byte in range(256))


def of_documents(contents: pl.DataFrame) -> dict[str, Array]:
    cut = cutting.into_passages(contents)
    codes = contents["language"].replace("", words.ENGLISH).to_numpy().astype(str)
    languages, language = np.unique(codes, return_inverse=True)
    by_passage = np.repeat(language, np.diff(cut["doc.passage"]))
    return {
        "doc": contents["doc"].to_numpy(),
        **strings("fields", contents["metadata"]),
        **cut,
        **_inverted(cut["text"], cut["text.at"], languages.tolist(), by_passage),
    }


def _inverted(text: Array, cuts: Array, languages: list[str], language: Array) -> dict[str, Array]:
    """`language` gives, for each passage, its place in `languages`."""
    spelling, start, spellings = _words(text)
    count = len(cuts) - 1
    passage = np.repeat(np.arange(count), np.diff(np.searchsorted(start, cuts)))
    # Each spelling is analysed once for each language that has it.
    form = spelling * len(languages) + language[passage]
    is_used = np.bincount(form) > 0
    terms_of = [
        words.indexed(spellings[each // len(languages)], languages[each % len(languages)])
        for each in np.flatnonzero(is_used).tolist()
    ]
    form = (np.cumsum(is_used) - 1)[form]
    spelt = list(chain.from_iterable(terms_of))
    terms, first, term = np.unique(numbers(spelt), return_index=True, return_inverse=True)
    long = [each for at in first.tolist() if words.may_be_compound(each := spelt[at])]
    first_term = offsets(np.fromiter(map(len, terms_of), np.int64))
    places, word = ranges(first_term[form], first_term[form + 1])
    passage, term = passage[word], term[places]
    pairs, repeats = np.unique(term << 32 | passage, return_counts=True)
    first_token = offsets(np.bincount(passage, minlength=count))
    # The low half of each term, summed: passages with the same terms have the same sum.
    summed = offsets((terms & np.uint64(2**32 - 1)).astype(np.int64)[term])
    return {
        "token": (terms & np.uint64(2**16 - 1)).astype(np.uint16)[term],
        "token.at": first_token,
        "fingerprint": np.diff(summed[first_token]),
        "term": terms,
        "compounds": _lines(long),
        "posting": (pairs & 2**32 - 1).astype(np.min_scalar_type(count)),
        "posting.at": np.searchsorted(pairs, np.arange(len(terms) + 1) << 32),
        "posting.count": np.minimum(repeats, MOST_COUNTED).astype(np.uint8),
    }


def _lines(terms: list[str]) -> Array:
    return np.frombuffer("".join(f"{term}\n" for term in terms).encode(), np.uint8)


def _blanked(text: Array) -> bytes:
    """The text with a line break for each ASCII character that cannot lie within a token."""
    blanked = np.frombuffer(bytearray(text.tobytes().translate(_BLANKED)), np.uint8)
    is_digit = (text >= ord("0")) & (text <= ord("9"))
    between = np.flatnonzero(is_digit[:-2] & is_digit[2:]) + 1
    separators = between[np.isin(text[between], list(words.GROUP_SEPARATORS.encode()))]
    for kept in separators, text == ord("+"), text == ord("#"):
        blanked[kept] = text[kept]
    return blanked.tobytes()


def _words(text: Array) -> tuple[Array, Array, list[str]]:
    """For each word the number of its spelling and its first byte, and the spellings."""
    split = pl.Series([_blanked(text)]).cast(pl.String).str.split("\n").explode()
    sizes = split.str.len_bytes().to_numpy()
    # A set of categories of its own, so that the numbers start from 0 and are freed afterwards.
    coded = split.filter(sizes > 0).cast(pl.Categorical(pl.Categories.random()))
    spellings = coded.unique().to_frame("word").sort(pl.col("word").to_physical())["word"]
    spelling = spellings.to_physical().to_numpy().astype(np.int64)
    row = np.zeros(spelling.max(initial=0) + 1, np.int64)
    row[spelling] = np.arange(len(spelling))
    start = offsets(sizes + 1)[:-1][sizes > 0]
    return row[coded.to_physical().to_numpy()], start, spellings.to_list()


def keeping(segment: Segment, kept: Array) -> dict[str, Array]:
    """The segment less every trace of the documents that are not `kept`."""
    old, passages = segment.arrays, np.diff(segment.first_passage)
    stays = np.repeat(kept, passages)
    renumbered = (np.cumsum(stays) - 1).astype(old["posting"].dtype)
    live = stays[old["posting"]]
    lost = np.searchsorted(np.flatnonzero(~live), old["posting.at"])
    postings = np.diff(old["posting.at"] - lost)
    long = str(old["compounds"].data, "utf-8").split("\n")
    lists = {name: stays for name in _LISTS_BY_PASSAGE if name in old} | {"fields": kept}
    rest = {name: old[name][stays] for name in _BY_PASSAGE}
    for name, rows in lists.items():
        at = old[f"{name}.at"]
        runs = np.flatnonzero(np.diff(rows, prepend=False, append=False)).reshape(-1, 2)
        rest[name] = np.concatenate([old[name][start:end] for start, end in at[runs]])
        rest[f"{name}.at"] = offsets(np.diff(at)[rows])
    return {
        "doc": segment.docs[kept],
        "doc.passage": offsets(passages[kept]),
        **rest,
        "term": segment.terms[postings > 0],
        "compounds": _lines(
            list(compress(long, among(segment.terms[postings > 0], numbers(long))))
        ),
        "posting": renumbered[old["posting"][live]],
        "posting.at": offsets(postings[postings > 0]),
        "posting.count": segment.counts[live],
    }
