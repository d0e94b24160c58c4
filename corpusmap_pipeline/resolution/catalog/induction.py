"""Proposes types from several samples, merges them, and drops what the corpus does not bear out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.resolution.catalog.types import EntityType, implied, usual
from corpusmap_pipeline.resolution.catalog.typing import Typer
from corpusmap_pipeline.resolution.profile import Name
from corpusmap_pipeline.resolution.words import Words


@dataclass(frozen=True)
class Tuning:
    samples_agreeing: int = 2
    names_for_a_new_type: int = 5
    most_new_types: int = 8
    names_for_one_stray: int = 400  # a usual kind needs one name in this many
    examples: int = 5


TUNING = Tuning()


def induce(samples: list[list[Name]], listed_kinds: set[str], words: Words) -> list[EntityType]:
    """`listed_kinds` are those of the corpus's directories, which need no sample."""
    types = [*map(usual, lexicon.kinds()), *_new_types(samples)]
    typer = Typer(types, words)
    members: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for sample in samples:
        for name in sample:
            kind = typer.choose([name])
            members[kind][name.name] += name.docs
    needed = (
        1 + len({name.key for sample in samples for name in sample}) // TUNING.names_for_one_stray
    )
    for each in types:
        names = members[each.name]
        each.examples = sorted(names, key=lambda name: (-names[name], name))[: TUNING.examples]
    return [t for t in types if len(members[t.name]) >= min(needed, 4) or t.name in listed_kinds]


def _new_types(samples: list[list[Name]]) -> list[EntityType]:
    names: defaultdict[str, set[str]] = defaultdict(set)
    agreeing: Counter[str] = Counter()
    everything = [name for sample in samples for name in sample]
    plurals = {name.name[:-1] for name in everything if re.fullmatch("[A-Z]+s", name.name)}
    for sample in samples:
        proposed = [(cue, name.key) for name in sample for cue in _proposals(name, plurals)]
        agreeing.update({cue for cue, _ in proposed})
        for cue, key in proposed:
            names[cue].add(key)
    taken = {cue.partition(" ")[2] for kind in lexicon.kinds() for cue in implied(f"kind {kind}")}
    taken |= lexicon.kinds().keys()
    types: dict[str, EntityType] = {}
    for cue in sorted(names, key=lambda cue: (-len(names[cue]), cue)):
        word = cue.partition(" ")[2]
        borne_out = (
            agreeing[cue] >= TUNING.samples_agreeing
            and len(names[cue]) >= TUNING.names_for_a_new_type
        )
        if borne_out and word not in taken and word not in lexicon.NOT_TYPES:
            types.setdefault(word, _described(cue)).cues.append(cue)
    return list(types.values())[: TUNING.most_new_types]


def _proposals(name: Name, plurals: set[str]) -> Iterator[str]:
    first = re.split("[ -]", name.name)[0]
    if name.form == "numbered":
        # A series of documents is written "RFC 2119", or has a field for its number.
        if (
            " " in name.name or "own number" in name.cues
        ) and first.lower() not in keys.well_known():
            yield f"family {first.lower()}"
        return
    # "SIG Node" is one of the "SIGs", and "sig-node" is what the field "sig" holds.
    is_counted = first != name.name and (first in plurals or f"field {first}" in name.cues)
    if is_counted and not (first.lower() in lexicon.GENERIC or first.lower() in keys.well_known()):
        yield f"first {first.lower()}"
    for cue in name.cues:
        kind, _, word = cue.partition(" ")
        is_noun = word not in lexicon.FUNCTION_WORDS and not word.endswith(("s", "ed", "ing"))
        if is_noun and (kind == "is" or (kind == "the" and name.form == "symbol")):
            yield f"head {word}"


def _described(cue: str) -> EntityType:
    kind, _, word = cue.partition(" ")
    if kind == "family":
        return EntityType(
            word, f"An item of the numbered series {word.upper()}.", "The same number."
        )
    if kind == "first":
        return EntityType(
            word, f'A thing whose name starts with "{word.upper()}".', "The same name."
        )
    return EntityType(word, f'A thing that the documents call "the ... {word}".', "The same name.")
