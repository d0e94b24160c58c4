"""Proper names by their capitals, in any cased script. It needs no model."""

import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from functools import lru_cache

from corpusmap_pipeline.extraction.spans import Placement, Span, Type
from corpusmap_pipeline.names import keys, lexicon

LONGEST_NAME = 7  # words

_CAPITAL = "[{}]".format("".join(c for c in map(chr, range(0x2000)) if c.isupper()))
_REST = r"[\w\u0300-\u036f]"
_WORD = (
    rf"(?:{_CAPITAL}\.){{2,}}|{_CAPITAL}\.(?= {_CAPITAL})|(?:St|Mt|Mrs?|Ms|Dr|Prof)\.(?= )"
    # Not the start of an address or of a numbered identifier.
    rf"|(?!(?<![A-Z]{{3}} )[A-Z]{{2,4}} #?\d++(?!-\d)|[A-Z0-9]{{2,10}}-\d)"
    rf"{_CAPITAL}{_REST}{{0,40}}+(?:[-'’&]{_CAPITAL}{_REST}{{0,40}}+){{0,3}}+(?:\+\+|(?<=\b\w)#|\.js)?(?![@\w]|/[a-z])"
)
_JOINT = rf"(?:of the|of|&|{'|'.join(sorted(lexicon.PARTICLES))}) "
_RUN = re.compile(
    rf"(?={_CAPITAL})(?<![\w@\\])(?<!\w\.)(?:{_WORD})"
    rf"(?:[ \xa0](?:{_JOINT}){{0,2}}(?:{_WORD})){{0,24}}"
)
_AFTER_A_WORD = re.compile(r"(?:[^\W\d]|[,;%]|\d(?=\s))[\"'”’*_`]*\s?\s?[(\"'“‘\[*_`@]*$")
_AS_LABEL = re.compile(r"[*_]*:| \|")
_IN_HEADING = re.compile(r"(?:^#[^\n]*\n|\n[=~^-]{3}|\]\(#)[^\n]{0,4}\n?[^\n]{0,4}\Z", re.MULTILINE)
# Where a name's shape is enough to show that it is one.
NOWHERE, MID_SENTENCE, OUTSIDE_HEADINGS, ANYWHERE = -2, 0, 1, 2
# A name in a run of capitalised words: its offset, itself, what its shape shows, and its cues.
Piece = tuple[int, str, int, tuple[str, ...]]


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
        free = _is_mid_sentence(text, start)
        styled = _is_styled(text, start, end, free)
        for offset, name, shape, cues in pieces:
            sure = shape == ANYWHERE or (not styled and shape + (free or offset > 0) > MID_SENTENCE)
            yield Span(start + offset, name, sure, cues=cues)


def is_one_name(text: str) -> bool:
    """Whether the rules would find exactly this name."""
    return bool(_RUN.fullmatch(text)) and [each[1] for each in _pieces(text)] == [text]


def _is_mid_sentence(text: str, start: int) -> bool:
    """Only there does a capital show a name."""
    before = text[max(0, start - 7) : start]
    if before[-1:] == " " and before[-2:-1].islower():
        return True
    if "\n" in before:  # a wrapped line goes on from a lower-case word
        head, _, indent = before.rpartition("\n")
        wrapped = text.rfind("\n", max(0, start - 60), start - len(indent) - 1) < 0
        return wrapped and start > 60 and not indent.strip() and head[-1:].islower()
    return bool(_AFTER_A_WORD.search(before))


def _is_styled(text: str, start: int, end: int, free: bool) -> bool:
    """Capitals that fill a line or a cell, label what follows, or stand in a heading."""
    after = text[end : end + 1]
    if after == "-":
        return text[start:end].lower() in lexicon.MODIFIERS
    if not free or text[start - 1] in '\n"':
        return after in "\n]*" or bool(_AS_LABEL.match(text, end))
    return after in "\n]" and bool(_IN_HEADING.search(text, max(0, start - 80), end + 5))


@lru_cache(1 << 17)
def _pieces(run: str) -> tuple[Piece, ...]:
    if run.isupper() and " " in run and (known := list(_well_known_in(run))):
        return tuple(known)
    found: list[Piece] = []
    for words, titled in _split(list(re.finditer(r"\S+", run))):
        name = run[words[0].start() : words[-1].end()]
        if len(name) < 2 or len(words) > LONGEST_NAME:
            continue
        if keys.is_personal(name) or (titled and name.istitle() and not _is_plain(words[0][0])):
            found.append((words[0].start(), name, ANYWHERE, ("is person",)))
        else:
            cues = (
                ("named project",)
                if name.startswith("Project ") and not _is_plain(name[8:])
                else ()
            )
            found.append((words[0].start(), name, _shape(name, run), cues))
    return tuple(found)


