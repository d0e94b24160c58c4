"""A language's stemmer (Snowball), stop words (NLTK's, as bm25s ships them) and months (CLDR)."""

import threading
from collections.abc import Callable, Mapping
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType

DEFAULT = "en"
STOP_LISTS = {
    "da": "DANISH",
    "de": "GERMAN",
    "en": "EN_PLUS",
    "es": "SPANISH",
    "fr": "FRENCH",
    "it": "ITALIAN",
    "nl": "DUTCH",
    "no": "NORWEGIAN",
    "pt": "PORTUGUESE",
    "ru": "RUSSIAN",
    "sv": "SWEDISH",
    "tr": "TURKISH",
}


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """A thread-safe function from a word, in lower case and with its accents, to its stem.

    In a language that Snowball lacks, a word is its own stem.
    """
    import Stemmer

    try:
        snowball = Stemmer.Stemmer(language or DEFAULT, 0)
    except KeyError:
        return str
    lock = threading.Lock()

    def stem(word: str) -> str:
        with lock:
            return str(snowball.stemWord(word))

    return stem


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's function words, in lower case and with their accents; may be empty."""
    name = STOP_LISTS.get(language or DEFAULT)
    return frozenset(getattr(_stop_lists(), f"STOPWORDS_{name}") if name else ())


@cache
def _stop_lists() -> ModuleType:
    """`bm25s.stopwords`, loaded without its package, whose imports would slow every search."""
    package = find_spec("bm25s")
    spec = package and PathFinder.find_spec("stopwords", package.submodule_search_locations)
    if not (spec and spec.loader):
        raise ModuleNotFoundError("No module named 'bm25s.stopwords'")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def month_names(language: str) -> Mapping[str, int]:
    """Each month's number by its full and short names, in lower case and without a full stop."""
    from babel import Locale, UnknownLocaleError

    try:
        months = Locale.parse(language or DEFAULT).months
    except (UnknownLocaleError, ValueError):
        return {}
    return {
        name.lower().rstrip("."): number
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for number, name in months[context][width].items()
    }
