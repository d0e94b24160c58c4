"""Turns text into words, and a word into the terms under which each language indexes it."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import regex
import xxhash

from corpusmap_pipeline import language
from corpusmap_pipeline.names.keys import fold

ENGLISH = "en"
LONGEST_WORD = 64  # characters; anything longer is encoded data, and its start stands for it
SHORTEST_COMPOUND, LONGEST_COMPOUND = 8, 36  # letters of a stem
GROUP_SEPARATORS = ".,'- "  # between two digits, these keep a number together

# Scripts that put no space between words, and Korean, which joins its particles to them.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ]"
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]+"
WORD = regex.compile(rf"(?V1)({_UNSPACED}+)|{_LETTERS}")
# A word, with the further groups of a number, or with the marks that end "C++" and "F#".
TOKEN = regex.compile(
    rf"(?V1)({_UNSPACED}+)|[A-Za-z]#(?!\w)"
    rf"|{_LETTERS}(?:(?<=[0-9])[.,'\- ](?=[0-9]){_LETTERS})*(?:(?<=[A-Za-z])\+\+)?"
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_GROUP_SEPARATOR = re.compile(r"[,'\- ]")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*")
_VERSION = re.compile(r"(\D*)(\d+(?:\.\d+){1,5})([^.]*)")
_NORMAL_FORMS = {
    # Soft hyphens and zero-width characters.
    **dict.fromkeys([0xAD, 0x200C, 0x200D, 0x2060, 0xFEFF]),
    # Hebrew points, Arabic vowel marks and the tatweel, which most writers leave out.
    **dict.fromkeys([*range(0x591, 0x5BE), 0x5BF, 0x5C1, 0x5C2, 0x5C7]),
    **dict.fromkeys([0x640, *range(0x64B, 0x660), 0x670]),
    **str.maketrans("أإآٱىیکة", "ااااييكه"),
    **str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2),
    **str.maketrans("\xa0\u2009\u202f’\u2011", "   '-"),
}


def hash64(text: str) -> int:
    """What stands for a term, a key or a path in the index."""
    return xxhash.xxh3_64_intdigest(text.encode("utf-8", "replace"))


def normalize(text: str) -> str:
    """The text without the marks that one spelling of a word has and another lacks."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_NORMAL_FORMS)


def word_list(path: Path) -> list[str]:
    """The lines of a data file, without its comments."""
    return [line for line in path.read_text("utf-8").splitlines() if line[:1] not in "#"]


@cache
def stop_words(code: str) -> frozenset[str]:
    """The words that are not indexed. The English list is short: "not" and "off" matter."""
    if code != ENGLISH:
        return language.stop_words(code)
    return frozenset(" ".join(word_list(Path(__file__).parent / "stop_words.txt")).split())


def asked(text: str, code: str = ENGLISH) -> list[str]:
    """The words of a question, in lower case. Unspaced text gives its pairs of characters."""
    if text.isascii() and text.isalnum():
        return _lowered([text], code)
    found: list[str] = []
    for token in TOKEN.finditer(normalize(text)):
        if token[1]:
            found += _pairs(run := fold(token[1])) or [run]
        elif (word := token[0]).isalnum() or word[-1] in "+#":
            found.append(word)
        else:
            found += _number_words(word, with_prefixes=False)
    return _lowered(found, code)


def indexed(text: str, code: str = ENGLISH) -> list[str]:
    """The terms by which text is found: also single characters, and the parts of camelCase."""
    if text.isascii() and text.isalnum():
        found = _with_parts(text)
    else:
        found = []
        # Letting go of the GIL for so short a search would mean a long wait to get it back.
        for token in TOKEN.finditer(normalize(text), concurrent=False):
            if token[1]:
                found += [*(run := fold(token[1])), *_pairs(run)]
            elif token[0][-1] in "+#":
                found += [token[0], token[0][:-2]] if len(token[0]) > 3 else [token[0]]
            else:
                found += _number_words(token[0], with_prefixes=True)
    return [term for word in _lowered(found, code) for term in terms(word, code)]


def terms(word: str, code: str) -> tuple[str, ...]:
    """A word's stem in one language. A second stem matches the word typed without its accents."""
    stem = language.stemmer(code)
    if word.isascii():
        return (f"{code} {fold(stem(word))}",)
    return tuple(dict.fromkeys(f"{code} {fold(stem(each))}" for each in (word, fold(word))))


def may_be_compound(term: str) -> bool:
    """English seldom joins words, and most of its long words only seem to have parts."""
    code, _, stem = term.partition(" ")
    return code != ENGLISH and SHORTEST_COMPOUND <= len(stem) <= LONGEST_COMPOUND and stem.isalpha()


@lru_cache(1 << 15)
def variants(word: str, codes: tuple[str, ...]) -> tuple[int, ...]:
    """The hashes of a word's terms in all these languages."""
    return tuple(hash64(term) for code in codes for term in terms(word, code))


def _lowered(words: list[str], code: str) -> list[str]:
    """Drops the stop words. "US" and "IT" are not "us" and "it"."""
    stopped, kept = stop_words(code), []
    for word in filter(None, words):
        if word[-1] == "s" and len(word) > 2 and word[:-1].isupper():
            word = word[:-1]  # stemmers leave "PRs" and "VMs" plural
        lower = word[:LONGEST_WORD].lower()
        if lower not in stopped or (len(word) > 1 and word.isupper()):
            kept.append(lower)
    return kept


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


def _with_parts(word: str) -> list[str]:
    is_plain = word[1:].islower() or word.isupper() or len(word) > LONGEST_WORD
    parts = [] if is_plain else _HUMP.split(word)
    return [word, *parts] if len(parts) > 1 else [word]


def _number_words(token: str, with_prefixes: bool) -> list[str]:
    """The groups of a number, and the number ungrouped. Version 5.1.2 is also found by 5.1."""
    groups, found = _GROUP_SEPARATOR.split(token), []
    is_thousands = bool(_THOUSANDS.fullmatch(token))
    if is_thousands or len(groups) > 1:
        found.append("".join(filter(str.isalnum, token)))
    if is_thousands and not with_prefixes:
        return found
    for group in groups:
        if version := _VERSION.fullmatch(group):
            parts = version[2].split(".")
            shortest = 1 if with_prefixes else len(parts) - (len(parts) > 2 and parts[-1] == "0")
            found.append(version[1] * (len(version[1]) > 1))
            found += [".".join(parts[:count]) for count in range(shortest, len(parts) + 1)]
            found.append(version[3])
        else:
            found += [part for word in group.split(".") if word for part in _with_parts(word)]
    return found
