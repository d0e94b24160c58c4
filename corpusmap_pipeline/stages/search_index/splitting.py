"""Splits a segment's bytes into words and numbers their spellings, without a string for each."""

from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, offsets, ranges
from corpusmap_pipeline.storage.keyed import HashIndex

_KEPT = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "+#" else 0 for b in range(256))
_IS_SEPARATOR = np.isin(np.arange(256), list(words.GROUP_SEPARATORS.encode()))
CHUNK = 8  # bytes that are read as one number
_FIRST_BYTES = np.array([2 ** (8 * size) - 1 for size in range(CHUNK + 1)], np.uint64)


class Words(NamedTuple):
    spelling: Array  # of each word: its place in `spellings`
    start: Array  # of each word: its first byte
    spellings: list[str]


def into_words(text: Array) -> Words:
    blanked = _blanked(text)
    is_kept = blanked != 0
    edges = np.flatnonzero(is_kept[1:] != is_kept[:-1])
    start, end = edges[::2].copy(), edges[1::2].copy()
    blanked = blanked[1:]
    example = HashIndex(_hashes(blanked, start, end - start)).places
    examples = np.flatnonzero(example == np.arange(len(example), dtype=np.int32))
    number = np.empty(len(example), np.int32)
    number[examples] = np.arange(len(examples))
    listed = blanked.take(ranges(start[examples], end[examples] + 1)[0])
    return Words(number.take(example), start, str(listed.data, "utf-8").split("\0")[:-1])


def _blanked(text: Array) -> Array:
    """The text with 0 for each ASCII character that cannot lie within a token.

    One more 0 stands before it, and a chunk of them after it.
    """
    padded = bytearray().join((b"\0", text.data, bytes(CHUNK)))
    blanked = np.frombuffer(padded.translate(_KEPT), np.uint8)
    is_digit = text - np.uint8(ord("0")) < 10
    between = np.flatnonzero(is_digit[:-2] & is_digit[2:]) + 1
    separators = between[_IS_SEPARATOR[text[between]]]
    blanked[separators + 1] = text[separators]
    return blanked


def _hashes(text: Array, start: Array, size: Array) -> Array:
    """A number for each word. That of a word of one chunk is its bytes."""
    chunk_at = np.ndarray(len(text) - CHUNK + 1, "<u8", text.data, strides=(1,))
    hashes: Array = chunk_at[start] & _FIRST_BYTES.take(size, mode="clip")
    long = np.flatnonzero(size > CHUNK)
    counts = -(-size[long] // CHUNK)
    nth, word = ranges(np.zeros_like(counts), counts)
    word, skipped = long[word], nth * CHUNK
    chunks = chunk_at[start[word] + skipped] & _FIRST_BYTES.take(size[word] - skipped, mode="clip")
    mixed = _mixed(_mixed(chunks) + nth.view(np.uint64))
    hashes[long] = np.add.reduceat(mixed, offsets(counts)[:-1])
    return hashes


def _mixed(values: Array) -> Array:
    """SplitMix64's finalizer: each bit of the result depends on every bit of the value."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        values = (values ^ values >> np.uint64(shift)) * np.uint64(factor)
    return values
