"""Fills a reply with the passages that give the most chance of evidence for their length."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from corpusmap_pipeline.search.evidence.scoring import Scored
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store.arrays import highest
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.outline import Spans
from corpusmap_pipeline.search.store.segment import TEXT

CHARS_PER_TERM = 9
USUAL_HIT = 450  # characters that are kept free for each hit still to come
SHORTEST_REPEAT = 8  # terms; documents share shorter passages without being copies
LOOK_UP = 2  # terms
LEAST_ROOM = 80  # characters
MOST_MISFITS = 30  # passages that are tried in vain once no further hit fits


@dataclass
class Choice:
    """The passages chosen from one unit, the best first."""

    unit: int
    rank: int
    score: float
    passages: list[int]
    copies: list[int] = field(default_factory=list)  # other units that say the same
    size: int = 0


class Repeats:
    """Tells when a passage says nothing that the reply does not."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._by_original: dict[int, Choice] = {}
        self._by_pair: dict[int, Choice] = {}  # by each pair of neighbouring terms

    def _pairs(self, passage: int) -> list[int]:
        tokens = self.index.tokens_of(passage).astype(np.int64)
        pairs: list[int] = (tokens[:-1] << 16 | tokens[1:]).tolist()
        return pairs

    def add(self, passage: int, choice: Choice) -> None:
        self._by_original.setdefault(self.index.original[choice.unit], choice)
        for pair in self._pairs(passage):
            self._by_pair.setdefault(pair, choice)

    def of(self, passage: int, unit: int) -> Choice | None:
        """The choice that holds a copy of the unit, or the passage's words in their order."""
        copied = self._by_original.get(self.index.original[unit])
        if copied and copied.unit != unit:
            return copied
        holders = [*map(self._by_pair.get, self._pairs(passage))]
        is_repeat = len(holders) >= SHORTEST_REPEAT and all(holders)
        return holders[len(holders) // 2] if is_repeat else None


def least_worth(budget: int, terms: int) -> float:
    """A small budget asks for only the likeliest evidence, and so does a look-up of a few words."""
    least = TUNING.least_worth * min(1, TUNING.small_budget / budget) ** 3
    return max(least, TUNING.least_in_look_up * (terms <= LOOK_UP))


@dataclass
class Selection:
    index: Index
    size_of: Callable[[Choice], int]  # in characters, as printed
    room: int
    k: int | None  # with None, as many units as deserve a place
    offset: int
    least_worth: float

    def __post_init__(self) -> None:
        self._chosen: dict[int, Choice] = {}
        self._repeats, self._is_full = Repeats(self.index), False

    def fill(self, scored: Scored, others: Iterator[tuple[int, float]]) -> list[Choice]:
        """`others` gives a passage and a score for each unit, in case `k` asks for more."""
        for passage, worth in self._best_first(scored):
            self._offer(passage, worth)
        for passage, score in others if self._lacking() else ():
            if self.index.passages.unit[passage] not in self._chosen:
                last = min((each.score for each in self._chosen.values()), default=score)
                self._offer(passage, min(score, last))
            if not self._lacking():
                break
        return list(self._chosen.values())[self.offset :]

    def _lacking(self) -> int:
        """How many more units the reply must have."""
        return 0 if self._is_full else max(0, self.offset + (self.k or 1) - len(self._chosen))

    def _best_first(self, scored: Scored) -> Iterator[tuple[int, float]]:
        """Passages and their worths, while they deserve room or more hits are wanted."""
        passages, chances = scored
        sizes = CHARS_PER_TERM * self.index.passages.length(Spans(passages, passages + 1))
        worths = chances * TUNING.overhead / (TUNING.overhead + sizes)
        # The surer the best passage is, the more the others must offer.
        least, misfits = self.least_worth * np.sqrt(chances.max(initial=0)), 0
        for at in highest(worths, len(worths)).tolist():
            is_new = self.index.passages.unit[passages[at]] not in self._chosen
            is_wanted = worths[at] >= least and self.room > LEAST_ROOM and misfits < MOST_MISFITS
            if is_wanted or (is_new and self._lacking()):
                room = self.room
                yield int(passages[at]), float(worths[at])
                misfits += self._is_full and room == self.room
            elif not self._lacking():
                break

    def _offer(self, passage: int, score: float) -> None:
        unit = int(self.index.passages.unit[passage])
        choice = self._chosen.get(unit)
        if repeated := self._repeats.of(passage, unit):
            if not choice and unit not in repeated.copies:
                repeated.copies.append(unit)
                if not self._fits(repeated, self.room):
                    repeated.copies.pop()
        elif choice and self.index.passages.kind[passage] != TEXT:
            return  # what is no evidence is quoted only for want of anything else
        elif choice:
            choice.passages.append(passage)
            if self._fits(choice, self.room - USUAL_HIT * self._lacking()):
                self._repeats.add(passage, choice)
            else:
                choice.passages.pop()
        elif not self._is_full and (self.k is None or self._lacking()):
            choice = Choice(unit, len(self._chosen) + 1, score, [passage])
            is_first = len(self._chosen) == self.offset  # which is cut short, if it must be
            if self._fits(choice, self.room) or is_first:
                self._chosen[unit] = choice
                self._repeats.add(passage, choice)
            else:
                self._is_full = True  # the hits are the best units, with none passed over

    def _fits(self, choice: Choice, room: int) -> bool:
        """Takes the room that the choice now needs, if there is enough."""
        size = self.size_of(choice) if choice.rank > self.offset else 0
        if size - choice.size > room:
            return False
        self.room -= size - choice.size
        choice.size = size
        return True
