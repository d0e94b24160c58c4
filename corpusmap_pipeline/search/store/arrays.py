"""The index's file format: named arrays that are used where they lie, with nothing to parse."""

import mmap
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from enum import Enum
from math import isqrt
from mmap import PAGESIZE
from operator import methodcaller
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import xxhash
from numpy.typing import NDArray

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.search.store.words import hash64

Array = NDArray[Any]
ALIGNMENT = 8
SCRATCH_BYTES = 16 << 20
SORT_COST = 4  # about the root of how much longer a stable sort takes than a plain one
_ASCII_RUN = re.compile("[a-z0-9]+")


def pack(arrays: Mapping[str, Array | list[Array]]) -> list[memoryview]:
    """A file in pieces: the length of a table of contents, the table, and then each array."""
    listed = {name: each if isinstance(each, list) else [each] for name, each in arrays.items()}
    sizes = [(name, each[0].dtype.str, sum(map(len, each))) for name, each in listed.items()]
    contents = np.frombuffer(msgspec.json.encode(sizes), np.uint8)
    pieces = []
    for each in [np.array([len(contents)], "<u8")], [contents], *listed.values():
        pieces += [np.ascontiguousarray(piece).view(np.uint8) for piece in each]
        pieces.append(np.zeros(-sum(piece.nbytes for piece in each) % ALIGNMENT, np.uint8))
    return [piece.data for piece in pieces]


class Access(Enum):
    """How an array will be read, as madvise(2) calls it. It matters until the file is cached."""

    WHOLE = "MADV_WILLNEED"  # the system starts to read it at once
    SPARSE = "MADV_RANDOM"  # the system reads no more than the pages that are touched


def load(path: Path, access: Mapping[str, Access] = {}) -> dict[str, Array]:
    """The arrays stay readable after a later build removes their file."""
    arrays = {}
    try:
        with path.open("rb") as file:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            contents = file.read(min(int.from_bytes(file.read(ALIGNMENT), "little"), len(content)))
        at = ALIGNMENT + len(contents)
        for name, kind, size in msgspec.json.decode(contents):
            at += -at % ALIGNMENT
            arrays[name] = np.frombuffer(content, kind, size, at)
            if size and name in access and (advice := getattr(mmap, access[name].value, None)):
                content.madvise(advice, at - at % PAGESIZE, at % PAGESIZE + arrays[name].nbytes)
            at += arrays[name].nbytes
    except (ValueError, FileNotFoundError):
        raise CorpusMapError(f"{path} is damaged or missing; run corpusmap build") from None
    return arrays


def keep_freed_memory() -> None:
    """Lets a search reuse the last one's memory, where page faults would take a fifth of its time.

    glibc returns freed memory to the system once it exceeds twice the largest block freed so far;
    see M_MMAP_THRESHOLD in mallopt(3). This block is never touched, and so costs nothing.
    """
    np.empty(SCRATCH_BYTES, np.uint8)


def offsets(sizes: Array) -> Array:
    """Where each of several consecutive runs starts, and where the last ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(dtype=np.int64, out=starts[1:])
    return starts


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every position in these ranges, and for each the number of its range."""
    sizes = ends.astype(np.int64) - starts
    owner = np.arange(len(sizes)).repeat(sizes)
    places = (ends - sizes.cumsum()).take(owner)
    places += np.arange(len(owner))
    return places, owner


def run_places(owners: Array) -> Array:
    """For each of these sorted owners, how many equal ones come before it."""
    places: Array = np.arange(len(owners)) - offsets(np.bincount(owners)).take(owners)
    return places


def numbers(texts: Iterable[str]) -> Array:
    """`hash64` of each text, without a call in Python for each."""
    encoded = map(methodcaller("encode", "utf-8", "replace"), texts)
    return np.fromiter(map(xxhash.xxh3_64_intdigest, encoded), np.uint64)


def distinct(values: Array) -> Array:
    """As `np.unique`, which is several times slower on short arrays."""
    ordered = np.sort(values)
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return ordered[is_new]