def _well_known_in(headline: str) -> Iterator[Piece]:
    """Capitals throughout hide where names end, so only well-known ones can be told."""
    for start, name in keys.known_parts(headline, ChainMap(keys.well_known(), keys.peoples())):
        if not lexicon.is_common(name.lower()):
            yield start, name, ANYWHERE, ()


def _shape(name: str, run: str) -> int:
    if run.isupper() and (" " in run or len(run) > 6) and "." not in name:
        return ANYWHERE if keys.key(name) in keys.well_known() else NOWHERE
    first = name.partition(" ")[0]
    if first == name:
        return ANYWHERE if keys.form(name) in ("symbol", "acronym") else MID_SENTENCE
    return MID_SENTENCE if _is_plain(first) and first != "Project" else OUTSIDE_HEADINGS


def _is_plain(word: str) -> bool:
    return lexicon.is_common(word.lower()) or word.endswith(("ing", "ed", "ly", "ize"))


def _split(words: list[re.Match[str]]) -> Iterator[tuple[list[re.Match[str]], bool]]:
    """Cut a run at the words that belong to no name. Says too if an honorific stood before."""
    name: list[re.Match[str]] = []
    titled = False
    for at, word in enumerate(words):
        following = [each[0] for each in words[at + 1 :]]
        honorific = _is_honorific(word[0], following)
        if honorific or _is_outside(word[0], [each[0] for each in name], following):
            yield from _trimmed(name, titled)
            name, titled = [], honorific
        elif (
            name
            and _may_precede_a_person(name[-1][0])
            and keys.is_personal(" ".join([word[0], *following]))
        ):
            yield from _trimmed(name, titled)
            name, titled = [word], False
        else:
            name.append(word)
    yield from _trimmed(name, titled)


def _trimmed(name: list[re.Match[str]], titled: bool) -> Iterator[tuple[list[re.Match[str]], bool]]:
    """Without a last word that only joins, or that says what of the thing is meant ("Heron PR")."""
    while name and (not name[-1][0][0].isupper() or (len(name) > 1 and _is_an_aspect(name[-1][0]))):
        name.pop()
    if name:
        yield name, titled


def _may_precede_a_person(word: str) -> bool:
    """As in "Ask Mira Osei" and "Ghanaian Mira Osei"."""
    return _is_plain(word) or keys.key(word) in keys.peoples()


def _is_an_aspect(word: str) -> bool:
    lower = word.removesuffix("s").lower()
    is_kind = word in ("API", "SDK") or lower in lexicon.tails() or word.strip("IVX") == ""
    return word[:2].isupper() and lower in lexicon.GENERIC and not is_kind


def _is_honorific(word: str, following: list[str]) -> bool:
    return (
        word.lower().rstrip(".") in lexicon.HONORIFICS
        and bool(following)
        and following[0][0].isupper()
        and (word[-1] == "." or not lexicon.is_common(following[0].lower()))
    )


def _is_outside(word: str, name: list[str], following: list[str]) -> bool:
    if word == "of":  # "Bank of Ghana" is one name; "Mira Osei of Northwind" is two
        return not name or keys.is_personal(" ".join(name)) or not _takes_of(name[-1].lower())
    if not word[0].isupper():
        return not name
    lower = re.split("['’]", word.lower())[0] if word[:2] not in ("A'", "A’") else word
    if lower in lexicon.CALENDAR:  # "May" is also a surname
        return not (len(name) == 1 and keys.is_personal(f"{name[0]} {word}"))
    if lower in lexicon.OPENERS and not name and following:
        return not lexicon.is_common(following[0].lower())
    if word in ("US", "WHO") or (word == "A" and bool(name)):
        return False
    return lower in lexicon.FUNCTION_WORDS


def _takes_of(word: str) -> bool:
    is_role = lexicon.is_common(word) or word in lexicon.GENERIC or word in lexicon.HONORIFICS
    return word in lexicon.heads() or word in ("house", "board", "order", "office") or not is_role
