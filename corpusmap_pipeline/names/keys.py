"""A name's key, which its spellings share, and its form."""

import re
import unicodedata
from collections.abc import Container, Iterator
from functools import cache, lru_cache

from corpusmap_pipeline.names import lexicon

LONGEST_PART = 4  # words

_WORD = re.compile(r"[^\s/-]+")
_NUMBERED = re.compile(r"([A-Za-z][A-Za-z0-9]{0,9}?)[-_ ]#?(\d+(?:-\d+)*)")
_GLUED = re.compile(r"([a-z]{1,10})(\d+)")
_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_URL = re.compile(r"https?://(?:www\.)?([^#]*)", re.IGNORECASE)
_SYMBOL = re.compile(r"[_.]\w|[a-z]\w*[A-Z]|^[a-z]\w*-|[A-Z]{2}[a-z]{2}")
# A dot between digits, and the + or # that ends "C++" and "C#", are part of the name.
_SEPARATORS = re.compile(r"(?!(?<=\d)\.\d|(?<=[\w+])[+#]+$)[\W_]")
# Accents on Latin, Greek and Cyrillic letters. Other scripts' marks change the word.
_ACCENTS = dict.fromkeys(range(0x300, 0x370)) | str.maketrans("łøđıħ", "lodih")


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    bare = unicodedata.normalize("NFKD", text.casefold()).translate(_ACCENTS)
    return unicodedata.normalize("NFC", bare)


@lru_cache(1 << 17)
def key(name: str) -> str:
    """Fold away case, accents, spacing, leading zeros, "The", "Project" and a legal suffix."""
    if url := _URL.match(name):
        return f"//{url[1].rstrip('/').lower()}"
    folded = fold(name)
    if numbered := _NUMBERED.fullmatch(folded) or _GLUED.fullmatch(folded):
        return "-".join([numbered[1], *(n.lstrip("0") or "0" for n in numbered[2].split("-"))])
    if _ADDRESS.fullmatch(folded) or (folded.startswith("__") and " " not in folded):
        return folded
    words = folded.replace("&", " and ").split()
    if len(words) > 1 and words[0] in ("the", "project"):
        del words[0]
    if len(words) > 1 and words[0] == "saint":
        words[0] = "st"
    if len(words) > 1 and words[-1].replace(".", "") in lexicon.LEGAL_SUFFIXES:
        del words[-1]
    return _unmarked("".join(words))


def _unmarked(text: str) -> str:
    if text.isascii():
        return _SEPARATORS.sub("", text)
    return _SEPARATORS.sub(lambda m: m[0] if unicodedata.category(m[0])[0] == "M" else "", text)


@lru_cache(1 << 17)
def form(name: str) -> str:
    """`url`, `address`, `handle`, `numbered`, `acronym`, `symbol` or `words`."""
    if _URL.match(name):
        return "url"
    if "@" in name and " " not in name:
        return "handle" if name[0] == "@" else "address"
    if (numbered := _NUMBERED.fullmatch(name)) and numbered[1].isupper():
        return "numbered"
    if " " in name:
        return "words"
    if (
        name.removesuffix("s").isupper()
        and len(name) > 1 + name.endswith("s")
        and "_" not in name
        and len(name.replace(".", "")) <= 6
    ):
        return "acronym"
    return "symbol" if _SYMBOL.search(name) and not name.startswith(("Mc", "O'")) else "words"


@lru_cache(1 << 16)
def is_camel_case(name: str) -> bool:
    return form(name) == "symbol" and name.isalnum()


@lru_cache(1 << 16)
def is_personal(name: str) -> bool:
    """A known given name and a surname, with at most a middle name and particles between."""
    words = [word for word in fold(name).split() if word not in lexicon.PARTICLES]
    return (
        2 <= len(words) <= 3
        and words[0].partition("-")[0] in lexicon.GIVEN_NAMES
        and not any(word in lexicon.heads() and word != "park" for word in words[1:])
        and words[-1] not in lexicon.GENERIC
        and len(words[-1].rstrip(".")) > 1
        and words[-1].rstrip(".") not in lexicon.LEGAL_SUFFIXES
        and not (len(words) == 3 and lexicon.is_common(words[-1]))
        and form(name.rpartition(" ")[2]) == "words"
    )


@cache
def well_known() -> dict[str, lexicon.WellKnown]:
    return {key(name): each for each in lexicon.well_known() for name in each.names}


@cache
def peoples() -> dict[str, lexicon.WellKnown]:
    """Places, by the key of each word for their people."""
    return {key(name): each for each in lexicon.well_known() for name in each.demonyms}


def known_parts(name: str, known: Container[str], whole: bool = True) -> Iterator[tuple[int, str]]:
    """The longest runs of words in a name whose keys are known, with their offsets."""
    words, at = [word.span() for word in _WORD.finditer(name)], 0
    while at < len(words):
        for last in range(min(at + LONGEST_PART, len(words)) - 1, at - 1, -1):
            part = name[words[at][0] : words[last][1]]
            if (whole or part != name) and key(part) in known:
                yield words[at][0], part
                at = last
                break
        at += 1
