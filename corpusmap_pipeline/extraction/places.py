"""Where the name of a place, or the word for its people, means that place and where it does not."""

import re
from itertools import pairwise

from corpusmap_pipeline.extraction.spans import Span
from corpusmap_pipeline.names import keys, lexicon

_NEXT_WORD = re.compile(r"[ -](\w+|[^\w\s,.:;()])")
_OF_LANGUAGE = re.compile(r"language|speak|word|translat|version|grammar|text")
_SCORE = re.compile(r" (?:\d{1,3}\b(?![.,%]\d)|beats? |v |vs\.? )", re.IGNORECASE)
_OPPONENT = re.compile(r"\b(?:beat|v|vs\.?|against) $", re.IGNORECASE)
_CONTEST = re.compile(
    r"\b(?:beat|league|scorers?|half-?time|innings|standings|soccer|football|baseball|cricket|rugby)\b",
    re.IGNORECASE,
)


def read_places(text: str, spans: list[Span]) -> None:
    """`spans` are in the order of the text."""
    known, peoples = keys.well_known(), keys.peoples()
    places = []
    for span in spans:
        key = keys.key(span.surface)
        if key in peoples and not span.name:
            _people_or_language(text, span, peoples[key].names[0])
        elif key in known and known[key].type == "place":
            places.append(span)
    if places:
        _teams(text, places)
        _qualified_towns(text, spans)


def _people_or_language(text: str, span: Span, place: str) -> None:
    """ "French wine" is of France; "in French" is a language, and "the French" a people."""
    before = text[max(0, span.start - 12) : span.start].lower()
    after = _NEXT_WORD.match(text, span.end)
    following = after[1].lower() if after else ""
    is_noun = not after or following in lexicon.FUNCTION_WORDS or following.endswith("ed")
    if following == "people" or (is_noun and before.endswith(("the ", " a ", " an "))):
        span.name = f"{span.surface.title()} people"
    elif (
        is_noun or before.endswith(("speak ", "speaks ", "spoke ")) or _OF_LANGUAGE.match(following)
    ):
        span.name = f"{span.surface.title()} language"
    else:
        span.name = place
    span.sure, span.cues = True, ("label culture",) * (span.name != place)


def _teams(text: str, places: list[Span]) -> None:
    """In a report of "Ghana 2 Chile 1", those names are of teams throughout."""
    sides = {
        keys.key(span.surface)
        for span in places
        if _SCORE.match(text, span.end)
        or _OPPONENT.search(text, max(0, span.start - 9), span.start)
    }
    if sides and _CONTEST.search(text):
        for span in places:
            if (key := keys.key(span.surface)) in sides:
                span.name = f"{keys.well_known()[key].names[0]} team"
                span.sure, span.cues = True, ("is team",)


def _qualified_towns(text: str, spans: list[Span]) -> None:
    """In "Salem, Oregon" the state is part of the town's name, and shows that it is a town."""
    known = keys.well_known()
    for town, region in pairwise(spans):
        if region.start - town.end != 2 or text[town.end] != ",":
            continue
        first, key = known.get(keys.key(town.surface)), keys.key(region.surface)
        second = known.get(f"{key}state") or known.get(key)
        plain = bool(town.cues) or lexicon.is_common(town.surface.lower().rpartition(" ")[2])
        is_town = first.type == "place" and not first.is_region if first else not plain
        in_a_list = text.startswith((" and", " or"), region.end)
        if second and second.is_region and is_town and not in_a_list and town.surface.istitle():
            town.name, town.surface = town.name or town.surface, text[town.start : region.end]
            town.cues, town.sure = ("is city",), True
            region.name, region.sure = second.names[0], True
