"""Fit both rankers on labelled sets together, and report each set with and without it in the fit.

    python benchmarks/search_fit.py MAPS DATA [--write] [--leave-out]

MAPS/SET is a built map. DATA/SET holds either BEIR's queries.jsonl and qrels/*.tsv, or a
questions.jsonl with quoted evidence. The first kind is scored by recall at 5 documents (or at as
many as a question needs, with --r-precision), the second by the evidence that a reply shows.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import search_passages as passages
import search_units as units

from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.search.evidence import scoring
from corpusmap_pipeline.search.ranking.weights import FITTED, FITTED_FILE
from corpusmap_pipeline.search.store.arrays import Array

# Judgements of whole documents say little about passages, so they count for less in that fit.
JUDGED_QUESTIONS, JUDGED_SHARE = 30, 0.15
Weights = dict[str, float]


@dataclass
class Labelled:
    name: str
    opened: Map
    asked: list[passages.Asked]
    unit_signals: units.Set

    @property
    def has_quotes(self) -> bool:
        return bool(self.asked[0].quotes)

    def examples(self, is_second: bool) -> list[passages.Example]:
        step = 1 if self.has_quotes else max(1, len(self.asked) // JUDGED_QUESTIONS)
        return list(passages.examples(self.opened.index, self.asked[::step], is_second))

    def figure(self) -> float:
        """By the weights now in force."""
        if self.has_quotes:
            return passages.evidence_shown(self.opened, self.asked)[0]
        return units.recall(self.unit_signals, unit_weights())

    def shares_questions(self, other: "Labelled") -> bool:
        """As NAME and NAME-full do."""
        return self.name.startswith(other.name) or other.name.startswith(self.name)


def unit_weights() -> Array:
    return np.array([FITTED.units.get(name, 0.0) for name in units.NAMES])


def load(args: argparse.Namespace, name: str) -> Labelled:
    opened, folder = Map(args.maps / name), args.data / name
    if (folder / "queries.jsonl").is_file():
        asked = passages.judged(opened.index, folder)
    else:
        asked = passages.quoted(opened.index, folder / "questions.jsonl")
    cut = None if name in args.r_precision else 5
    return Labelled(name, opened, asked, units.gather(opened.index, asked, cut))


def fit(sets: list[Labelled], start: Array, with_passages: bool = True) -> None:
    """Puts the fitted weights in force. The passages' signals depend on the units' weights."""
    fitted = units.fit([each.unit_signals for each in sets], start)
    FITTED.units = dict(zip(units.NAMES, fitted.round(2).tolist(), strict=True))
    if not with_passages:
        return
    shares = [1 if each.has_quotes else JUDGED_SHARE for each in sets]

    def fitted_round(signals: Sequence[Callable[..., Array]], before: Weights) -> Weights:
        examples = [each.examples(signals is scoring.SECOND) for each in sets]
        start = {each.__name__: before.get(each.__name__, 0.0) for each in signals}
        return passages.fit(examples, shares, start)

    FITTED.first_round = fitted_round(scoring.FIRST, FITTED.first_round)
    FITTED.passages = fitted_round(scoring.SECOND, FITTED.passages)


def report(label: str, figures: list[float]) -> None:
    print(f"| {label} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("maps", type=Path)
    add("data", type=Path)
    add("--r-precision", nargs="*", default=[], metavar="SET")
    add("--write", action="store_true", help=f"keep the fitted weights in {FITTED_FILE.name}")
    add("--leave-out", action="store_true", help="score each set by the others' fit")
    args = parser.parse_args()
    files = (*args.data.glob("*/queries.jsonl"), *args.data.glob("*/questions.jsonl"))
    names = dict.fromkeys(path.parent.name for path in sorted(files, key=lambda p: (p.name, p)))
    sets = [load(args, name) for name in names if (args.maps / name).is_dir()]
    print(f"| | {' | '.join(each.name for each in sets)} |")
    report("as shipped", [each.figure() for each in sets])
    fit(sets, unit_weights())
    report("fitted", [each.figure() for each in sets])
    if args.write:
        FITTED_FILE.write_bytes(msgspec.json.format(msgspec.json.encode(FITTED)) + b"\n")
    if args.leave_out:
        figures = []
        for each in sets:
            others = [other for other in sets if not each.shares_questions(other)]
            fit(others, units.EQUAL, with_passages=each.has_quotes)
            figures.append(each.figure())
        report("left out of the fit", figures)


if __name__ == "__main__":
    main()
