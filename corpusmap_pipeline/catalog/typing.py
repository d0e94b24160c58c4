"""Chooses a name's type from the cues that the corpus gives."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from corpusmap_pipeline.catalog.types import EntityType
from corpusmap_pipeline.names import keys, lexicon

# What one document's cue is worth, and the catalog's cues that can answer it.
WEIGHTS = {"label": 3, "field": 4, "is": 3, "the": 1}
ANSWERS = {"label": ("label",), "field": ("field",), "is": ("head", "job"), "the": ("head",)}
OWN_WORD, WELL_KNOWN, BY_FORM = 5, 100, 0.5
# "The Heron team" and "the Heron API" belong to Heron. They do not say what it is.
BELONGINGS = {"api", "backend", "cluster", "dashboard", "government", "manager", "sdk", "team"}

_WORDS = re.compile(r"[^\W_]+")


class Typer:
    def __init__(self, types: Iterable[EntityType]) -> None:
        self.by_cue = {cue: t.name for t in types for cue in (*t.cues, f"label {t.name}")}

    def of_kind(self, kind: str) -> str | None:
        return self.by_cue.get(f"kind {kind}")

    def votes(self, key: str, name: str, form: str, cues: Mapping[str, int]) -> Counter[str]:
        """The weight of evidence for each type."""
        votes: Counter[str] = Counter()
        for cue, weight in self._evidence(key, name, form, cues):
            if found := self.by_cue.get(cue):
                votes[found] += weight  # type: ignore[assignment]
        return votes

    def _evidence(
        self, key: str, name: str, form: str, cues: Mapping[str, int]
    ) -> Iterator[tuple[str, float]]:
        if form == "numbered":
            family = key.partition("-")[0]
            known = keys.well_known().get(family)
            yield f"family {family}", WELL_KNOWN
            yield (f"kind {known.type}" if known else "form numbered"), OWN_WORD
            return
        if known := keys.well_known().get(key):
            yield f"kind {known.type}", WELL_KNOWN
        yield f"form {form}", BY_FORM if form in ("symbol", "acronym") else OWN_WORD
        yield from ((cue, OWN_WORD) for cue in own_cues(name, form))
        for cue, count in cues.items():
            kind, _, word = cue.partition(" ")
            if cue == "is person":
                yield "kind person", WEIGHTS["is"] * count
            elif kind in ANSWERS and not (kind == "the" and word in BELONGINGS):
                yield from ((f"{each} {word}", WEIGHTS[kind] * count) for each in ANSWERS[kind])


def own_cues(name: str, form: str) -> Iterator[str]:
    """What a name says of itself: "Heron Gateway", "Bank of Ghana", "SIG Node", "Acme Ltd"."""
    words = _WORDS.findall(name.lower().partition(" of ")[0])
    if len(words) > 1 or " of " in name:
        yield f"first {words[0]}"
        if words[0] == "project":
            yield "head project"
        elif words[-1] in lexicon.LEGAL_SUFFIXES and form == "words":
            yield "kind organisation"
        elif words[0] in ("team", "lake"):
            yield f"head {words[0]}"
        elif "_" not in name and not keys.is_personal(name):
            yield f"head {words[-1]}"


def best(votes: Counter[str]) -> str | None:
    return min(votes, key=lambda name: (-votes[name], name), default=None)
