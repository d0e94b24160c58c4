"""Fits the weights of the passage signals, and scores replies against quoted evidence.

A set has `questions.jsonl`, whose `evidence` lists the passages needed, each as alternative
quotations with a `path`; or BEIR's files, where any passage of a gold document will do.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from search_optimizer import minimize

from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.evaluation import questions
from corpusmap_pipeline.search.evidence import scoring
from corpusmap_pipeline.search.filters import Filters
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TEXT
from corpusmap_pipeline.search.wordings import Wording

ENOUGH_TRIGRAMS = 40
SHRINKAGE = 1e-3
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


def quoted(index: Index, file: Path) -> list[Asked]:
    return [
        Asked(
            row["text"],
            [[trigrams(each["quote"]) for each in piece] for piece in row["evidence"]],
            [_docs_with(index, piece) for piece in row["evidence"]],
        )
        for row in map(json.loads, file.read_text("utf-8").splitlines())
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


def examples(index: Index, asked: Iterable[Asked], is_second: bool) -> Iterator[Example]:
    """The candidates of the first round or of the second, by the weights now in force."""
    allowed = Filters().allowed(index)
    for each in asked:
        first = scoring.first_round(Wording(index, each.text, allowed, "map").search)
        if not len(first.found):
            continue
        found, table = scoring.second_round(first) if is_second else first
        if each.quotes:
            rows = np.zeros((len(each.quotes), len(found)), bool)
            needed = {run for piece in each.quotes for quote in piece for run in quote}
            for at, text in enumerate(found.texts):
                if not needed.isdisjoint(said := trigrams(text)):
                    rows[:, at] = [shows(said, piece, 0.4) for piece in each.quotes]
        else:
            rows = np.array([np.isin(found.doc, docs) for docs in each.docs])
        rows &= index.passages.kind[found.passages] == TEXT  # a quoted repeat is no evidence
        yield Example(table, rows[rows.any(axis=1)], len(rows))


def loss(examples: Sequence[Example], x: Array) -> tuple[float, Array]:
    """Each piece of evidence competes with the passages that are no evidence."""
    value, gradient = 0.0, np.zeros(len(x))
    for each in examples:
        totals = x @ each.signals
        odds = np.exp(totals - totals.max()) + 1e-30
        right, wrong = odds * each.is_gold, odds * ~each.is_gold.any(axis=0)
        rights = right.sum(axis=1)
        chances = rights / (rights + wrong.sum())
        value -= np.log(chances).sum() / each.needed
        slope = (1 / (rights + wrong.sum())).sum() * wrong - ((1 - chances) / rights) @ right
        gradient += each.signals @ slope / each.needed
    return value / len(examples), gradient / len(examples)


def fit(
    sets: Sequence[Sequence[Example]], shares: Sequence[float], start: Mapping[str, float]
) -> dict[str, float]:
    """`start` has a weight for each signal. One that no example gives keeps it."""
    free = np.any([each.signals.any(axis=1) for examples in sets for each in examples], axis=0)

    def objective(x: Array) -> tuple[float, Array]:
        values, gradients = zip(*(loss(each, x) for each in sets), strict=True)
        gradient = np.average(gradients, axis=0, weights=shares) + 2 * SHRINKAGE * x
        return np.average(values, weights=shares) + SHRINKAGE * x @ x, gradient * free

    x = np.array(list(start.values())) * ~free
    x = minimize(objective, x, np.full(len(x), 10.0), rounds=60)
    return dict(zip(start, x.round(2).tolist(), strict=True))
