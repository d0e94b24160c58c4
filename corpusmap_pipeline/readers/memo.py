"""Spares a reader the lines and mails of a changed file that it has read before.

An entry is one line of JSON Lines, or one message of a mailbox. It is remembered only if its
records came from its own bytes alone, and not from the entries around it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xxhash import xxh3_64_intdigest


class Remembered(NamedTuple):
    """A document that an entry gave."""

    entry: int  # a digest of the entry's bytes, and of all else that its reading depends on
    doc: int
    language: str


class Memo:
    """Follows the reading of one file, or of one piece of it."""

    def __init__(self, seed: int = 0, earlier: Iterable[tuple[int, int, str]] = ()) -> None:
        self.recalled: list[Remembered] = []  # the documents of the entries that were passed over
        self.languages: Counter[str] = Counter()  # of the unrestricted documents so far
        self._seed = seed
        self._earlier: dict[int, list[tuple[int, int, str]]] = {}
        for row in earlier:
            self._earlier.setdefault(row[0], []).append(row)
        self._read: dict[int, list[Remembered]] = {}
        self._entry = 0  # the one being read
        self._is_open = True

    def recalls(self, data: bytes | bytearray) -> bool:
        """A reader calls this before each entry, and passes over the entry if it is true."""
        self._entry = xxh3_64_intdigest(data, self._seed)
        rows = [*map(Remembered._make, self._earlier.get(self._entry, ()))]
        for row in rows:
            self.recalled.append(row)
            self.languages[row.language] += 1
        self._read[self._entry] = []
        return bool(rows)

    def note(self, doc: int, language: str) -> None:
        """The entry being read gave this document."""
        if (rows := self._read.get(self._entry)) is not None:
            if any(row.doc == doc for row in rows):  # the same attachment twice
                self.forget_entry()
            rows.append(Remembered(self._entry, doc, language))

    def forget_entry(self) -> None:
        self._read.pop(self._entry, None)

    def forget_all(self) -> None:
        """For a reader that has looked at other entries, or has something to say of them all."""
        self._is_open = False

    def remembered(self) -> Iterator[Remembered]:
        """What the next reading may recall. An entry that stands twice in the file counts once."""
        yield from dict.fromkeys(self.recalled)
        for rows in self._read.values() if self._is_open else ():
            yield from rows
