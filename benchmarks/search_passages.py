"""Fits the weights of the passage signals, and scores replies against quoted evidence.

A set has `questions.jsonl`, whose `evidence` lists the passages needed, each as alternative
quotations with a `path`; or BEIR's files, where any passage of a gold document will do.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from search_optimizer import minimize

from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.evaluation import questions
from corpusmap_pipeline.search.evidence import candidates, scoring, signals
from corpusmap_pipeline.search.filters import Filters
from corpusmap_pipeline.search.ranking import weights
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TEXT
from corpusmap_pipeline.search.wordings import Wording

NAMES = [signal.__name__ for signal in signals.ALL]
ENOUGH_TRIGRAMS = 40
# Labelled questions are whole sentences, and so cannot show what a few keywords need.
CHOSEN = ["every_word"]
SHRINKAGE = 2e-3
# Below 1, evidence that nothing could find pulls on the weights less than it does in a likelihood.
PATIENCE = 0.15
Trigrams = set[tuple[str, ...]]


@dataclass
class Asked:
    text: str
    quotes: list[list[Trigrams]]  # for each piece of evidence, its alternatives
    docs: list[list[int]]  # and the documents that have it


def trigrams(text: str) -> Trigrams:
    words = re.findall(r"\w+", text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False))


def shows(text: Trigrams, quotes: list[Trigrams], share: float = 0.5) -> bool:
    return any(len(quote & text) >= min(len(quote) * share, ENOUGH_TRIGRAMS) for quote in quotes)


def quoted(index: Index, file: Path, held_out: int) -> list[Asked]:
    """With `held_out` = 3, every third question is left unread."""
    lines = file.read_text("utf-8").splitlines()
    kept = [line for at, line in enumerate(lines, 1) if not held_out or at % held_out]
    return [
        Asked(
            row["text"],
            [[trigrams(each["quote"]) for each in piece] for piece in row["evidence"]],
            [_docs_with(index, piece) for piece in row["evidence"]],
        )
        for row in map(json.loads, kept)
    ]


def judged(index: Index, folder: Path) -> list[Asked]:
    return [
        Asked(each.text, [], [index.doc_by_id[doc_id].tolist() for doc_id in each.gold])
        for each in questions.labelled(folder)
        if each.gold
    ]


def _docs_with(index: Index, piece: list[dict[str, str]]) -> list[int]:
    found = []
    for quote in (each["quote"] for each in piece):
        wording = Wording(index, quote.replace('"', " "), Filters().allowed(index), "bm25")
        best = np.argsort(-wording.query.passage_scores, kind="stable")[:8]
        docs = dict.fromkeys(index.doc_of(best).tolist())
        found += [d for d in docs if shows(trigrams(index.stored(d, 0)), [trigrams(quote)])][:1]
    return found


def evidence_shown(opened: Map, asked: Sequence[Asked]) -> tuple[float, float]:
    """The percentage of the evidence that default replies show, and their mean length."""
    replies = [str(opened.search(each.text)) for each in asked]
    shares = [
        np.mean([shows(trigrams(reply), piece) for piece in each.quotes])
        for each, reply in zip(asked, replies, strict=True)
    ]
    return 100 * float(np.mean(shares)), float(np.mean([*map(len, replies)]))


@dataclass
class Example:
    signals: Array  # by signal and candidate
    is_gold: Array  # by piece of evidence and candidate; only the pieces that some candidate has
    needed: int


def examples(index: Index, asked: Iterable[Asked]) -> Iterator[Example]:
    allowed = Filters().allowed(index)
    for each in asked:
        wording = Wording(index, each.text, allowed, "map")
        found = candidates.choose(wording.query, wording.units, allowed.sections)
        if not len(found):
            continue
        if each.quotes:
            texts = [*map(trigrams, index.texts(found.passages))]
            rows = [[shows(text, piece, 0.4) for text in texts] for piece in each.quotes]
        else:
            rows = [np.isin(found.doc, docs) for docs in each.docs]
        is_gold = np.array(rows, bool).reshape(len(rows), -1)
        is_gold &= index.passages.kind[found.passages] == TEXT  # a quoted repeat is no evidence
        yield Example(scoring.table(found), is_gold[is_gold.any(axis=1)], len(rows))


def loss(examples: Sequence[Example], x: Array) -> tuple[float, Array]:
    """Each piece of evidence competes with the passages that are no evidence."""
    value, gradient = 0.0, np.zeros(len(x))
    for each in examples:
        totals = x @ each.signals
        odds = np.exp(totals - totals.max()) + 1e-30
        right, wrong = odds * each.is_gold, odds * ~each.is_gold.any(axis=0)
        rights = right.sum(axis=1)
        chances = rights / (rights + wrong.sum())
        value += (1 - chances**PATIENCE).sum() / PATIENCE / each.needed
        pulls = chances**PATIENCE / each.needed
        slope = (pulls / (rights + wrong.sum())).sum() * wrong
        gradient += each.signals @ (slope - (pulls * (1 - chances) / rights) @ right)
    return value / len(examples), gradient / len(examples)


def fit(sets: Sequence[Sequence[Example]], shares: Sequence[float]) -> dict[str, float]:
    """A signal that no example gives keeps its weight."""
    start = weights.of(signals.ALL, weights.FITTED.passages)
    free = np.any([each.signals.any(axis=1) for examples in sets for each in examples], axis=0)
    free &= ~np.isin(NAMES, CHOSEN)

    def objective(x: Array) -> tuple[float, Array]:
        values, gradients = zip(*(loss(each, x) for each in sets), strict=True)
        gradient = np.average(gradients, axis=0, weights=shares) + 2 * SHRINKAGE * x
        return np.average(values, weights=shares) + SHRINKAGE * x @ x, gradient * free

    x = minimize(objective, start * ~free, np.ones(len(NAMES)), rounds=80)
    return dict(zip(NAMES, x.round(2).tolist(), strict=True))
