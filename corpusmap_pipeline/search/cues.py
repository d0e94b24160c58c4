"""Finds the words that say what kind of answer a question wants, or what a passage is like."""

import re
from enum import StrEnum
from functools import cache
from itertools import pairwise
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
    STATE = "state"  # the name of a field that says how a record stands
    CONCLUSION = "conclusion"  # the label of what a discussion came to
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
def words_of(cue: Cue) -> frozenset[str]:
    return frozenset(phrase for phrase, cues in _cues_by_phrase().items() if cue in cues)


def found_in(text: str) -> frozenset[Cue]:
    said, known = re.findall(r"\w+", text.lower()), _cues_by_phrase()
    phrases = [*said, *map("-".join, pairwise(said))]
    return frozenset(cue for phrase in phrases for cue in known.get(phrase, ()))


def is_conclusion(text: str) -> bool:
    """Whether a passage starts with a label such as "Decision:"."""
    label, colon, _ = text[:LONGEST_LABEL].partition(":")
    return bool(colon) and Cue.CONCLUSION in found_in(label)
