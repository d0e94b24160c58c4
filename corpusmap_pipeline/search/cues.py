"""Finds the words that say what kind of answer a question wants, or what a passage is like."""

import re
from enum import StrEnum
from functools import cache
from itertools import chain, pairwise, product
from pathlib import Path

from corpusmap_pipeline.search.store import words

LONGEST_LABEL = 32  # characters


class Cue(StrEnum):
    ALL = "all"
    COUNT = "count"
    LATEST = "latest"
    HISTORY = "history"
    SINCE = "since"
    UNTIL = "until"
    BEYOND = "beyond"  # of those two, a word that leaves out the date itself
    STATE = "state"  # the name of a field that says how a record stands
    CONCLUSION = "conclusion"  # the label of what a discussion came to
    RECORD = "record"  # a word for whatever a corpus holds, or for its having some text
    NOT = "not"
    OR = "or"
    SELF = "self"  # a writer's word for themselves


@cache
def _cues_by_phrase() -> dict[str, set[Cue]]:
    found: dict[str, set[Cue]] = {}
    for line in words.word_list(Path(__file__).parent / "cue_words.txt"):
        cue, _, listed = line.partition(":")
        for phrase in listed.replace("|", " ").split():
            found.setdefault(phrase, set()).add(Cue(cue))
    return found


@cache
def spellings(cue: Cue) -> frozenset[str]:
    """Its words in every mix of letter case, so that a text need not be lowered."""
    listed = (phrase for phrase, cues in _cues_by_phrase().items() if cue in cues)
    cased = (product(*({letter, letter.upper()} for letter in word)) for word in listed)
    return frozenset(map("".join, chain.from_iterable(cased)))


def found_in(text: str) -> frozenset[Cue]:
    said, known = re.findall(r"\w+", text.lower()), _cues_by_phrase()
    phrases = [*said, *map("-".join, pairwise(said))]
    return frozenset(cue for phrase in phrases for cue in known.get(phrase, ()))


def without(text: str, unwanted: frozenset[Cue], instead: str = " ") -> str:
    """The text less the words of these cues."""
    return _pattern(unwanted).sub(instead, text)


@cache
def _pattern(wanted: frozenset[Cue]) -> re.Pattern[str]:
    listed = (phrase for phrase, cues in _cues_by_phrase().items() if cues & wanted)
    choices = "|".join(sorted(listed, key=len, reverse=True)).replace("-", r"\W+")
    return re.compile(rf"(?<![\w-])(?:{choices})(?![\w-])", re.IGNORECASE)


def is_conclusion(text: str) -> bool:
    """Whether a passage starts with a label such as "Decision:"."""
    label, colon, _ = text[:LONGEST_LABEL].partition(":")
    return bool(colon) and Cue.CONCLUSION in found_in(label)
