"""Personal names: whether a name looks like one, its parts, and its short forms."""

import pkgutil
import re
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, lru_cache
from importlib import import_module

import nameparser

from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon

_VOCABULARY = nameparser.Lexicon.default()
PARTICLES = frozenset(_VOCABULARY.words(kind="particle")) - lexicon.FUNCTION_WORDS | {"y"}
GENERATIONS = frozenset(_VOCABULARY.words(kind="generation"))
TITLES = frozenset(_VOCABULARY.words(kind="title"))
_DECORATED = re.compile(r"[,\"“'@]|\.(?! ?\w\b)| [Jj]r\b")


class Sex(StrEnum):
    FEMALE = "female"
    MALE = "male"
    EITHER = "either"


@dataclass
class _Census:
    """Folded names, from Faker's lists for some seventy locales."""

    given: Counter[str] = field(default_factory=Counter)  # how many locales have each
    family: Counter[str] = field(default_factory=Counter)
    female: set[str] = field(default_factory=set)
    male: set[str] = field(default_factory=set)


@cache
def _census() -> _Census:
    from faker.providers import person

    census = _Census()
    for locale in pkgutil.iter_modules(person.__path__):
        provider = import_module(f"{person.__name__}.{locale.name}").Provider
        lists = {
            name: set(keys.fold("\n".join(listed)).split("\n"))
            for name, listed in vars(provider).items()
            if re.match("(first|last)_.*names", name) and not isinstance(listed, property)
        }
        given = {name: listed for name, listed in lists.items() if name.startswith("first")}
        census.given.update(set().union(*given.values()))
        census.family.update(set().union(*(lists[name] for name in lists.keys() - given.keys())))
        census.female |= lists.get("first_names_female", set())
        census.male |= lists.get("first_names_male", set())
    return census


@lru_cache(1 << 16)
def is_given_name(word: str) -> bool:
    """Some locale lists almost any word, so an everyday one needs several to agree."""
    word = keys.fold(word).partition("-")[0]
    needed = 3 if len(word) < 3 or (dictionary.is_word(word) and dictionary.zipf(word) > 3.3) else 1
    return _census().given[word] >= needed and word not in lexicon.GENERIC


def may_be_surname(word: str) -> bool:
    folded = keys.fold(word)
    is_plain = dictionary.is_word(folded) or folded in lexicon.GENERIC or folded in lexicon.heads()
    is_listed = is_listed_surname(word)
    is_taken = folded in gazetteer.well_known() or folded.rstrip(".") in lexicon.LEGAL_SUFFIXES
    shaped = word[:1].isupper() and not word.isupper() and keys.form(word) is keys.Form.WORDS
    return shaped and len(word) > 1 and (is_listed or not (is_plain or is_taken))


@lru_cache(1 << 16)
def is_personal(name: str) -> bool:
    """A given name or initial, perhaps a middle name, and a surname with its particles."""
    words = name.split()
    if len(words) < 2 or not (is_given_name(words[0]) or _is_initial(words[0])):
        return False
    *middle, last = (
        word for word in words[1:] if word.lower() not in PARTICLES or word is words[-1]
    )
    return (
        len(middle) <= 1 + _is_initial(words[0])
        and all(
            _is_initial(f"{word.rstrip('.')}.") or is_given_name(word) or may_be_surname(word)
            for word in middle
        )
        and may_be_surname(last)
        and words[0][0].isupper()
        and keys.key(name) not in gazetteer.well_known()
    )


def is_family_first(text: str) -> bool:
    """Whether it is one name, as "van Dijk, Mira J." is, and not two, as "Kofi, Mira" are."""
    before, _, after = text.partition(",")
    family = [word for word in before.split() if word.lower() not in PARTICLES]
    given = [word for word in after.split() if not _is_initial(f"{word.rstrip('.')}.")]
    if len(family) != 1 or len(given) != 1 or "," in after or not given[0][0].isupper():
        return False
    first, second = _givenness(family[0]), _givenness(given[0])
    return may_be_surname(family[0]) and first < min(second, 0.6) and second >= 1 / 2


def _givenness(word: str) -> float:
    """The share of a word's listings that are as a given name. It is a half for an unknown one."""
    given, family = _census().given[keys.fold(word)], _census().family[keys.fold(word)]
    return (given + 0.5) / (given + family + 1)


def _is_initial(word: str) -> bool:
    return bool(re.fullmatch(r"(?:[^\W\d_]\.){1,3}", word))


@lru_cache(1 << 14)
def plain(name: str) -> str:
    """The name in its usual order, with no title or nickname: "Osei, Dr. Mira" is "Mira Osei"."""
    name = " ".join(name.split()).strip("\"' ")
    if " " not in name or not _DECORATED.search(name):
        return name
    parsed = parse(name)
    parts = (parsed.given, parsed.middle, parsed.family, parsed.generation)
    return " ".join(filter(None, parts)) or name


@lru_cache(1 << 14)
def parse(name: str) -> nameparser.ParsedName:
    return nameparser.parse(name)


@cache
def forms_of_address() -> dict[str, Sex]:
    listed = lexicon.mapping("forms_of_address").items()
    return {title: Sex(sex) for sex, titles in listed for title in titles.split()}


def is_addressed(name: str) -> bool:
    """Whether the name is a title and a surname, such as "Mr. Osei"."""
    title, _, rest = name.partition(" ")
    return bool(rest) and title.lower().rstrip(".") in forms_of_address()


@lru_cache(1 << 16)
def short_forms(name: str) -> tuple[str, ...]:
    """The keys of what a text may call this person once it has named them in full."""
    given, *others = name.split()
    if not others or is_addressed(name):
        return ()
    first_particle = next((at for at, w in enumerate(others) if w.lower() in PARTICLES), -1)
    family = " ".join(others[first_particle:])
    forms = [
        given,
        *(word for word in others if word[0].isupper()),
        others[-1],
        family,
        f"{given} {family[0]}",
    ]
    titles = (title for title, sex in forms_of_address().items() if _fits(sex, given))
    own = keys.key(name)
    short = [key for key in map(keys.key, forms) if len(key) > 1 and key != own]
    return (*dict.fromkeys(short), *(keys.key(title) + keys.key(family) for title in titles))


def _fits(sex: Sex, given: str) -> bool:
    """ "Mrs. Osei" is not Kofi Osei."""
    census, name = _census(), keys.fold(given)
    own, other = (census.female, census.male) if sex is Sex.FEMALE else (census.male, census.female)
    return sex is Sex.EITHER or name in own or name not in other


def is_abbreviation(short: str, name: str) -> bool:
    """Whether capitals such as "MOS" are the initial and some more letters of "Mira Osei"."""
    letters, own = iter(keys.fold(name)), keys.fold(short)
    return (
        2 <= len(short) <= 4
        and short.isupper()
        and own[0] == keys.fold(name)[0]
        and all(letter in letters for letter in own)
    )


def is_listed_surname(word: str) -> bool:
    return keys.fold(word) in _census().family


def is_common_given_name(word: str) -> bool:
    return _census().given[keys.fold(word)] >= 3
