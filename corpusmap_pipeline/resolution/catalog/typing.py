"""Chooses a name's type from the cues that the corpus gives."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.resolution.catalog.types import EntityType, implied
from corpusmap_pipeline.resolution.profile import Name
from corpusmap_pipeline.resolution.words import Words

# What one document's cue is worth, and the catalog's cues that can answer it.
WEIGHTS = {"label": 3, "field": 4, "is": 3, "the": 1}
ANSWERS = {"label": ("label",), "field": ("field",), "is": ("head", "job"), "the": ("head",)}
KINDS = {"is person": "person", "named project": "project", "has a domain": "organisation"}
OWN_WORD, WELL_KNOWN, BY_SHAPE = 30, 1000, 0.5
# "The Heron team" and "the Heron API" belong to Heron. They do not say what it is.
BELONGINGS = {"api", "backend", "cluster", "dashboard", "government", "manager", "sdk", "team"}

_LOWER_START = re.compile("[a-z]{3,}")
_WORDS = re.compile(r"[^\W_]+")


class Typer:
    def __init__(self, types: Sequence[EntityType], words: Words) -> None:
        self.words = words
        self.by_cue = {each: t.name for t in types for cue in t.cues for each in implied(cue)}
        self.by_cue |= {cue: t.name for t in types for cue in (*t.cues, f"label {t.name}")}

    def of_kind(self, kind: str) -> str | None:
        return self.by_cue.get(f"kind {kind}")

    def names_a_type(self, key: str) -> bool:
        """ "RFC" is what RFC 2119 is one of, and no thing itself."""
        return any(f"{cue} {key.removesuffix('s')}" in self.by_cue for cue in ("family", "first"))

    def choose(self, names: Sequence[Name]) -> str | None:
        """The type with the most evidence from all of one thing's names, the main one first."""
        votes: defaultdict[str, float] = defaultdict(float)
        # The more documents a name has, the more stray cues it takes to outweigh its shape.
        by_shape = BY_SHAPE * (1 + min(sum(name.docs for name in names), 400) / 8)
        shapes = (cue for name in names for cue in _shape(name, self.words))
        evidence = [each for name in names for each in _evidence(name)]
        for cue, weight in (*evidence, (next(shapes, ""), by_shape)):
            if found := self.by_cue.get(cue):
                votes[found] += weight
        return min(votes, key=lambda each: (-votes[each], each), default=None)


def _evidence(name: Name) -> Iterator[tuple[str, float]]:
    if name.form == "numbered":
        family = name.key.partition("-")[0]
        known = keys.well_known().get(family)
        yield f"family {family}", WELL_KNOWN
        yield (f"kind {known.type}" if known else "form numbered"), OWN_WORD
        return
    if known := keys.well_known().get(name.key):
        yield f"kind {known.type}", WELL_KNOWN
    if name.form in ("address", "handle"):
        yield f"form {name.form}", OWN_WORD
    yield from ((cue, OWN_WORD) for cue in _own_cues(name))
    for cue, count in name.cues.items():
        kind, _, word = cue.partition(" ")
        if cue in KINDS:
            yield f"kind {KINDS[cue]}", WEIGHTS["is"] * count
        elif kind in ANSWERS and not (kind == "the" and word in BELONGINGS):
            yield from ((f"{each} {word}", WEIGHTS[kind] * count) for each in ANSWERS[kind])


def _own_cues(name: Name) -> Iterator[str]:
    """What a name says of itself: "Heron Gateway", "Bank of Ghana", "SIG Node", "Acme Ltd"."""
    words = _WORDS.findall(name.name.lower().partition(" of ")[0])
    if "_" in name.name or keys.is_personal(name.name) or len(words) < 2 - (" of " in name.name):
        return
    yield f"first {words[0]}"
    if words[-1] in lexicon.LEGAL_SUFFIXES and name.form == "words":
        yield "kind organisation"
    else:
        yield f"head {words[0] if words[0] in ('team', 'lake') else words[-1]}"


def _shape(name: Name, usage: Words) -> Iterator[str]:
    words = name.name.split()
    if (
        name.form == "symbol"
        and len(name.name) < 6
        and name.name.isalpha()
        and name.name[-1].isupper()
    ):
        yield "form acronym"
    elif name.form == "symbol":
        # CamelCase that keeps to documents without code is a brand.
        verb = _LOWER_START.match(name.name)
        in_prose = 2 * name.cues.get("in prose", 0) > name.docs
        is_code = verb and (lexicon.is_common(verb[0]) or verb[0] in lexicon.GENERIC)
        yield "form brand" if in_prose and not is_code else "form symbol"
    elif name.form == "acronym":
        yield "form acronym"
    elif len(words) > 1 and (maker := keys.well_known().get(keys.key(words[0]))):
        if maker.type != "place":
            yield "kind technology"
    elif len(words) > 1 and words[-1].lower() in lexicon.tails():
        yield f"tail {words[-1].lower()}"
    elif len(words) > 1 and keys.form(words[0]) in ("symbol", "acronym"):
        yield "form brand"
    elif len(words) in (2, 3) and all(_may_be_a_surname(word, usage) for word in words):
        yield "form pair"


def _may_be_a_surname(word: str, usage: Words) -> bool:
    lower = word.lower()
    plain = usage.is_ordinary(lower) or lower in lexicon.heads() or lower in keys.well_known()
    return (word.istitle() and not plain) or lower in lexicon.PARTICLES
