"""Proper names by their capitals, in any cased script. It needs no model."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from corpusmap_pipeline.mentions.spans import Span, Type
from corpusmap_pipeline.names import keys, lexicon

LONGEST_NAME = 7  # words

_CAPITAL = "[{}]".format("".join(c for c in map(chr, range(0x2000)) if c.isupper()))
_REST = r"[\w\u0300-\u036f]"
_WORD = (
    rf"(?:{_CAPITAL}\.){{2,}}|{_CAPITAL}\.(?= {_CAPITAL})|(?:St|Mt|Mrs?|Ms|Dr|Prof)\.(?= )"
    # Not the start of an address or of a numbered identifier.
    rf"|(?![A-Z]{{2,4}} #?\d|[A-Z0-9]{{2,10}}-\d)"
    rf"{_CAPITAL}{_REST}{{0,40}}+(?:[-'’&]{_CAPITAL}{_REST}{{0,40}}+){{0,3}}+(?:\+\+|#|\.js)?(?![@\w])"
)
_JOINT = rf"(?:of the|of|&|{'|'.join(sorted(lexicon.PARTICLES))}) "
_RUN = re.compile(
    rf"(?={_CAPITAL})(?<![\w@\\])(?<!\w\.)(?:{_WORD})(?:[ \xa0](?:{_JOINT}){{0,2}}(?:{_WORD})){{0,24}}"
)
_AFTER_A_WORD = re.compile(r"(?:[^\W\d]|[,;%]|\d(?=\s))[\"'”’)\]*_`]*\s?\s?[(\"'“‘\[*_`@]*$")
_AS_LABEL = re.compile(r"[*_]*:")


class Rules:
    version = "rules"
    placement = "workers"

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        return [list(names_in(text)) for text in texts]


def create(run: object, types: Sequence[Type]) -> Rules:
    return Rules()


def names_in(text: str) -> Iterator[Span]:
    for run in _RUN.finditer(text):
        pieces = _pieces(run[0])
        if not pieces:
            continue
        start = run.start()
        free = _is_mid_sentence(text, start)
        styled = not free and _is_heading(text, start, run.end())
        for offset, name, by_shape, cues in pieces:
            sure = by_shape == 2 or (not styled and by_shape + (free or offset > 0) >= 1)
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


def _is_heading(text: str, start: int, end: int) -> bool:
    """Capitals that fill a line, a link's text or a table cell, or that label what follows."""
    return (
        text[end : end + 1] in "\n]*"
        or text[end : end + 2] == " |"
        or bool(_AS_LABEL.match(text, end))
    )


@lru_cache(1 << 17)
def _pieces(run: str) -> tuple[tuple[int, str, int, tuple[str, ...]], ...]:
    """The names in a run of capitalised words: offset, name, what its shape shows, and cues.

    The shape shows a name anywhere (2), outside headings (1), mid-sentence (0) or never (-2).
    """
    found = []
    for words, titled in _split(list(re.finditer(r"\S+", run))):
        name = run[words[0].start() : words[-1].end()]
        if len(name) > 1 and len(words) <= LONGEST_NAME:
            personal = keys.is_personal(name) or (titled and keys.form(name) == "words")
            personal &= (
                not name.isupper() and not lexicon.is_common(words[0][0].lower())
            ) or keys.is_personal(name)
            cues = ("is person",) if personal else ()
            found.append((words[0].start(), name, 2 if personal else _shape(name, run), cues))
    return tuple(found)


def _shape(name: str, run: str) -> int:
    if run.isupper() and (" " in run or len(run) > 6) and "." not in name:
        return -2
    first = name.partition(" ")[0]
    if first == name:
        return 2 if keys.form(name) in ("symbol", "acronym") else 0
    plain = lexicon.is_common(first.lower()) or first.endswith(("ing", "ed", "ly"))
    return 0 if plain and first != "Project" else 1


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
        elif name and _starts_a_person(name, " ".join([word[0], *following])):
            yield from _trimmed(name, titled)
            name, titled = [word], False
        else:
            name.append(word)
    yield from _trimmed(name, titled)


def _trimmed(name: list[re.Match[str]], titled: bool) -> Iterator[tuple[list[re.Match[str]], bool]]:
    while name and not name[-1][0][0].isupper():
        name.pop()
    if name:
        yield name, titled


def _is_honorific(word: str, following: list[str]) -> bool:
    return (
        word.lower().rstrip(".") in lexicon.HONORIFICS
        and bool(following)
        and following[0][0].isupper()
        and (word[-1] == "." or not lexicon.is_common(following[0].lower()))
    )


def _is_outside(word: str, name: list[str], following: list[str]) -> bool:
    lower = re.split("['’]", word.lower())[0] if word[:2] not in ("I'", "I’") else "i"
    if word == "of":  # "Bank of Ghana" is one name; "Mira Osei of Northwind" is two
        return not name or keys.is_personal(" ".join(name)) or not _takes_of(name[-1].lower())
    if not word[0].isupper():
        return not name
    if lower in lexicon.CALENDAR:  # "May" and "April" are also names
        return not (name and keys.is_personal(" ".join([*name, word])) and len(name) == 1)
    if lower == "us" or (len(word) > 1 and word.isupper() and not following and not name):
        return word != "US" and lower in lexicon.FUNCTION_WORDS and word != "WHO"
    return lower in lexicon.FUNCTION_WORDS and (
        not name or word == "I" or word.isupper() > (len(word) == 1)
    )


def _takes_of(word: str) -> bool:
    return (
        word in lexicon.heads()
        or not (lexicon.is_common(word) or word in lexicon.GENERIC or word in lexicon.HONORIFICS)
        or word in ("house", "board", "state", "order", "office")
    )


def _starts_a_person(before: list[re.Match[str]], rest: str) -> bool:
    """In "Ask Mira Osei" the capital of the first word comes from its position."""
    last = before[-1][0].lower()
    return keys.is_personal(rest) and (lexicon.is_common(last) or last.endswith(("ing", "ed")))
