"""Fits the weights of the signals that rank documents and conversations, with their chains."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from search_optimizer import minimize
from search_passages import Asked

from corpusmap_pipeline.search import question
from corpusmap_pipeline.search.ranking import candidates, chains, signals
from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.ranking.pool import Pool
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index

OWN, ADDED = ([each.__name__ for each in group] for group in (signals.OWN, signals.ADDED))
NAMES = [*OWN, *ADDED, "carry", "discount"]
SHRINKAGE = 1e-5
ENOUGH_QUESTIONS = 200  # a set with fewer is noisier, and counts for less
EQUAL = np.where(np.equal(NAMES, "carry"), 0.5, 3.0)  # weights that know nothing of any set


@dataclass
class Set:
    """The signals of a set's questions, for the chains that the present weights carry on."""

    signals: list[Array]  # for each step: by question, chain, candidate and signal
    chains: list[Array]
    parents: list[Array]
    gold: Array  # by question and candidate: its documents that are evidence
    sizes: Array  # by question and candidate: all its documents
    needed: Array
    cuts: Array


def gather(index: Index, asked: Iterable[Asked], cut: int | None) -> Set:
    rows, everywhere = [], np.ones(index.units, bool)
    for each in asked:
        query = QueryFeatures(index, question.read(index, each.text))
        units = candidates.choose(query, query.rough_scores(everywhere), everywhere)
        docs = {piece[0] for piece in each.docs if piece}
        if len(units) > max(TUNING.beams) and docs:
            gold = Counter(int(index.doc_unit[doc]) for doc in docs)
            found = np.array([gold[unit] for unit in units.tolist()])
            sizes = np.diff(index.unit_doc)[units]
            if each.quotes:  # a reply quotes a thread, and does not print it all
                found, sizes, docs = np.minimum(found, 1), np.ones_like(sizes), set(gold)
            rows.append((chains.follow(Pool(query, units)), found, sizes, len(docs)))
    steps, golds, every_size, needed = zip(*rows, strict=True)
    width, by_step = max(map(len, golds)), list(zip(*steps, strict=True))

    def padded(tables: Iterable[Array], axis: int) -> Array:
        def pad(table: Array) -> Array:
            ends = [(0, (width - n) * (at == axis)) for at, n in enumerate(table.shape)]
            return np.pad(table.astype(np.float32), ends)

        return np.array([*map(pad, tables)])

    return Set(
        [padded((step.signals for step in each), 1) for each in by_step],
        [np.array([step.chains for step in each]) for each in by_step],
        [np.array([step.parents for step in each]) for each in by_step],
        padded(golds, 0),
        padded(every_size, 0),
        np.array(needed),
        np.array([cut or each for each in needed]),
    )


def _times(table: Array, weights: Array) -> Array:
    return np.reshape(
        table.reshape(-1, len(weights)) @ weights.astype(np.float32), table.shape[:-1]
    )


def chances(of: Set, x: Array) -> tuple[Array, Callable[[Array], Array]]:
    """`chains.scores` for every question at once, and the way back from its gradient to x's."""
    carry, discount = x[-2:].tolist()
    count, row = len(of.gold), np.arange(len(of.gold))[:, None]
    own = _times(of.signals[0], x[: len(OWN)])
    absent = np.where(of.sizes > 0, 0, -1e4).astype(np.float32)[:, None]
    totals, odds, on_chain = own + absent, [], []
    for n, chain in enumerate(of.chains):
        if n:
            before = totals.reshape(count, -1)[row, of.parents[n], None]
            totals = before + carry * own + absent + _times(of.signals[n], x[len(OWN) : -2])
            np.put_along_axis(totals, chain, -1e4, axis=2)
        step = np.exp(np.maximum(totals - totals.max(axis=(1, 2), keepdims=True), -60))
        odds.append(step / step.sum(axis=(1, 2), keepdims=True))
        on_chain.append(odds[n].sum(axis=1))
        np.add.at(on_chain[n], (row[..., None], chain), odds[n].sum(axis=2, keepdims=True))
    shares = np.exp(-discount * np.arange(len(odds))).tolist()

    def back(slope: Array) -> Array:
        gradient, to_own, later = np.zeros(len(x)), np.zeros_like(own), None
        for n in reversed(range(len(odds))):
            gradient[-1] -= n * shares[n] * (slope * on_chain[n]).sum()
            to_odds = slope[:, None] + slope[row[..., None], of.chains[n]].sum(2, keepdims=True)
            mean = (to_odds * odds[n]).sum(axis=(1, 2), keepdims=True)
            to_totals = shares[n] * odds[n] * (to_odds - mean)
            if later is not None:
                to_totals.reshape(count, -1)[row, of.parents[n + 1]] += later
            later = to_totals.sum(axis=2)
            to_own += (carry if n else 1) * to_totals.sum(axis=1, keepdims=True)
            if n:
                gradient[-2] += (to_totals * own).sum()
                gradient[len(OWN) : -2] += to_totals.ravel() @ of.signals[n].reshape(-1, len(ADDED))
        gradient[: len(OWN)] = to_own.ravel() @ of.signals[0].reshape(-1, len(OWN))
        return gradient

    return np.array(sum(share * each for share, each in zip(shares, on_chain, strict=True))), back


def loss(of: Set, x: Array) -> tuple[float, Array]:
    """A smooth count of the wrong documents above each right one, as a share of those needed."""
    chance, back = chances(of, x)
    asked, unit = np.nonzero(of.gold)
    above = chance[asked] / (chance[asked] + chance[asked, unit, None])
    wrong = ((of.sizes - of.gold) / (0.6 * of.needed[:, None]).astype(np.float32))[asked]
    rank = 1 + (above * wrong).sum(axis=1)
    worth = (of.gold[asked, unit] / of.needed[asked] / len(chance)).astype(np.float32)
    pulls = (worth / 2 * rank**-1.5)[:, None] * wrong * above * (1 - above)
    slope = np.zeros_like(chance)
    np.add.at(slope, asked, pulls)
    slope[asked, unit] -= pulls.sum(axis=1)
    return float(worth.astype(float) @ (1 - rank**-0.5)), back(slope / chance)


def recall(of: Set, x: Array) -> float:
    order = np.argsort(-chances(of, x)[0] * (of.sizes > 0), axis=1, kind="stable")
    sizes, gold = (np.take_along_axis(each, order, axis=1) for each in (of.sizes, of.gold))
    taken = np.clip(of.cuts[:, None] - (sizes.cumsum(axis=1) - sizes), 0, sizes)
    return float(100 * np.mean((gold * taken / np.maximum(sizes, 1)).sum(axis=1) / of.needed))


def fit(sets: list[Set], x: Array, rounds: int = 30) -> Array:
    """A weight whose signal these sets never give stays as it is."""
    given = [
        np.concatenate([step.any(axis=(0, 1, 2)) for step in each.signals[:2]]) for each in sets
    ]
    free = np.append(np.any(given, axis=0), [True, True])
    shares = np.array([min(1, len(each.gold) / ENOUGH_QUESTIONS) ** 0.5 for each in sets])

    def objective(x: Array) -> tuple[float, Array]:
        values, gradients = zip(*(loss(each, x) for each in sets), strict=True)
        gradient = np.average(gradients, axis=0, weights=shares) + 2 * SHRINKAGE * x
        return np.average(values, weights=shares) + SHRINKAGE * x @ x, gradient * free

    return minimize(objective, x, np.where(np.equal(NAMES, "carry"), 5.0, 1000.0), rounds)
