"""Reads a question's words as values of the map's category fields, such as a status."""

import re
from functools import lru_cache

from corpusmap_pipeline import language
from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.search import cues
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.filters import Condition
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.index import Index

MOST_BEFORE = 1  # other words before a value; after more, it belongs to what they describe
NOT = "¬"  # stands for any word that denies
_PLAIN_NAME = re.compile(r"\w[\w .-]*")  # which neither an option nor a condition misreads


def in_question(index: Index, text: str, code: str) -> tuple[list[Condition], str]:
    """The conditions that the text states, and its other words.

    There are no conditions if it denies anything but a value, as no list could obey that. The
    names of fields are no words to search for, since every record has them.
    """
    said, values = _words(text), _values(index)
    idle = {*language.stop_words(code), *(_plain(each.name) for each in index.summary.fields)}
    conditions: list[Condition] = []
    rest: list[str] = []
    is_denied, plain = False, [*map(_plain, said)]
    while said:
        fitting = (each for each in values if plain[: len(each[0])] == each[0])
        if len(rest) <= MOST_BEFORE and (found := next(fitting, None)):
            wording, name, value = found
            conditions.append(Condition(name, "!=" if is_denied else "=", value))
            said, plain = said[len(wording) :], plain[len(wording) :]
            is_denied &= bool(said) and Cue.OR in cues.found_in(said[0])
            continue
        word, stem = said.pop(0), plain.pop(0)
        is_denied |= word == NOT
        is_idle = word == NOT or Cue.RECORD in cues.found_in(word)
        if not is_idle and idle.isdisjoint([word.lower(), stem]):
            if is_denied:
                return [], text
            rest.append(word)
    return ([], text) if is_denied else ([*dict.fromkeys(conditions)], " ".join(rest))


def _values(index: Index) -> list[tuple[list[str], str, str]]:
    """Each value's words, its field and itself. Longer ones come first, then commoner fields."""
    values = (
        (_wording(value), field.name, value)
        for field in index.summary.fields
        if field.is_category and _PLAIN_NAME.fullmatch(field.name)
        for value in field.values
        if _wording(value) and _is_distinctive(value)
    )
    return sorted(values, key=lambda each: -len(each[0]))


def _words(text: str) -> list[str]:
    def parted(prefix: re.Match[str]) -> str:  # as in "non-critical"
        return f"{prefix[1]} " if Cue.NOT in cues.found_in(prefix[1]) else prefix[0]

    marked = cues.without(re.sub(r"\b(\w+)-", parted, text), frozenset({Cue.NOT}), f" {NOT} ")
    return re.findall(rf"{NOT}|\w+(?:[.'’-]\w+)*", marked)


@lru_cache(1 << 12)
def _wording(value: str) -> list[str]:
    return [*map(_plain, _words(value))]


@lru_cache(1 << 12)
def _is_distinctive(value: str) -> bool:
    """A question has "2", "a", "all" or "no" for reasons of its own."""
    said = words.asked(cues.without(value, frozenset({Cue.ALL, Cue.NOT})))
    return not all(map(str.isdigit, said))


@lru_cache(1 << 12)
def _plain(word: str) -> str:
    return lexicon.singular(keys.fold(word))