def among(keys: Array, wanted: Array) -> Array:
    """Whether the sorted `keys` have each wanted one."""
    return np.greater(keys.searchsorted(wanted, "right"), keys.searchsorted(wanted))


def values_at(keys: Array, values: Array, wanted: Array) -> Array:
    """The value of each wanted key, or 0 if the sorted `keys` lack it."""
    if not len(keys):
        return np.zeros(len(wanted), values.dtype)
    at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    found: Array = values[at] * (keys[at] == wanted)
    return found


def highest(scores: Array, count: int) -> Array:
    """The places of the highest scores above 0, in falling order. Equal ones keep their order."""
    # A sample's highest scores bound the others from below. `np.partition` of all is slow on ties.
    sample = scores[:: isqrt(len(scores) // max(count, 1)) // SORT_COST + 1]
    least = max(np.sort(sample)[-count], 0) if len(sample) >= count > 0 else 0
    places = np.flatnonzero(scores > least)
    if least and len(places) < count:
        places = np.append(places, np.flatnonzero(scores == least)[:count])
    return places[np.argsort(-scores[places], kind="stable")[:count]]


class Strings:
    """A column of text, stored as NAME and NAME.at."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        # A memoryview gives one number several times faster than an array does.
        self._bytes, self._at = arrays[name].data, arrays[f"{name}.at"].data

    def __len__(self) -> int:
        return len(self._at) - 1

    def __getitem__(self, row: int) -> str:
        return str(self._bytes[self._at[row] : self._at[row + 1]], "utf-8", "ignore")

    def take(self, rows: Array) -> list[str]:
        content, at = self._bytes, self._at
        return [str(content[at[row] : at[row + 1]], "utf-8", "ignore") for row in rows.tolist()]

    def may_contain(self, texts: Iterable[str]) -> Array:
        """False for the rows that have none of the texts, whatever their case and punctuation.

        This scans the bytes, which is far faster than looking at each row. A row with anything but
        ASCII may match once its accents are dropped, and so is always True.
        """
        runs = {max(_ASCII_RUN.findall(text.lower()), key=len, default="") for text in texts}
        if "" in runs:
            return np.ones(len(self), bool)
        content, firsts = bytes(self._bytes).lower(), np.asarray(self._at)
        matches = (found for run in runs for found in re.finditer(run.encode(), content))
        # A match that straddles two rows may hide one in the second, so both its ends count.
        places = [at for found in matches for at in (found.start(), found.end() - 1)]
        others = () if content.isascii() else np.flatnonzero(np.asarray(self._bytes) > 127)
        found = np.zeros(len(self), bool)
        found[firsts.searchsorted(np.append(places, others).astype(np.int64), "right") - 1] = True
        return found

    def joined(self, first: int, end: int) -> str:
        return str(self._bytes[self._at[first] : self._at[end]], "utf-8", "ignore")


class Lists:
    """A list of values for each row, stored as NAME and NAME.at."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self.values, self.at = arrays[name], arrays[f"{name}.at"]

    def span(self, row: int) -> slice:
        return slice(self.at[row], self.at[row + 1])

    def __getitem__(self, row: int) -> Array:
        return self.values[self.span(row)]

    def sizes(self, rows: Array) -> Array:
        sizes: Array = self.at[rows + 1] - self.at[rows]
        return sizes

    def places(self, rows: Array) -> tuple[Array, Array]:
        """Where these rows' values lie, and for each the place of its row in `rows`."""
        return ranges(self.at[rows], self.at[rows + 1])


class Lookup:
    """The rows filed under a text, stored as NAME (the texts' numbers, sorted) and NAME.row."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._numbers, self._rows = arrays[name], arrays[f"{name}.row"]

    def __getitem__(self, text: str) -> Array:
        wanted, listed = hash64(text), self._numbers.data
        first = bisect_left(listed, wanted)
        return self._rows[first : bisect_right(listed, wanted, first)]

    def holding(self, texts: list[str]) -> list[str]:
        """Those of the texts that have a row."""
        return [texts[at] for at in np.flatnonzero(among(self._numbers, numbers(texts)))]
