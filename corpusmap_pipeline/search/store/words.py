"""Text into terms, in the same way for documents and for questions."""

import threading
from functools import lru_cache
from pathlib import Path

import regex
import Stemmer
import xxhash

from corpusmap_pipeline.names.keys import fold

LONGEST_WORD = 64  # characters; anything longer is encoded data, and its start stands for it
STOP_WORDS = frozenset(
    word
    for line in (Path(__file__).parent / "stop_words.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
    for word in line.split()
)
# Scripts that put no space between words, and Korean, which joins its particles to them.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ]"
WORD = regex.compile(rf"(?V1)({_UNSPACED}+)|[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]+")
_HUMP = regex.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_STEMMER, _ONE_STEM_AT_A_TIME = Stemmer.Stemmer("english", 0), threading.Lock()


def hash64(text: str) -> int:
    """What stands for a term, a key or a path in the index."""
    return xxhash.xxh3_64_intdigest(text.encode("utf-8", "replace"))


def stem(word: str) -> str:
    """The term of a word, or "" for a stop word. "US" and "IT" are not "us" and "it"."""
    if word[-1:] == "s" and len(word) > 2 and word[:-1].isupper():
        word = word[:-1]  # the stemmer leaves "PRs" and "VMs" plural
    folded = fold(word[:LONGEST_WORD])
    if folded in STOP_WORDS and not (len(word) > 1 and word.isupper()):
        return ""
    with _ONE_STEM_AT_A_TIME:
        return str(_STEMMER.stemWord(folded))


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


def asked(text: str) -> list[str]:
    """The terms of a question. Unspaced text gives its pairs of neighbouring characters."""
    terms: list[str] = []
    for word in WORD.finditer(text):
        terms += (_pairs(run := fold(word[1])) or [run]) if word[1] else [stem(word[0])]
    return [term for term in terms if term]


def indexed(text: str) -> list[str]:
    """The terms by which text is found: also single characters, and the parts of camelCase."""
    if text.isascii() and text.isalnum():
        terms = _with_parts(text)
    else:
        terms = []
        for word in WORD.finditer(text):
            terms += [*(run := fold(word[1])), *_pairs(run)] if word[1] else _with_parts(word[0])
    return [term for term in terms if term]


def _with_parts(word: str) -> list[str]:
    is_plain = word[1:].islower() or word.isupper() or len(word) > LONGEST_WORD
    parts = [] if is_plain else _HUMP.split(word)
    return [stem(word), *map(stem, parts if len(parts) > 1 else ())]


@lru_cache(1 << 16)
def of_word(word: str) -> tuple[str, ...]:
    return tuple(indexed(word))
