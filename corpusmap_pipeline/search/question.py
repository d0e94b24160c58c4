"""Reads a question: its terms, its quoted phrases, its dates, and the names that the map knows."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from corpusmap_pipeline import language
from corpusmap_pipeline.search import cues, name_spotting, periods, spelling
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.name_spotting import Name
from corpusmap_pipeline.search.periods import Period
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import highest
from corpusmap_pipeline.search.store.index import Index, Postings, merged

LONGEST_QUESTION = 2000  # characters; the start of a pasted document says enough of it
MOST_TERMS = 64
ENOUGH_POSTINGS = 1_500_000
MOST_PASSAGES_FOR_COMPOUNDS = 2_000_000  # beyond this, reading the vocabulary takes too long
_QUOTED = re.compile(r'["“„«「]([^"“”„«»「」]+)["”“»」]')


@dataclass(frozen=True)
class Question:
    text: str
    language: str
    terms: list[str]  # one word for each stem; only those that the map holds
    postings: list[Postings]  # of each term
    names: list[Name]
    phrases: list[str]
    period: Period | None
    cues: frozenset[Cue]
    notes: list[str]  # where it was not taken literally
    absent: list[str]  # its words that the map lacks

    @property
    def insists_on_phrases(self) -> bool:
        """In a real question, quotation marks set off a title or a term, and rule nothing out."""
        return bool(self.phrases) and not self.text.endswith(("?", "？"))

    @cached_property
    def _place_of_stem(self) -> dict[str, int]:
        return {_stem(term, self.language): at for at, term in enumerate(self.terms)}

    def places(self, text: str) -> list[int]:
        """The places among the terms of those that `text` has, in its order."""
        places = self._place_of_stem
        stems = (_stem(word, self.language) for word in words.asked(text, self.language))
        return [places[stem] for stem in stems if stem in places]


def read(index: Index, text: str) -> Question:
    text = " ".join(text[:LONGEST_QUESTION].encode("utf-8", "replace").decode().split())
    quoted = [phrase for phrase in _QUOTED.findall(text) if words.WORD.search(phrase)]
    code, notes = _language(index, text), []
    if whole := name_spotting.whole(index, text, code):
        names = [whole]
    else:
        text, notes = spelling.corrected(index, text, _QUOTED.sub(" | ", text), code)
        names = list(name_spotting.within(index, text, code))
    asked = [word for each in words.asked(text, code) for word in _decompounded(index, each, code)]
    distinct = list({_stem(word, code): word for word in reversed(asked)}.values())[::-1]
    postings = dict(zip(terms := _affordable(index, distinct), index.postings(terms), strict=True))
    _add_joined(index, asked, postings)
    if code != words.ENGLISH and len(index.passages) < MOST_PASSAGES_FOR_COMPOUNDS:
        for word in (each for each in terms if each.isalpha()):
            postings[word] = merged([postings[word], index.compound_postings(word, code)])
    return Question(
        text,
        code,
        list(postings),
        list(postings.values()),
        names,
        quoted,
        periods.in_question(text, index.summary.months),
        cues.found_in(text),
        notes,
        absent=[distinct[at] for at in np.flatnonzero(index.frequencies(distinct) == 0)],
    )


def _stem(word: str, code: str) -> str:
    return words.terms(word, code)[0]


def _language(index: Index, text: str) -> str:
    """That of the map's languages whose stop words the text has most of; else the commonest."""
    said = set(re.findall(r"\w\w+", text.lower()))
    return max(index.summary.languages, key=lambda code: len(said & language.stop_words(code)))


def _affordable(index: Index, terms: list[str]) -> list[str]:
    """In a huge map the commonest terms take the most time and say the least, so they go first."""
    counts = index.frequencies(terms)
    rarest = highest(1 / np.where(counts, counts, np.inf), MOST_TERMS)
    before = np.cumsum(counts[rarest]) - counts[rarest]
    return [terms[at] for at in sorted(rarest[before < ENOUGH_POSTINGS])]


def _decompounded(index: Index, word: str, code: str) -> list[str]:
    """A long word that the map hardly has, with the two words that it is made of."""
    if not (word.isalpha() and 8 <= len(word) <= 40) or index.frequencies([word])[0] > 2:
        return [word]
    if code == words.ENGLISH:  # which seldom joins words, so most splits would be by chance
        return [word]
    splits = [(word[:at], word[at:]) for at in range(4, len(word) - 3)]
    counts = index.frequencies([part for split in splits for part in split]).reshape(-1, 2)
    return [word, *splits[counts.min(axis=1).argmax()]] if counts.min(axis=1).any() else [word]


def _add_joined(index: Index, asked: list[str], postings: dict[str, Postings]) -> None:
    """Two words of the question are also found where they are written as one."""
    pairs = [pair for pair in pairwise(asked[:MOST_TERMS]) if "".join(pair).isalnum()]
    for pair, joined in zip(pairs, index.postings([*map("".join, pairs)]), strict=True):
        for word in pair if len(joined.passages) and min(map(len, pair)) > 2 else ():
            postings[word] = merged([joined, postings[word]] if word in postings else [joined])
