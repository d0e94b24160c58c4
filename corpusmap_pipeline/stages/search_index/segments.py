"""Makes segments from documents, and takes documents out of them without reading any again."""

from itertools import chain

import numpy as np
import polars as pl

from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, numbers, offsets, ranges
from corpusmap_pipeline.search.store.segment import TEXT, Segment
from corpusmap_pipeline.stages.search_index.columns import joined

PASSAGE_BYTES = 700
MOST_COUNTED = 255  # repeats of a term in a passage
BY_PASSAGE = ("text", "token", "vector", "vector_key")
COLUMNS = ("doc", "title", "file", "given_id", "channel", "url", "head", "text")
# ASCII punctuation never lies within a term. `words` cuts what is left, once for each spelling.
_BLANKED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


def of_documents(contents: pl.DataFrame) -> dict[str, Array]:
    own_file = pl.when(pl.col("given_id") == pl.col("file")).then("file").otherwise(pl.lit(""))
    place = pl.concat_str(own_file, "channel", pl.lit(""), separator=" ")
    pieces = [pl.col("title") + " ", place, pl.col("head"), pl.col("text") + "\n"]
    named = contents.select(piece.alias(str(field)) for field, piece in enumerate(pieces))
    text = joined(named.select(pl.concat_str(pl.all())).to_series())
    sizes = named.select(pl.all().str.len_bytes().cast(pl.Int64)).to_numpy()
    first_passage, cuts = _cuts(text, sizes)
    return {
        "doc": contents["doc"].to_numpy(),
        "doc.passage": first_passage,
        "text": text,
        "text.at": cuts,
        **_inverted(text, cuts),
    }


def _cuts(text: Array, sizes: Array) -> tuple[Array, Array]:
    """Each document's first passage, and each passage's first byte."""
    passages = np.ones_like(sizes)
    passages[:, TEXT] = np.maximum(1, np.rint(sizes[:, TEXT] / PASSAGE_BYTES))
    counts, lengths = passages.ravel(), sizes.ravel()
    nth, piece = ranges(np.zeros_like(counts), counts)
    cuts = offsets(lengths)[piece] + lengths[piece] * nth // counts[piece]
    # No cut falls within a character, whose later bytes all start with the bits 10.
    while (within := text[cuts] >> 6 == 2).any():
        cuts += within
    return offsets(passages.sum(axis=1)), np.append(cuts, len(text))


def _inverted(text: Array, cuts: Array) -> dict[str, Array]:
    spelling, start, spellings = _words(text)
    terms_of = [words.indexed(word) for word in spellings]
    terms, term = np.unique(numbers(chain.from_iterable(terms_of)), return_inverse=True)
    first_term = offsets(np.fromiter(map(len, terms_of), np.int64))
    places, word = ranges(first_term[spelling], first_term[spelling + 1])
    count = len(cuts) - 1
    passage = np.repeat(np.arange(count), np.diff(np.searchsorted(start, cuts)))[word]
    term = term[places]
    pairs, repeats = np.unique(term << 32 | passage, return_counts=True)
    return {
        "token": terms.astype(np.uint16)[term],
        "token.at": offsets(np.bincount(passage, minlength=count)),
        "term": terms,
        "posting": pairs.astype(np.min_scalar_type(count)),
        "posting.at": np.searchsorted(pairs, np.arange(len(terms) + 1) << 32),
        "posting.count": np.minimum(repeats, MOST_COUNTED).astype(np.uint8),
    }


def _words(text: Array) -> tuple[Array, Array, list[str]]:
    """For each word the number of its spelling and its first byte, and the spellings."""
    blanked = text.tobytes().translate(_BLANKED)
    split = pl.Series([blanked]).cast(pl.String).str.split(" ").explode()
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
    runs = np.flatnonzero(np.diff(stays, prepend=False, append=False)).reshape(-1, 2)

    by_passage = {}
    for name in filter(old.__contains__, BY_PASSAGE):
        at = old[f"{name}.at"]
        by_passage[name] = np.concatenate([old[name][start:end] for start, end in at[runs]])
        by_passage[f"{name}.at"] = offsets(np.diff(at)[stays])
    return {
        "doc": segment.docs[kept],
        "doc.passage": offsets(passages[kept]),
        **by_passage,
        "term": segment.terms[postings > 0],
        "posting": renumbered[old["posting"][live]],
        "posting.at": offsets(postings[postings > 0]),
        "posting.count": segment.counts[live],
    }
