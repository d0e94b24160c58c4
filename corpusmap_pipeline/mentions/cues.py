"""What the words around a name say about its type and its part in the document."""

import re
from functools import cache
from itertools import pairwise

from corpusmap_pipeline.mentions.spans import Span
from corpusmap_pipeline.names import keys, lexicon

_AFTER = re.compile(
    r"""[`*"”]{0,2}(?:
      (?:\s?\([^()\n]{0,120}\))?(?:\ (?:is|was)\ (?:an?|the|our)|,\ (?:an?|our))\ (?P<phrase>[\w ,-]{3,90})
    | \ (?P<word>[a-z]{3,20})\b
    | (?P<colon>:\ )
    )""",
    re.VERBOSE,
)
_PHRASE_END = re.compile(
    r"\b(?:that|which|who|where|for|of|in|on|to|with|by|from|and|or|as|at|but|we|\w{2,}ed(?= \w\w\b| for| with| from| around)|\w{3,}ing(?= the| an?\b))\b|,(?= \w+(?:ing|ed)\b)"
)
_HEAD_BEFORE = re.compile(
    r"\b(customer|company|project|product|ticket|vendor|service) [`'\"“]?$", re.I
)
_AS_NOUN = re.compile(r"[,.:;)]| (?:[Ll]anguage|speak|word|translat|version|is\b|as\b|and\b|or\b)")
_AGAINST = re.compile(r" (?:\d{1,3}|beats?|v|vs\.?) ", re.IGNORECASE)
_CONTEST = re.compile(r"\b(?:beat|scorers?|half-?time|innings|standings|league)\b", re.IGNORECASE)
_AS_LANGUAGE = re.compile(r"(?:\bin|into|from|speaks?|spoken?|speaking|learn\w*) $")


def add_cues(text: str, span: Span) -> None:
    start = span.start
    before = text[max(0, start - 12) : start]
    after = _AFTER.match(text, start + len(span.surface))
    if after is None:
        pass
    elif after["word"]:
        if before.rstrip('`*"“').endswith(("the ", "The ", "our ", "Our ")):
            span.cues += (f"the {after['word']}",)
    elif after["phrase"]:
        # "X is a ..." defines X only where X is the subject.
        is_object = before.rstrip('`*"“').endswith(
            (" of ", " in ", " for ", " to ", " with ", " on ")
        )
        if not is_object and (span.sure or after[0][0] != ","):
            span.cues += _defined_as(after["phrase"])
    elif before[-1:] in "\n" and "is person" in span.cues:
        span.role = "speaker"
    if (
        before[-2:-1] in "rytde "
        and span.surface[-1].islower()
        and (head := _HEAD_BEFORE.search(before))
    ):
        span.cues += (f"the {head[1].lower()}",)
    if (place := _demonyms().get(span.surface.lower())) and not span.name:
        # "French wine" is of France; "in French" is a language.
        is_language = _AS_LANGUAGE.search(before) or _AS_NOUN.match(text, span.end)
        span.name, span.sure = f"{span.surface.title()} language" if is_language else place, True
        span.cues = ("label language",) if is_language else ()


def qualified_towns(text: str, spans: list[Span]) -> None:
    """In "Salem, Oregon" the state is part of the town's name, and shows that it is a town."""
    known = keys.well_known()
    for town, region in pairwise(spans):
        if region.start - town.start == len(town.surface) + 2 and text[region.start - 2] == ",":
            first, second = (known.get(keys.key(each.surface)) for each in (town, region))
            is_town = (
                first.type == "place" and not first.is_region
                if first
                else not town.cues
                and not lexicon.is_common(town.surface.lower().rpartition(" ")[2])
            )
            in_a_list = text.startswith((" and", " or"), region.end)
            if second and second.is_region and is_town and not in_a_list and town.surface.istitle():
                town.name, town.surface = town.name or town.surface, text[town.start : region.end]
                town.cues, town.sure = ("is city",), True


def sides_in_a_contest(text: str, spans: list[Span]) -> None:
    """In "Ghana beat Chile" and "Ghana 2 Chile 1" the names are of teams, not of places."""
    sides = [
        span
        for first, second in pairwise(spans)
        if second.start - first.start - len(first.surface) < 10
        and _AGAINST.fullmatch(text, first.end, second.start)
        for span in (first, second)
    ]
    if sides and _CONTEST.search(text):
        for span in sides:
            known = keys.well_known().get(keys.key(span.name or span.surface))
            if known and known.type == "place":
                span.name, span.cues, span.sure = f"{known.names[0]} team", ("is team",), True


def _defined_as(phrase: str) -> tuple[str, ...]:
    """The head of a noun phrase is its last word before a clause or a preposition."""
    words = _PHRASE_END.split(phrase, maxsplit=1)[0].replace(",", " ").split()
    head = words[-1] if words else ""
    return (f"is {head}",) if head.isalpha() and head.islower() and len(head) > 2 else ()


@cache
def _demonyms() -> dict[str, str]:
    return {
        people.lower(): place.names[0]
        for place in keys.well_known().values()
        for people in place.demonyms
    }
