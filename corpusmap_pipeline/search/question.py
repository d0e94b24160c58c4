"""Reads a question: its terms, its quoted phrases, its dates, and the names that the map knows."""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from corpusmap_pipeline import language
from corpusmap_pipeline.search import compounds, cues, name_spotting, periods, spelling
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.name_spotting import Name
from corpusmap_pipeline.search.periods import Period
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import Array, highest
from corpusmap_pipeline.search.store.index import Index, Postings

LONGEST_QUESTION = 2000  # characters; the start of a pasted document says enough of it
SHORT_TEXT = 80  # characters
MOST_TERMS = 64
FEWEST_TERMS = 2  # that are kept however common they are
ENOUGH_POSTINGS = 1_500_000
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
    date_words: frozenset[str]  # those that give the period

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
        stems = (_short_stems if len(text) <= SHORT_TEXT else _stems)(text, self.language)
        return [places[stem] for stem in stems if stem in places]


def read(index: Index, text: str) -> Question:
    text = " ".join(text[:LONGEST_QUESTION].encode("utf-8", "replace").decode().split())
    quoted = [phrase for phrase in _QUOTED.findall(text) if words.WORD.search(phrase)]
    code = _language(index, text)
    notes: list[str] = []
    if whole := name_spotting.whole(index, text, code):
        names = [whole]
    else:
        text, notes = spelling.corrected(index, text, _QUOTED.sub(" | ", text), code)
        names = list(name_spotting.within(index, text, code))
    if text and not words.WORD.search(text):
        command = shlex.join(["grep", "-rnF", "-e", text, "FOLDER"])
        notes.append(f"Marks alone are not indexed. To find them in the files: {command}")
    # "How many" says what kind of answer is wanted, and nothing of its subject.
    said = words.asked(cues.without(text, frozenset({Cue.COUNT})), code) or words.asked(text, code)
    asked = [word for each in said for word in compounds.split(index, each, code)]
    distinct = list({_stem(word, code): word for word in reversed(asked)}.values())[::-1]
    counts = index.frequencies(distinct)
    lacking = [distinct[at] for at in np.flatnonzero(counts == 0)]
    postings = compounds.postings(index, text, _affordable(distinct, counts), lacking, code)
    # A number that was joined from its groups is only a guess, and the question never had it.
    absent = [word for word in lacking if word in text.lower() and word not in postings]
    dated = words.asked(periods.words_of(text, index.summary.months), code)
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
        [word for word in absent if word not in dated],
        frozenset(dated),
    )


@lru_cache(1 << 15)
def _stem(word: str, code: str) -> str:
    return words.terms(word, code)[0]


def _stems(text: str, code: str) -> tuple[str, ...]:
    return tuple(_stem(word, code) for word in words.asked(text, code))


_short_stems = lru_cache(1 << 13)(_stems)  # authors and fields recur in every search


def _language(index: Index, text: str) -> str:
    """That of the map's languages whose stop words the text has most of; else the commonest."""
    said = set(re.findall(r"\w\w+", text.lower()))
    return max(index.summary.languages, key=lambda code: len(said & language.stop_words(code)))


def _affordable(terms: list[str], counts: Array) -> list[str]:
    """In a huge map the commonest terms take the most time and say the least, so they go first."""
    rarest = highest(1 / np.where(counts, counts, np.inf), MOST_TERMS)
    is_kept = np.cumsum(counts[rarest]) <= ENOUGH_POSTINGS
    is_kept[:FEWEST_TERMS] = True
    return [terms[at] for at in sorted(rarest[is_kept])]
