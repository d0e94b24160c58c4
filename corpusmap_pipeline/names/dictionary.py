"""What a language's dictionary and word counts say of a word. Each is loaded on first use."""

import gzip
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.metadata import distribution
from math import log10
from pathlib import Path

import msgspec

ENGLISH = "en"
CAPITALISE_NOUNS = {"de", "lb"}
EVERYDAY = 3.0  # on the Zipf scale, which is once in a million words


@lru_cache(1 << 17)
def zipf(word: str, language: str = ENGLISH) -> float:
    """How common a lower-case word is: 0 if unknown, 3 once in a million words, 7 for "the".

    Texts in any language borrow from English, so the commoner of the two counts.
    """
    word = word.casefold()
    share = max(_frequencies(each).get(word, 0) for each in {ENGLISH, language or ENGLISH})
    return log10(share) + 9 if share else 0


@lru_cache(1 << 17)
def is_word(word: str, language: str = ENGLISH) -> bool:
    """Whether a dictionary has this lower-case word other than as a proper name."""
    if language in CAPITALISE_NOUNS and word.title() in _lemmas(language):
        return True
    return any(_lemmas(each).get(word, "").islower() for each in {ENGLISH, language or ENGLISH})


@lru_cache(1 << 17)
def is_everyday(word: str, language: str = ENGLISH) -> bool:
    return is_word(word, language) and zipf(word, language) >= EVERYDAY


@lru_cache(1 << 16)
def is_compound(word: str, language: str = ENGLISH) -> bool:
    """Whether an everyday word ends it, as in "testnet" and "Routerkabel"."""
    is_free = language in CAPITALISE_NOUNS  # there, anything may stand before a noun
    return any(
        is_everyday(word[cut:], language)
        and (
            (is_free and len(word) - cut > 4) or is_everyday(word[:cut].removesuffix("s"), language)
        )
        for cut in range(3, len(word) - 2)
    )


def ends_natively(word: str, language: str) -> bool:
    """Whether a word of the language ends it. English ones there more often name a product."""
    return language != ENGLISH and any(
        _is_native(word[cut:], language) for cut in range(len(word) - 3)
    )


def _is_native(word: str, language: str) -> bool:
    """Whether it is an everyday word of the language, and no loan from English."""
    own, english = (_frequencies(each).get(word, 0) for each in (language, ENGLISH))
    return is_everyday(word, language) and own > 2 * english


def is_noun(word: str, language: str) -> bool:
    """Whether its capital shows nothing, in a language that gives one to every noun."""
    return language in CAPITALISE_NOUNS and (
        is_everyday(word, language)
        or is_everyday(lemma(word, language), language)
        or is_compound(word, language)
    )


def lemma(word: str, language: str = ENGLISH) -> str:
    lemmas = _lemmas(language or ENGLISH)
    return lemmas.get(word) or lemmas.get(word.title(), word).lower()


@cache
def _frequencies(language: str) -> Mapping[str, float]:
    """wordfreq's list, read without its package, which takes longer to import than this to run."""
    folder = Path(str(distribution("wordfreq").locate_file("wordfreq/data")))
    for size in "large", "small":
        if (path := folder / f"{size}_{language}.msgpack.gz").exists():
            # After a header come the words of each frequency, a hundred steps to a power of ten.
            _, *steps = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()))
            shares = (10 ** (-step / 100) for step in range(len(steps)))
            return {
                word: share for share, words in zip(shares, steps, strict=True) for word in words
            }
    return {}


@cache
def _lemmas(language: str) -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(language)
    except ValueError:  # it has none for this language
        return {}
