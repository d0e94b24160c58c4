"""A name's key, which its spellings share, and its form."""

import re
import unicodedata
from collections.abc import Container, Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import groupby

LONGEST_PART = 4  # words

VERSION = re.compile(r"(?:^v| )\d+\.\d")
_WORD = re.compile(r"[^\s/-]+")
_NUMBERED = re.compile(r"([A-Za-z][A-Za-z0-9]{0,9}?)[-_ ]#?(\d+(?:-\d+)*)")
_GLUED = re.compile(r"([a-z]{1,10})(\d+)")
_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_URL = re.compile(r"https?://(?:www\.)?([^#]*)", re.IGNORECASE)
_SYMBOL = re.compile(r"[_.]\w|[a-z]\w*[A-Z]|^[a-z]\w*-|[A-Z]{2}[a-z]{2}")
# A dot between digits, and the + or # that ends "C++" and "C#", are part of the name.
_SEPARATORS = re.compile(r"(?!(?<=\d)\.\d|(?<=[\w+])[+#]+$)[\W_]")
# Accents on Latin, Greek and Cyrillic letters. Other scripts' marks change the word.
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKES = dict(zip("łøđıħ", "lodih", strict=True))


class Form(StrEnum):
    """The shape of a name."""

    URL = "url"
    ADDRESS = "address"
    HANDLE = "handle"
    NUMBERED = "numbered"
    ACRONYM = "acronym"
    SYMBOL = "symbol"  # from code: camelCase, snake_case, kebab-case or dotted
    WORDS = "words"


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    for letter, plain in _STROKES.items():
        bare = bare.replace(letter, plain)
    return unicodedata.normalize("NFC", bare)


@lru_cache(1 << 17)
def key(name: str) -> str:
    """Fold away case, accents, spacing, leading zeros, "@", "The" and "Project"."""
    if url := _URL.match(name):
        return f"//{url[1].rstrip('/').lower()}"
    folded = fold(name).removeprefix("@")
    if numbered := _NUMBERED.fullmatch(folded) or _GLUED.fullmatch(folded):
        return "-".join([numbered[1], *(n.lstrip("0") or "0" for n in numbered[2].split("-"))])
    if _ADDRESS.fullmatch(folded) or (folded.startswith("__") and " " not in folded):
        return folded
    words = folded.replace("&", " and ").split()
    if len(words) > 1 and words[0] in ("the", "project"):
        del words[0]
    return _unmarked("".join(words))


def _unmarked(text: str) -> str:
    if text.isascii():
        return _SEPARATORS.sub("", text)
    return _SEPARATORS.sub(lambda m: m[0] if unicodedata.category(m[0])[0] == "M" else "", text)


@lru_cache(1 << 17)
def form(name: str) -> Form:
    if _URL.match(name):
        return Form.URL
    if "@" in name and " " not in name:
        return Form.HANDLE if name[0] == "@" else Form.ADDRESS
    if (numbered := _NUMBERED.fullmatch(name)) and numbered[1].isupper():
        return Form.NUMBERED
    if " " in name:
        return Form.WORDS
    if (
        name.removesuffix("s").isupper()
        and len(name) > 1 + name.endswith("s")
        and "_" not in name
        and len(name.replace(".", "")) <= 6
    ):
        return Form.ACRONYM
    return Form.SYMBOL if _SYMBOL.search(name) and not name.startswith(("Mc", "O'")) else Form.WORDS


@lru_cache(1 << 16)
def is_camel_case(name: str) -> bool:
    return form(name) is Form.SYMBOL and name.isalnum()


def undoubled(key: str) -> str:
    """With one letter for each run of the same letter."""
    return "".join(letter for letter, _ in groupby(key))


def known_parts(name: str, known: Container[str]) -> Iterator[tuple[int, str]]:
    """The longest runs of words in a name whose keys are known, with their offsets."""
    words, at = [word.span() for word in _WORD.finditer(name)], 0
    while at < len(words):
        for last in range(min(at + LONGEST_PART, len(words)) - 1, at - 1, -1):
            part = name[words[at][0] : words[last][1]]
            if key(part) in known:
                yield words[at][0], part
                at = last
                break
        at += 1
