"""What the words around a name say about its type."""

import re
from itertools import pairwise

from corpusmap_pipeline.extraction.spans import Claim, ClaimKind, Cue, CueKind, Span
from corpusmap_pipeline.names import gazetteer, keys, lexicon

_AFTER = re.compile(
    r"""[`*"”]{0,2}(?:
      (?:\]\([^()\s]{1,200}\))?(?:\s?\([^()\n]{0,120}\))?
      (?:\ (?:is|was)\ (?:an?|the|our)|,\ (?:an?|our))\ (?P<phrase>[\w ,-]{3,90})
    | \ (?P<word>[a-z]{3,20})\b
    | \ \((?P<tag>[a-z][a-z0-9]{3,20})\)
    | (?P<link>\][(\]\[])
    )""",
    re.VERBOSE,
)
_PHRASE_END = re.compile(
    r"\b(?:that|which|who|where|for|of|in|on|to|with|by|from|and|or|as|at|but|we"
    r"|\w{2,}ed(?= \w\w\b| for| with| from| around)|\w{3,}ing(?= the| an?\b))\b"
    r"|,(?= \w+(?:ing|ed)\b)"
)
_HEAD_BEFORE = re.compile(
    r"\b(customer|company|project|product|ticket|vendor|service) [`'\"“]?$", re.I
)
_PREPOSITIONS = (" of ", " in ", " for ", " to ", " with ", " on ")
_LINK_TEXT = Cue(CueKind.LINK_TEXT)


def add_cues(text: str, span: Span) -> None:
    start = span.start
    before = text[start - 12 if start > 12 else 0 : start]
    after = _AFTER.match(text, start + len(span.surface))
    if after is None:
        pass
    elif after.lastgroup == "word":
        if before.rstrip('`*"“').endswith(("the ", "The ", "our ", "Our ")):
            span.cues += (Cue(CueKind.HEAD, after["word"]),)
    elif after["phrase"]:
        # "X is a ..." defines X only where X is the subject.
        is_object = before.rstrip('`*"“[').endswith(_PREPOSITIONS)
        if not is_object and (span.is_confident or after[0][0] != ","):
            span.cues += _defined_as(after["phrase"])
    elif after["tag"]:
        span.claims += (Claim(ClaimKind.TAGGED, keys.key(after["tag"])),) * span.is_person
    elif before.endswith("["):
        span.cues += (_LINK_TEXT,)
        span.is_confident |= before.endswith("[[")
    if (
        before[-2:-1] in "rytde "
        and span.surface[-1].islower()
        and (head := _HEAD_BEFORE.search(before))
    ):
        span.cues += (Cue(CueKind.HEAD, head[1].lower()),)


def join_towns_to_regions(text: str, spans: list[Span]) -> None:
    """In "Salem, Oregon" the state is part of the town's name, and shows that it is a town."""
    known = gazetteer.well_known()
    for town, region in pairwise(spans):
        if text[region.start - 2] != "," or region.start - town.end != 2 or town.cues:
            continue
        first, second = known.get(keys.key(town.surface)), known.get(keys.key(region.surface))
        last_word = town.surface.lower().rpartition(" ")[2]
        is_town = (
            first.type == "place" and not first.is_region
            if first
            else last_word not in lexicon.heads()
        )
        in_a_list = text.startswith((" and", " or"), region.end)
        if second and second.is_region and is_town and not in_a_list and town.surface.istitle():
            town.name, town.surface = town.surface, text[town.start : region.end]
            town.cues, town.is_confident = (Cue(CueKind.HEAD, "city"),), True


def _defined_as(phrase: str) -> tuple[Cue, ...]:
    """The head of a noun phrase is its last word before a clause or a preposition."""
    words = _PHRASE_END.split(phrase, maxsplit=1)[0].replace(",", " ").split()
    head = words[-1] if words else ""
    is_noun = head.isalpha() and head.islower() and len(head) > 2
    return (Cue(CueKind.DEFINED_AS, head),) if is_noun else ()
