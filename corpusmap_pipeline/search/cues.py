"""Finds the words of a question that say what kind of answer it wants."""

from enum import StrEnum
from functools import cache
from pathlib import Path

from corpusmap_pipeline.search.store import words


class Cue(StrEnum):
    ALL = "all"
    COUNT = "count"
    LATEST = "latest"
    HISTORY = "history"
    SINCE = "since"
    UNTIL = "until"
    STATE = "state"  # the name of a field that says how a record stands


@cache
def _phrases() -> dict[Cue, list[str]]:
    lines = words.word_list(Path(__file__).parent / "cue_words.txt")
    return {
        Cue(cue): [each.replace("-", " ") for each in listed.split() if each != "|"]
        for cue, _, listed in (line.partition(":") for line in lines)
    }


def found_in(text: str) -> frozenset[Cue]:
    plain = f" {' '.join(word[0] for word in words.WORD.finditer(text.lower()))} "
    return frozenset(
        cue for cue, phrases in _phrases().items() if any(f" {each} " in plain for each in phrases)
    )
