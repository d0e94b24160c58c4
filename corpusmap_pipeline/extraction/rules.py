"""Nominates runs of capitalised words, in any cased script. It needs no model.

It errs on the side of too many: resolution weighs each name against the whole corpus.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from corpusmap_pipeline.extraction.spans import (
    PERSON,
    PERSONAL_NAME,
    Cue,
    CueKind,
    Placement,
    Span,
    Type,
)
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon, people
from corpusmap_pipeline.names.keys import Form

LONGEST_NAME = 7  # words
WRAPPED_CHARS = 60  # a shorter line was not ended by wrapping
_CAPITAL = "[{}]".format("".join(c for c in map(chr, range(0x2000)) if c.isupper()))
_REST = r"[\w\u0300-\u036f]"
_WORD_AFTER_CAPITAL = (
    r"[a-z]{1,40}+(?=[ ,\n])"  # the usual word, which the last form takes longer to match
    rf"|\.(?:{_CAPITAL}\.)++(?:{_CAPITAL}\b)?|\.(?= {_CAPITAL})"
    r"|[a-z]{1,3}+\.(?= )(?:(?<=St\.|Mt\.|Mr\.|Ms\.|Dr\.)|(?<=Mrs\.|Mme\.|Sra\.)|(?<=Prof\.))"
    # Not the start of an address or of a numbered identifier.
    r"|(?!(?<=[A-Z])(?:(?<![A-Z]{3} .)[A-Z]{1,3} #?\d++(?!-\d)|[A-Z0-9]{1,9}-\d))"
    rf"{_REST}{{0,40}}+(?:[-'’&]{_CAPITAL}{_REST}{{0,40}}+){{0,3}}+"
    r"(?:\+\+|(?<=\b\w)#)?(?![@\w]|/[a-z])"
)
# These particles are no English words, so they can only join the parts of a name.
_PARTICLES = "al|bin|da|de|del|della|den|der|di|dos|du|el|ibn|la|le|ten|ter|van|von|y"
# It opens with the capital itself, since `re` then passes over all other characters quickly.
_RUN = re.compile(
    rf"{_CAPITAL}(?<![\w@\\].)(?<!\w\..)(?:{_WORD_AFTER_CAPITAL})"
    rf"(?:[ \xa0](?:(?:of the|of|&|{_PARTICLES}) ){{0,2}}"
    rf"{_CAPITAL}(?:{_WORD_AFTER_CAPITAL})){{0,24}}(?: e\. ?V\b)?"
)
_AFTER_A_WORD = re.compile(r"(?:[^\W\d]|[,;%]|\d(?=\s))[\"'”’*_`]*\s?\s?[(\"'“‘\[*_`@]*$")
_APOSTROPHE = re.compile("['’]")
_AS_LABEL = re.compile(r"[*_]*:| \|")
_NEXT_LINE = re.compile(rf"\n[ >]{{0,8}}({_CAPITAL}[a-z]+)(?![:\w])")
_IN_HEADING = re.compile(r"(?:^#[^\n]*\n|\n[=~^-]{3}|\]\(#)[^\n]{0,4}\n?[^\n]{0,4}\Z", re.MULTILINE)


class Piece(NamedTuple):
    """A name within a run of capitalised words."""

    offset: int
    surface: str
    shows_itself: bool = False  # its shape shows a name wherever it stands
    is_shouted: bool = False  # capitals throughout show nothing
    cues: tuple[Cue, ...] = ()
    name: str = ""


class Rules:
    version = "rules"
    is_model = False
    placement = Placement.WORKERS

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        return [list(names_in(text)) for text in texts]


def create(run: object, types: Sequence[Type]) -> Rules:
    return Rules()


def names_in(text: str) -> Iterator[Span]:
    for run in _RUN.finditer(text):
        pieces = _pieces(run[0])
        if not pieces:
            continue
        start, end = run.span()
        is_inner = _is_mid_sentence(text, start)
        is_doubtful = _is_styled(text, start, end, is_inner) or _is_cut(text, end)
        for offset, surface, shows_itself, is_shouted, cues, name in pieces:
            by_capital = (is_inner or offset > 0) and not (is_doubtful or is_shouted)
            yield Span(start + offset, surface, shows_itself or by_capital, name=name, cues=cues)


def _is_mid_sentence(text: str, start: int) -> bool:
    """Only there does a capital show a name."""
    if start > 1 and text[start - 1] == " ":
        if (last := text[start - 2]).islower():
            return True
        if last == ".":
            return False
    before = text[max(0, start - 7) : start]
    if "\n" in before:  # a wrapped line goes on from a lower-case word
        head, _, indent = before.rpartition("\n")
        wrapped = text.rfind("\n", max(0, start - WRAPPED_CHARS), start - len(indent) - 1) < 0
        return wrapped and start > WRAPPED_CHARS and not indent.strip() and head[-1:].islower()
    return bool(_AFTER_A_WORD.search(before))


def _is_styled(text: str, start: int, end: int, is_inner: bool) -> bool:
    """Whether the capitals fill a line or a cell, label what follows, or stand in a heading."""
    after = text[end : end + 1]
    if after == "-":
        return text[start:end].lower() in lexicon.MODIFIERS
    if not is_inner or text[start - 1] in '\n"':
        return after in "\n]*" or bool(_AS_LABEL.match(text, end))
    return after in "\n]" and bool(_IN_HEADING.search(text, max(0, start - 80), end + 5))


def _is_cut(text: str, end: int) -> bool:
    """Whether the name seems to go on in the next line of wrapped text."""
    rest = _NEXT_LINE.match(text, end)
    return bool(
        rest
        and text.rfind("\n", max(0, end - WRAPPED_CHARS), end) < 0
        and rest[1].lower() not in lexicon.FUNCTION_WORDS
    )


@lru_cache(1 << 17)
def _pieces(run: str) -> tuple[Piece, ...]:
    if run.isalpha():  # most runs are one word
        is_name = len(run) > 1 and not _is_outside(run, [], [])
        return (_piece(run, 0, run),) if is_name else ()
    found = []
    for words in _split(list(re.finditer(r"\S+", run))):
        start = words[0].start()
        surface = run[start : words[-1].end()]
        if len(surface) > 1 and len(words) <= LONGEST_NAME:
            found.append(_piece(run, start, surface))
    return tuple(found)


def _piece(run: str, start: int, surface: str) -> Piece:
    title = run[:start].rstrip().rpartition(" ")[2]
    if title.lower().rstrip(".") in people.forms_of_address() and not surface.isupper():
        name = "" if " " in surface else f"{title} {surface}"
        return Piece(start, surface, shows_itself=True, cues=(PERSON,), name=name)
    if people.is_personal(surface):
        return Piece(start, surface, shows_itself=True, cues=(PERSONAL_NAME,))
    if run.isupper() and (" " in run or len(run) > 6) and "." not in surface:
        is_known = keys.key(surface) in gazetteer.well_known()
        return Piece(start, surface, shows_itself=is_known, is_shouted=True)
    first, _, rest = surface.partition(" ")
    if first == "Project" and rest and " " not in rest:
        is_phrase = dictionary.zipf(rest.lower()) > 4 and dictionary.is_word(rest.lower())
        return Piece(start, surface, cues=() if is_phrase else (Cue(CueKind.HEAD, "project"),))
    if rest:
        return Piece(start, surface, shows_itself=not any(map(_is_plain, surface.split())))
    return Piece(start, surface, shows_itself=keys.form(surface) in (Form.SYMBOL, Form.ACRONYM))


def _is_plain(word: str) -> bool:
    return dictionary.is_everyday(word.lower())


def _split(words: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    """Cut a run at the words that belong to no name, and before a person's name."""
    name: list[re.Match[str]] = []
    written = [word[0] for word in words]
    for at, word in enumerate(words):
        so_far, following = written[at - len(name) : at], written[at + 1 :]
        if _is_outside(word[0], so_far, following):
            yield from _trimmed(name)
            name = []
        elif name and _starts_a_person(so_far, [word[0], *following]):
            yield from _trimmed(name)
            name = [word]
        else:
            name.append(word)
    yield from _trimmed(name)


