"""Speakers' turns in transcripts, minutes and chat logs.

A name that opens a line looks just like a label such as "Risks:". So lines are first gathered
by the style of their label. A style counts only if most of its lines show a person or spoken words.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from corpusmap_pipeline.names import lexicon, people
from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.text.markup import Spans

_WORDS = {group: frozenset(members) for group, members in words.groups("speech").items()}
_SAID_CHARS = 400
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_NUMBERED = re.compile(r"(?:unknown )?(?:speaker|sprecher|locuteur|hablante)[ _]?\d*", re.I)

_TIME = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:[ ]?[AaPp][Mm])?"
_URL = r"\(\s?http[^()\n]{0,300}\)"
_STAMP = rf"[\[(]?(?:(?P<day>\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}),?[ T])?{_TIME}Z?[\])]?(?:{_URL})?"
_PART = r"[^\W_](?:[\w'’.-]{0,30}[^\W_])?\.?"
_LINE = re.compile(
    rf"""^(?:[ \t]{{0,12}}(?P<bullet>[-*+>][ ]{{1,3}})|[ \t]{{0,3}})
    (?P<stamp>{_STAMP}[ \t]{{1,8}}(?:-[ ])?)?
    (?:<[ @+%]?(?P<nick>[^\W\d][\w|^`.\[\]-]{{0,30}})>:?[ \t]
    | (?P<bold>\[?(?:\*\*|__)[ ]?\[?)?(?:From[ \t]{{1,3}})?@?
      (?P<name>(?!\d){_PART}(?:,?[ ](?!to[ ]|\d+:\d){_PART}){{0,4}})
      (?P<tail>(?:
          [ \t]{{0,4}}(?P<time>[\[(_`]{{0,3}}{_TIME}[\])_`]{{0,3}})
        | \]?{_URL} | [ ]?\([^()\n]{{1,60}}\) | [ ]?\[[^\[\]\n]{{1,40}}\]
        | [ ]{{1,2}}to[ ]{{1,2}}Everyone
        | (?(bold)[ ][-–][^*\n]{{0,40}}(?=\*\*)|(?!))
        | (?P<closed>(?P<inner>[ ]?:)?[ ]?(?:\*\*|__))
      ){{0,6}})
      (?P<end>[ ]?:(?=\s|\Z)|(?(stamp)\t(?=\S)|(?!))|[ \t]*$|[ ]?[-–—][ ])?
    )""",
    re.MULTILINE | re.VERBOSE,
)
_SPEECH_BELOW = re.compile(r"\n\s{0,20}(?:[-*+] )?(?:(?:[^\s(#]{1,30} ){4}|[^\n(#]{1,99}[.?!]\s)")
_HTML_TAG = re.compile(r"br|hr|[abipu]|h\d|li|[ou]l|t[dhr]|div|span|pre|code|details|summary")


class LabelStyle(Enum):
    NICK = auto()  # <mira> words
    BOLD = auto()  # **Mira** words
    COLON = auto()  # Mira: words
    BULLET = auto()  # - Mira: words
    DASH = auto()  # Mira - words
    ALONE = auto()  # Mira, with her words on the next line


# Lists of attendees and of roles look the same, but name nobody twice.
_LIST_LIKE = (LabelStyle.DASH, LabelStyle.ALONE)


class Turn(NamedTuple):
    start: int
    speaker: str  # "" for a label that ends the turn before it
    day: str = ""  # as a chat log's line gives it


class _Line(NamedTuple):
    start: int
    end: int
    name: str
    style: LabelStyle
    is_timed: bool
    runs_on: bool  # the name is the subject of a sentence
    day: str


def find(text: str, passed_over: Spans) -> list[Turn]:
    """The turns in order."""
    written, text = text, text.replace("\xa0", " ")
    lines = [line for line in _lines(text) if line.start not in passed_over]
    styles: dict[LabelStyle, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for line, following in pairwise([*lines, None]):
        if line and may_be_name(line.name):
            end = min(line.end + _SAID_CHARS, following.start if following else len(text))
            is_spoken = not line.runs_on and (line.is_timed or _is_spoken(text[line.end : end]))
            styles[line.style][line.name].append(is_spoken)
    speakers = {style: _speakers(names, style) for style, names in styles.items()}
    everyone = set[str]().union(*speakers.values())
    turns: list[Turn] = []
    for line in lines:
        if line.name in (speakers.get(line.style, ()) if line.style in _LIST_LIKE else everyone):
            at = text.index(line.name, line.start)
            turns.append(Turn(line.start, written[at : at + len(line.name)], line.day))
        elif turns and turns[-1].speaker and _interrupts(text, line, speakers):
            turns.append(Turn(line.start, ""))
    return turns


def _lines(text: str) -> Iterator[_Line]:
    for match in _LINE.finditer(text):
        end = (match["end"] or "").strip()
        is_timed, runs_on = bool(match["time"]), False
        if match["nick"]:
            if _HTML_TAG.fullmatch(match["nick"].lower()):
                continue
            style = LabelStyle.NICK
        elif match["bold"] and match["closed"]:
            style = LabelStyle.BOLD
            runs_on = match["end"] is None and text[match.end() + 1 : match.end() + 2].islower()
            runs_on = runs_on and not (match["inner"] or is_timed)
        elif end == ":" or match["end"] == "\t" or (is_timed and match["end"] is not None):
            style = LabelStyle.BULLET if match["bullet"] else LabelStyle.COLON
        elif end:
            style = LabelStyle.DASH
        elif match["end"] is not None and _SPEECH_BELOW.match(text, match.end()):
            style = LabelStyle.ALONE
        else:
            continue
        name = match["nick"] or match["name"].removesuffix(".")
        yield _Line(*match.span(), name, style, is_timed, runs_on, match["day"] or "")


def _speakers(spoken: dict[str, list[bool]], style: LabelStyle) -> set[str]:
    """The speakers among one style's names; `spoken` says which of a name's lines are speech."""
    people = {name for name in spoken if has_given_name(name)}
    shown = sum(len(lines) if name in people else sum(lines) for name, lines in spoken.items())
    total = sum(map(len, spoken.values()))
    is_dialogue = len(spoken) > 1 and shown >= max(2, 0.4 * total)
    if style in _LIST_LIKE and not (is_dialogue and sum(len(spoken[n]) > 1 for n in people) > 1):
        return set()
    # Once each, uncommon words over sentences with "I" are as likely a list of topics.
    if not is_dialogue or not (people or total > len(spoken) or shown == total):
        return {name for name in people if any(spoken[name])}
    # In a verbatim transcript, a name that recurs or is a full name needs no more.
    is_verbatim = sum(map(sum, spoken.values())) > 2
    return people | {
        name
        for name, lines in spoken.items()
        if any(lines) or (is_verbatim and (len(lines) > 2 or " " in name))
    }


def _interrupts(text: str, line: _Line, speakers: dict[LabelStyle, set[str]]) -> bool:
    """Whether a line such as "Decision: ..." is the minute-taker's, and so ends a turn."""
    if line.runs_on or line.style in _LIST_LIKE or not speakers.get(line.style):
        return False
    return not _WORDS["label"].isdisjoint(_WORD.findall(line.name.lower()))


@lru_cache(1 << 12)
def may_be_name(name: str) -> bool:
    """Whether the words are shaped like a name or a handle, and are no label or everyday phrase."""
    if _NUMBERED.fullmatch(name):
        return True
    parts = [part for part in name.replace(",", "").split() if part not in _WORDS["particle"]]
    lowered = [part.lower() for part in parts]
    if not 0 < len(parts) <= 4 or len(name) < 2 or any(part[0].isdigit() for part in parts):
        return False
    if any(part in _WORDS["label"] for part in lowered[:1] + [p for p in lowered if len(p) > 2]):
        return False
    is_capitalised = not any(part[0].islower() for part in parts)
    if has_given_name(name):
        return is_capitalised or (len(parts) <= 2 and not any(map(lexicon.is_common, lowered[1:])))
    is_everyday = all(lexicon.is_common(word) for part in lowered for word in part.split("_"))
    return (is_capitalised or len(parts) == 1) and not is_everyday


def has_given_name(name: str) -> bool:
    first = name.rpartition(", ")[2].partition(" ")[0].lower()
    return people.is_given_name(first) or bool(_NUMBERED.fullmatch(name))


def _is_spoken(said: str) -> bool:
    paragraph = said.lstrip().partition("\n\n")[0].lower().replace("’", "'").replace("i.e", "")
    return not _WORDS["spoken"].isdisjoint(_WORD.findall(paragraph))
