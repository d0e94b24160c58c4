"""Reads a question's words as values of the map's category fields, such as a status."""

import re
from functools import lru_cache

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.search import cues
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.filters import Condition
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.index import Index

REACH = 3  # words before a value, in which a "not" denies it
_PLAIN_NAME = re.compile(r"\w[\w .-]*")  # which neither an option nor a condition misreads


def in_question(index: Index, text: str) -> tuple[list[Condition], str]:
    """The conditions that the text states, and its other words.

    A longer value comes before a shorter, and a commoner field before a rarer. Where there is a
    condition, the names of fields are no words to search for, since every record has them.
    """
    values = [
        (field.name, value)
        for field in index.summary.fields
        if field.is_category and _PLAIN_NAME.fullmatch(field.name)
        for value in field.values
        if _is_distinctive(value)
    ]
    said = re.findall(r"\w+(?:[.'’-]\w+)*", text)
    left, conditions = [*map(_plain, said)], []
    for name, value in sorted(values, key=lambda each: -len(each[1].split())):
        wanted = [*map(_plain, value.split())]
        for at in (at for at in range(len(left)) if left[at : at + len(wanted)] == wanted):
            is_denied = Cue.NOT in cues.found_in(" ".join(said[max(0, at - REACH) : at]))
            conditions.append(Condition(name, "!=" if is_denied else "=", value))
            left[at : at + len(wanted)] = [""] * len(wanted)
    if not conditions:
        return [], text
    names = {"", *(_plain(field.name) for field in index.summary.fields)}
    rest = " ".join(word for word, plain in zip(said, left, strict=True) if plain not in names)
    return [*dict.fromkeys(conditions)], cues.without(rest, frozenset({Cue.NOT, Cue.RECORD}))


@lru_cache(1 << 12)
def _is_distinctive(value: str) -> bool:
    """A question has "2", "a", "all" or "no" for reasons of its own."""
    said = words.asked(cues.without(value, frozenset({Cue.ALL, Cue.NOT})))
    return not all(map(str.isdigit, said))


@lru_cache(1 << 12)
def _plain(word: str) -> str:
    return lexicon.singular(keys.fold(word))
