"""The signals of a name that come from counts alone, worked out for many names at once."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np
from numpy import log1p, maximum, minimum
from numpy.typing import NDArray

from corpusmap_pipeline.extraction.spans import CueKind
from corpusmap_pipeline.names import dictionary, lexicon
from corpusmap_pipeline.resolution.candidates import Candidate
from corpusmap_pipeline.resolution.usage import Usage

# The weights were fitted on corpora of up to this size. In a larger one, the best known names
# would otherwise be marked down for their very number.
MOST_DOCUMENTS = 5000
Column = NDArray[np.float64]
Columns = dict[str, Column]
_SHOWS_A_KIND = (CueKind.HEAD, CueKind.DEFINED_AS, CueKind.FIELD)


class Counts:
    """The counts of some candidates, with an array for each."""

    def __init__(self, names: Sequence[Candidate]) -> None:
        def column(count: str) -> Column:
            return np.fromiter(map(attrgetter(count), names), float)

        self.docs, self.confident = column("docs"), column("confident")
        self.reach, self.as_value = column("reach"), column("as_value")
        self.qualified, self.abbreviated = column("qualified"), column("abbreviated")
        self.plurals = column("plural_count")
        self.used, self.lower = column("use.docs"), column("use.lower_docs")
        self.times, self.counted = column("use.times"), column("use.counted")
        self.bare, self.measured = column("use.bare"), column("use.measured")
        self.versioned = column("use.versioned")
        self.labels, self.whole = column("in_labels.labels"), column("in_labels.whole")
        self.paths, self.repeats = column("in_labels.paths"), column("in_labels.repeats")
        self.spread = maximum(self.docs, self.used)
        by_kind = np.array([[*name.by_kind.values()] for name in names], float)
        self.cues: dict[CueKind, Column] = dict(zip(CueKind, by_kind.T, strict=True))
        self.called = np.fromiter(map(_called_a_kind, names), float)


def _called_a_kind(name: Candidate) -> int:
    return sum(
        count
        for cue, count in name.cues.items()
        if cue.kind in _SHOWS_A_KIND
        and (cue.word in lexicon.heads() or cue.word in lexicon.fields())
    )


def _share(part: Column, whole: Column) -> Column:
    return np.clip(part / whole, 0, 1)


def capitals(each: Counts, is_prose: float) -> Columns:
    """A name keeps its capital in the middle of a sentence, and is not part of a longer one."""
    return {
        "base": np.ones_like(each.docs),
        "capitalised": each.confident / (each.confident + each.lower + 0.5),
        "confident documents": log1p(minimum(each.confident, 30)),
        "never in lower case in prose": np.where((each.docs > 0) & (each.lower == 0), is_prose, 0),
        "stands alone": _share(each.docs + 1, each.used - each.lower + 1),
        "own document in prose": minimum(1, each.cues[CueKind.OWN_TITLE]) * is_prose,
    }


def rarity(each: Counts, rarest: Column, is_one_word: NDArray[np.bool_], usage: Usage) -> Columns:
    """A thing's name is commoner here than in the language. `rarest` is on the Zipf scale."""
    keyness = np.log10(each.times + 1) + usage.zipf_of_one_use - maximum(rarest, 1)
    return {
        "rarest word": rarest / 3,
        "keyness": is_one_word * np.clip(keyness, -1, 3) / 2,
        "documents": log1p(minimum(each.spread, MOST_DOCUMENTS)) / 2,
        "in most documents": minimum(1, 2 * each.spread / (usage.documents + 100)),
        "commonplace": maximum(0, rarest - 4),
        "repeats within documents": log1p(each.times / (each.used + 2)),
    }


def grammar(each: Counts, language: str) -> Columns:
    """One counts and inflects a common noun. A name needs no article, and may have versions."""
    has_capitals = language in dictionary.CAPITALISE_NOUNS
    return {
        "counted": _share(10 * each.counted, each.times + 5),
        "counted, if nouns have capitals": has_capitals * _share(20 * each.counted, each.times + 5),
        "bare": _share(5 * each.bare, each.times + 5),
        "a unit": _share(each.measured, each.times + 3),
        "versioned": _share(20 * each.versioned, each.times + 10),
        "has a plural": _share(3 * each.plurals, each.times + each.plurals + 2),
        "seldom shown": 1 - _share(3 * (each.confident + 1), each.used - each.lower + 1),
    }


def structure(each: Counts) -> Columns:
    """Things are what documents are about, so they recur in different titles and headings."""
    cues, spread = each.cues, maximum(each.spread, 1)
    return {
        "labels": log1p(each.labels),
        "fills a label": log1p(each.whole),
        "paths": log1p(each.paths),
        "template heading": _share(each.repeats - 1, spread),
        "a state": _share(4 * (each.as_value - 2 * cues[CueKind.FIELD]), spread + 20),
        "mostly inside other names": _share(each.reach - 2 * spread, 3 * spread + 10),
        "ends a dotted name": log1p(minimum(each.qualified, minimum(spread // 4, 20))),
        "own document": minimum(1, cues[CueKind.OWN_TITLE]),
        "abbreviated": log1p(minimum(each.abbreviated, 5)),
        "field value": _share(cues[CueKind.FIELD], minimum(spread, 40)),
        "link text": _share(2 * cues[CueKind.LINK_TEXT], spread),
        "set as code": _share(2 * cues[CueKind.CODE], spread),
        "defined": _share(4 * cues[CueKind.DEFINED_AS], spread),
        "called a kind": _share(3 * (each.called + cues[CueKind.LABEL]), spread),
    }
