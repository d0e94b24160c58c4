"""Finds the part of a hit that matches best, and a few words to quote from it."""

import re
from collections.abc import Mapping

import numpy as np

from corpusmap_pipeline.search.matching import idf
from corpusmap_pipeline.search.question import MOST_ALIASES, Question
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import distinct, numbers
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TEXT

SNIPPET_WORDS = 28
LEAD_WORDS = 4  # before the first match
LONGEST_SNIPPET = 240  # characters
WHOLE_CONVERSATION = 40  # lines; of a longer one, only the messages around the match are given
NEIGHBOURS = 5  # messages on either side
# A word, or as much of an unspaced run as takes the room of one.
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_PIECE = re.compile(r"[^\s\u0e00-\u0eff\u3000-\ud7af]{1,80}|\S{1,4}")


class Snippets:
    def __init__(self, index: Index, question: Question) -> None:
        self.index = index
        # A hit may call an entity by another name than the question does.
        aliases = [
            alias
            for name in question.names
            if len(name.entities) == 1
            for alias in index.aliases(name.entities[0])[:MOST_ALIASES]
        ]
        self.worth = self._worth(aliases, 0.5) | self._worth([question.text], 1)

    def _worth(self, texts: list[str], share: float) -> dict[str, float]:
        terms = [term for text in texts for term in words.asked(text)]
        rarities = idf(len(self.index.passage_unit), self.index.frequencies(terms))
        return dict(zip(terms, share * rarities, strict=True))

    def of(self, unit: int, bridges: list[str]) -> tuple[tuple[int, int], str]:
        """The first and last line to read, and the snippet. `bridges` are names that led here."""
        worth = self._worth(bridges, 0.5) | self.worth if bridges else self.worth
        return _best_part(self.index, unit, worth)


def _best_part(index: Index, unit: int, worth: Mapping[str, float]) -> tuple[tuple[int, int], str]:
    docs = np.array(index.docs(unit))
    passages, owner = index.passages(docs)
    nth = passages - index.doc_passage[docs][owner]
    by_token = np.zeros(2**16, np.float32)
    by_token[numbers(worth).astype(np.uint16)] = list(worth.values())
    tokens, passage_of = index.tokens(passages)
    pairs = distinct((passage_of << 16 | tokens)[by_token[tokens] > 0])
    scores = np.bincount(pairs >> 16, by_token[pairs & 0xFFFF], len(passages))
    best = int(np.where(nth >= TEXT, scores, -1).argmax())
    doc, at = int(docs[owner[best]]), int(nth[best])
    before, passage = index.stored(doc, TEXT, at), index.stored(doc, at, at + 1)
    # A passage is cut at any letter, so its first and last words are made whole.
    start = re.split(r"\s", before[-40:])[-1]
    is_cut = at + 1 < index.doc_passages[doc]
    end = re.split(r"\s", index.stored(doc, at + 1, at + 2)[:40])[0] if is_cut else ""
    first = int(index.doc_line[doc]) + before.count("\n")
    lines = first, first + passage.rstrip().count("\n")
    if len(docs) > 1:
        lines = _around(index, doc, index.docs(unit))
    text = start + passage + end
    # Front matter repeats the title, and is quoted only if nothing after it matches.
    if worth.keys() & words.indexed(body := _FRONT_MATTER.sub("", text)):
        text = body
    return lines, _quote(text, worth)


def _around(index: Index, doc: int, messages: range) -> tuple[int, int]:
    first, last = messages[0], messages[-1]
    if index.doc_line[last] - index.doc_line[first] > WHOLE_CONVERSATION:
        first, last = max(first, doc - NEIGHBOURS), min(last, doc + NEIGHBOURS)
    return int(index.doc_line[first]), int(index.doc_line[last]) + index.stored(
        last
    ).rstrip().count("\n")


def _quote(text: str, worth: Mapping[str, float]) -> str:
    pieces = list(_PIECE.finditer(text))
    if not pieces:
        return ""
    matched = [worth.keys() & words.of_word(piece[0]) for piece in pieces]

    def window(start: int) -> float:
        return sum(
            worth[term] for term in sorted(set().union(*matched[start : start + SNIPPET_WORDS]))
        )

    starts = [0, *(max(0, at - LEAD_WORDS) for at, terms in enumerate(matched) if terms)]
    first = min(max(starts, key=window), max(0, len(pieces) - SNIPPET_WORDS))
    last = min(first + SNIPPET_WORDS, len(pieces)) - 1
    quoted = " ".join(text[pieces[first].start() : pieces[last].end()].split())
    is_cut = last < len(pieces) - 1 or len(quoted) > LONGEST_SNIPPET
    return "…" * (first > 0) + quoted[:LONGEST_SNIPPET] + "…" * is_cut