def _trimmed(name: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    while name and name[-1][0].islower():
        name.pop()
    if name:
        yield name


def _starts_a_person(before: list[str], rest: list[str]) -> bool:
    """As in "Ask Mira Osei", where the whole is no personal name."""
    rest = rest[: rest.index("of")] if "of" in rest else rest
    is_part = before[-1].islower() or people.is_personal(" ".join([before[-1], *rest]))
    is_opener = len(before) == 1 and not people.may_be_surname(before[0])
    if is_opener and dictionary.zipf(before[0]) > 5.2 and len(rest) == 2:
        return people.is_personal(" ".join(rest)) or (
            people.is_listed_surname(rest[1]) and not _is_plain(rest[1]) and not is_part
        )
    return (
        people.is_personal(" ".join(rest))
        and not is_part
        and (is_opener or not rest[0].endswith("."))
    )


def _is_outside(word: str, name: list[str], following: list[str]) -> bool:
    if word == "of":  # "Bank of Ghana" is one name; "Mira Osei of Northwind" is two
        head = name[-1].lower() if name else ""
        return not name or people.is_personal(" ".join(name)) or head in people.TITLES
    if not word[0].isupper():
        return not name
    lower = _APOSTROPHE.split(word.lower())[0] if word[:2] not in ("A'", "A’") else word
    if following and _is_title(lower.rstrip("."), following):
        return True
    if lower in lexicon.CALENDAR or lower in lexicon.FUNCTION_WORDS:
        # "May" and "Will" are also names of people.
        whole = [*name, word] if name else [word, *following]
        is_acronym = word in ("US", "WHO") or (word == "A" and bool(name))
        return not (is_acronym or people.is_personal(" ".join(whole)))
    return False


def _is_title(word: str, following: list[str]) -> bool:
    if word in people.forms_of_address():
        return following[0][0].isupper()
    is_office = word in people.TITLES and _is_plain(word) and not people.is_given_name(word)
    is_surname = people.is_listed_surname(following[0]) and not _is_plain(following[0])
    return is_office and is_surname and len(following) == 1
