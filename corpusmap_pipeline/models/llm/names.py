"""Asks what a text names, and turns the reply into exact spans."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import msgspec
from ahocorasick_rs import AhoCorasick

from corpusmap_pipeline.extraction.spans import Claim, ClaimKind, Span, Type
from corpusmap_pipeline.models.llm.prompts import Request, instructions
from corpusmap_pipeline.models.spotting import looks_like_a_name
from corpusmap_pipeline.names import keys

UNTYPED = "other"
LONGEST_NAME = 100  # characters
_WHITE = re.compile(r"\s")


class Thing(msgspec.Struct):
    name: str
    type: str
    other_names: list[str]


class Named(msgspec.Struct):
    things: list[Thing]


def requests(
    texts: Iterable[tuple[str, Sequence[int]]], types: Sequence[Type]
) -> list[Request[Named]]:
    """One for each text, given with the documents that it comes from."""
    prompt = instructions("mentions", types=types, untyped=UNTYPED)
    choices = {"type": [*(each.name for each in types), UNTYPED]}
    return [Request(prompt, text, Named, docs, choices) for text, docs in texts]


def spans(text: str, things: Iterable[Thing], types: Sequence[Type]) -> list[Span]:
    """Every place where a name stands as whole words. One that stands nowhere is dropped."""
    things = list(things)
    places = _places(text, {name for each in things for name in _names(each)})
    labels = {each.name for each in types}
    owners: defaultdict[str, dict[str, str]] = defaultdict(dict)  # name: {main name: label}
    for thing in things:
        present = [name for name in _names(thing) if name in places]
        for name in present:
            owners[name].setdefault(present[0], thing.type if thing.type in labels else "")
    prototypes = {name: Span(0, name, looks_like_a_name(name)) for name in places}
    for name, mains in owners.items():
        prototypes[name].label = mains.get(name, next(iter(mains.values())))
        others = mains.keys() - {name}
        if (
            len(others) == 1 and prototypes[name].is_confident
        ):  # a name that two things bear joins neither
            _join(prototypes[name], prototypes[others.pop()])
    return [
        msgspec.structs.replace(
            prototypes[name], start=start, surface=text[start : start + len(name)]
        )
        for start, name in sorted((start, name) for name in places for start in places[name])
    ]


def _join(other: Span, main: Span) -> None:
    """Links a short form to its main name. Any other name becomes a claim for the registry."""
    if other.label == "person" or set(other.surface.split()) < set(main.surface.split()):
        other.name = main.surface
    else:
        is_acronym = keys.form(other.surface) is keys.Form.ACRONYM
        kind = ClaimKind.ACRONYM if is_acronym else ClaimKind.ALIAS
        main.claims += (Claim(kind, keys.key(other.surface)),)


def _names(thing: Thing) -> Iterator[str]:
    tidied = (" ".join(name.split()) for name in (thing.name, *thing.other_names))
    return (name for name in tidied if 1 < len(name) <= LONGEST_NAME and keys.key(name))


def _places(text: str, names: set[str]) -> dict[str, list[int]]:
    """Where each name starts. The longest wins, so "Mira" is not found within "Mira Osei"."""
    if not names:
        return {}
    patterns, places, reach = sorted(names), defaultdict(list), 0
    matches = AhoCorasick(patterns).find_matches_as_indexes(_WHITE.sub(" ", text), overlapping=True)
    for which, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
        if start >= reach and not (_is_within_a_word(text, start) or _is_within_a_word(text, end)):
            places[patterns[which]].append(start)
            reach = end
    return dict(places)


def _is_within_a_word(text: str, at: int) -> bool:
    """Whether an offset splits a word. In scripts without letter case it never does."""
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and all(c.lower() != c.upper() or c.isdigit() or c == "_" for c in pair)
