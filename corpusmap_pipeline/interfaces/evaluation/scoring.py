"""Runs each strategy on the questions, and measures what it finds and what that costs to read."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
from msgspec import Struct

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces import terminal
from corpusmap_pipeline.interfaces.evaluation.questions import Question
from corpusmap_pipeline.search import naming, searching
from corpusmap_pipeline.search.filters import Filters
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import HEAD

BASELINE = "bm25"
RESAMPLES = 2000
SHORTEST_CURVE = 20  # documents


class Figure(Struct, frozen=True):
    mean: float
    interval: tuple[float, float]  # 95%, by resampling the questions
    # The mean difference from the baseline on the same questions, and its interval.
    gain: float | None = None
    gain_interval: tuple[float, float] | None = None


class Evaluation(Struct, frozen=True):
    questions: int
    notes: list[str]
    figures: dict[str, dict[str, Figure]]  # by strategy and measure
    curves: dict[str, list[tuple[float, float]]]  # by strategy: words read and recall at each rank
    cuts: list[int]  # the ranks that are scored

    def __str__(self) -> str:
        rows = []
        for measure in next(iter(self.figures.values())):
            digits = 0 if measure in self.word_counts() else 1
            rows.append(
                [measure, *(_cell(each[measure], digits) for each in self.figures.values())]
            )
        table = terminal.table(["", *self.figures], rows)
        is_paired = BASELINE in self.figures and len(self.figures) > 1
        key = f"the difference from {BASELINE} and its" if is_paired else "the"
        heading = f"{self.questions:,} questions; in brackets, {key} 95% interval"
        return "\n".join([heading, table, *self.notes])

    def word_counts(self) -> list[str]:
        """The measures that count words. All others are percentages."""
        return [words_at(cut) for cut in self.cuts]


def words_at(cut: int) -> str:
    return f"words@{cut}"


def _cell(figure: Figure, digits: int) -> str:
    if figure.gain_interval is None:
        low, high = figure.interval
        return f"{figure.mean:,.{digits}f} ({low:,.{digits}f} to {high:,.{digits}f})"
    gains = [f"{each:+,.{digits}f}" for each in (figure.gain, *figure.gain_interval)]
    return f"{figure.mean:,.{digits}f} ({gains[0]}; {gains[1]} to {gains[2]})"


def evaluate(
    index: Index, asked: Sequence[Question], cuts: Sequence[int], strategies: Sequence[str]
) -> Evaluation:
    if min(cuts) < 1:
        raise CorpusMapError(f"k is {min(cuts)}, which asks for nothing; give 1 or more")
    labelled = [each for each in asked if each.gold]
    golds = [gold_of(index, each) for each in labelled]
    notes = _notes(asked, labelled, golds)
    depth = min(max(SHORTEST_CURVE, *cuts), len(index.doc_id))
    words = cache(lambda doc: len(index.stored(doc, HEAD).split()))
    values, curves = {}, {}
    for strategy in strategies:
        runs = [
            searching.best_docs(index, each.text, max(depth, len(gold)), strategy, Filters())
            for each, gold in zip(labelled, golds, strict=True)
        ]
        rows = [measures(run, gold, words, cuts) for run, gold in zip(runs, golds, strict=True)]
        values[strategy] = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        read = np.mean([_running([*map(words, run)], depth) for run in runs], axis=0)
        found = [
            _running([(doc in gold) / len(gold) for doc in run], depth)
            for run, gold in zip(runs, golds, strict=True)
        ]
        curves[strategy] = list(
            zip(read.tolist(), (100 * np.mean(found, axis=0)).tolist(), strict=True)
        )
    figures = {
        strategy: {
            name: figure(each, None if strategy == BASELINE else values.get(BASELINE, {}).get(name))
            for name, each in by_measure.items()
        }
        for strategy, by_measure in values.items()
    }
    return Evaluation(len(labelled), notes, figures, curves, list(cuts))


def measures(
    run: Sequence[int],
    gold: Mapping[int | str, float],
    words: Callable[[int], int],
    cuts: Sequence[int],
) -> dict[str, float]:
    """One question's figures. All but the words are percentages."""

    def recall(cut: int) -> float:
        return 100 * sum(doc in gold for doc in run[:cut]) / len(gold)

    def gain(grades: Sequence[float]) -> float:
        return float(np.sum(grades / np.log2(np.arange(len(grades)) + 2)))

    deepest = max(cuts)
    ideal = sorted(gold.values(), reverse=True)[:deepest]
    return {
        **{f"recall@{cut}": recall(cut) for cut in cuts},
        "R-precision": recall(len(gold)),
        f"nDCG@{deepest}": 100 * gain([gold.get(doc, 0) for doc in run[:deepest]]) / gain(ideal),
        **{words_at(cut): sum(map(words, run[:cut])) for cut in cuts},
    }


def figure(values: Array, baseline: Array | None) -> Figure:
    if baseline is None:
        return Figure(float(values.mean()), _interval(values))
    gains = values - baseline
    return Figure(float(values.mean()), _interval(values), float(gains.mean()), _interval(gains))


def _interval(values: Array) -> tuple[float, float]:
    random = np.random.default_rng(0)
    means = [random.choice(values, len(values)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    return low, high


def _running(values: Sequence[float], depth: int) -> Array:
    return np.cumsum([*values, *[0] * depth][:depth])


def gold_of(index: Index, question: Question) -> dict[int | str, float]:
    """Grades by document. An id that the map lacks stays as it is, and is never found."""
    gold: dict[int | str, float] = {}
    for name, grade in question.gold.items():
        if found := naming.document(index, name):
            gold |= dict.fromkeys(index.docs(found[0]) if found[1] is None else [found[1]], grade)
        else:
            gold[name] = grade
    return gold


def _notes(
    asked: Sequence[Question], labelled: list[Question], golds: list[dict[int | str, float]]
) -> list[str]:
    if not labelled:
        raise CorpusMapError(
            "no question has gold documents; give --qrels FILE with the questions' ids, "
            "or name the field that lists them with --gold-field"
        )
    lacking = [doc for gold in golds for doc in gold if isinstance(doc, str)]
    if len(lacking) == sum(map(len, golds)):
        raise CorpusMapError(
            f"no gold id, such as {lacking[0]!r}, is in this map; "
            'compare with corpusmap sql "SELECT doc_id FROM documents LIMIT 5"'
        )
    notes = []
    if unlabelled := len(asked) - len(labelled):
        notes.append(
            f"Left out for having no gold documents: {unlabelled:,} of {len(asked):,} questions."
        )
    if lacking:
        notes.append(
            f"Gold ids not in the map, and so missed: {len(lacking):,}, such as {lacking[0]!r}."
        )
    return notes
