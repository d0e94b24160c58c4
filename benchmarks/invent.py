"""The words, names and prose of an invented organisation, for generate.py.

Everything is a function of a seed and a number, so any part of a corpus can be made again
without the rest, and memory does not grow with the corpus.
"""

import hashlib
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from itertools import pairwise
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ONSETS = "b d f g k l m n p r s t v br ch cl dr pl st tr"
SYLLABLES = [onset + vowel for onset in ONSETS.split() for vowel in "aeiou"]
ENDINGS = ["n", "r", "l", "m", "t", "nd", "nt", "sk", "lt", "rn", "x"]
# Commonest first.
FUNCTION_WORDS = """the to and of a in is for that we it on with this be are as not have will at
by from or was but if can they an has our all so should when which there been would no more into
than after before about each only also because until between while""".split()  # noqa: SIM905
ROLES = ["Engineer", "Product Manager", "Designer", "Analyst", "Support Agent", "Team Lead"]
SERVICE_KINDS = ["Flow", "Store", "Sync", "Gateway", "Board", "Queue"]
COMPANY_KINDS = ["Systems", "Labs", "Logistics", "Bank", "Health", "Ltd"]

TEAM_SIZE = 12
TEAM_PROJECTS = 4
TEAM_GROWTH = 0.7  # Heaps' exponent for teams, and so for people and projects.
EPISODE_SIZE = 20
EPISODE_TICKETS = 4
WORDS_PER_NAME = 25
COMMON_WORDS = 1 << 17  # Spelled once and kept; rarer words are spelled when drawn.
START = datetime(2024, 1, 1, tzinfo=UTC)


def spell(number: int) -> str:
    """A pronounceable word that no other number has; larger numbers give longer words."""
    number, ending = divmod(number, len(ENDINGS))
    word, syllable = "", ending
    while number or len(word) < 4:
        number, digit = divmod(number, len(SYLLABLES))
        # Each syllable shifts the next, so that neighbouring numbers do not look alike.
        syllable = (digit + 37 * syllable + 11) % len(SYLLABLES)
        word += SYLLABLES[syllable]
    return word + ENDINGS[ending]


@cache
def lexicon() -> NDArray[np.object_]:
    """The function words, then the common content words by rank."""
    return np.array(FUNCTION_WORDS + [spell(rank) for rank in range(COMMON_WORDS)], dtype=object)


def pick(limit: int, *key: object) -> int:
    """A number below `limit` that is the same for `key` in every process, unlike `hash`."""
    return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=8).digest()) % limit


def proper(seed: int, number: int, suffix: str) -> str:
    """A capitalised word. Its suffix keeps it apart from content words and other kinds of name."""
    return spell(pick(50_000, seed, suffix) + number).capitalize() + suffix


class Person(NamedTuple):
    given: str
    family: str
    login: str

    @property
    def name(self) -> str:
        return f"{self.given} {self.family}"

    @property
    def initials(self) -> str:
        return self.given[0] + self.family[0]

    @property
    def address(self) -> str:
        return f"{self.login}@corp.example"

    @property
    def mailbox(self) -> str:
        """As in a mail's header. Some mail programs put the family name first."""
        shown = self.name if len(self.login) % 3 else f'"{self.family}, {self.given}"'
        return f"{shown} <{self.address}>"


@lru_cache(maxsize=1 << 16)
def person(seed: int, number: int) -> Person:
    """One person in 25 is the namesake of an earlier one, and has a number in their login."""
    if number and pick(25, seed, "namesake", number) == 0:
        earlier = person(seed, pick(number, seed, "of", number))
        return earlier._replace(login=f"{earlier.login}{number}")
    given = proper(seed, pick(600, seed, "first", number), "a")
    family = proper(seed, pick(40_000, seed, "last", number), "ey")
    return Person(given, family, f"{given[:4]}.{family}".lower())


def original_name(seed: int, number: int) -> str:
    """Code names and CamelCase services alternate."""
    if number % 2:
        return proper(seed, number, "i") + SERVICE_KINDS[pick(len(SERVICE_KINDS), seed, number)]
    return f"Project {proper(seed, number, 'us')}"


def project(seed: int, number: int, episode: int) -> str:
    """What a project is called by this episode. A third of code names become product names."""
    founded = (number // TEAM_PROJECTS) ** (1 / TEAM_GROWTH)
    if number % 6 == 2 and episode > 2 * founded + 20:
        return proper(seed, number, "io")
    return original_name(seed, number)


def company(seed: int, number: int) -> str:
    return f"{proper(seed, number, 'o')} {COMPANY_KINDS[number % len(COMPANY_KINDS)]}"


def teams(episode: int) -> int:
    """How many teams exist by this episode."""
    return 2 + int(episode**TEAM_GROWTH)


def team_of(seed: int, episode: int) -> int:
    return pick(teams(episode), seed, "team", episode)


def ticket(seed: int, document: int) -> str:
    """The key of the ticket that is this document: its team's three letters and its number."""
    code = pick(26**3, seed, "prefix", team_of(seed, document // EPISODE_SIZE))
    return "".join(ascii_uppercase[code // 26**i % 26] for i in range(3)) + f"-{document + 1}"


class Episode:
    """An hour of one team's work on one project: the cast and jargon that its documents share."""

    def __init__(self, seed: int, number: int, revision: int = 0) -> None:
        self.rng = np.random.default_rng([seed, number, revision])
        self.seed, self.number = seed, number
        self.date = START + timedelta(hours=number)
        team = team_of(seed, number)
        self.team = spell(team)
        subject = team * TEAM_PROJECTS + pick(TEAM_PROJECTS, seed, "project", number)
        self.project = project(seed, subject, number)
        self.original_name = original_name(seed, subject)
        self.jargon = 2_000 + pick(COMMON_WORDS - 3_000, seed, "jargon", subject)
        members = team * TEAM_SIZE + self.rng.permutation(TEAM_SIZE)[:8]
        self.people = [person(seed, member) for member in members.tolist()]
        self.cast = np.array(self._cast(seed, number, team), dtype=object)
        weights = np.cumsum(1 / np.arange(2, len(self.cast) + 2))
        self.cast_shares = weights / weights[-1]

    def _cast(self, seed: int, number: int, team: int) -> list[str]:
        """The names in use, most mentioned first."""
        rng, known = self.rng, teams(number)
        episodes = [number, number, *rng.integers(number + 1, size=2).tolist()]
        tickets = [e * EPISODE_SIZE + int(rng.integers(EPISODE_TICKETS)) for e in episodes]
        projects = [team * TEAM_PROJECTS + int(n) for n in rng.integers(TEAM_PROJECTS, size=2)]
        # Log-uniform, so that the oldest projects are known everywhere.
        projects += [int((known * TEAM_PROJECTS) ** u) for u in rng.random(2)]
        others = [
            *(each.name for each in self.people[2:]),
            *(each.given for each in self.people[:3]),
            *(f"@{each.login}" for each in self.people[1:4]),
            *(ticket(seed, n) for n in tickets),
            *(project(seed, n, number) for n in projects),
            *(person(seed, int(n)).name for n in rng.integers(known * TEAM_SIZE, size=3)),
            *(company(seed, int(n)) for n in self._zipf(20, 4)),
        ]
        leads = [each.name for each in self.people[:2]]
        names = [self.project, *leads, *rng.permutation(others).tolist()]
        # The hubs: the organisation, the service that everything runs on, and its founder.
        names.insert(4, company(seed, 0))
        names.insert(9, project(seed, 1, number))
        names.insert(20, person(seed, 0).name)
        return names

    def _zipf(self, head: int, count: int) -> NDArray[np.int64]:
        """Zipf-Mandelbrot ranks. There is no last rank in practice, which gives Heaps' law."""
        return np.minimum(head * self.rng.pareto(0.7, count), 1e12).astype(np.int64)

    def topic(self, count: int) -> str:
        """A few words of the project's jargon."""
        ranks = self.jargon + self.rng.permutation(40)[:count]
        return " ".join(lexicon()[len(FUNCTION_WORDS) + ranks])

    def _words(self, count: int) -> list[str]:
        """45% function words, 10% the project's jargon, and the rest from the whole language."""
        function, jargon, first = count * 45 // 100, count // 10, len(FUNCTION_WORDS)
        index = np.concatenate(
            [
                2 * (first / 2 + 1) ** self.rng.random(function) - 2,
                first + self.jargon + 200 ** self.rng.random(jargon) - 1,
                first + self._zipf(300, count - function - jargon),
            ]
        ).astype(np.int64)
        self.rng.shuffle(index)
        words: list[str] = lexicon().take(index, mode="clip").tolist()
        for at in np.flatnonzero(index >= len(lexicon())).tolist():
            words[at] = spell(int(index[at]) - len(FUNCTION_WORDS))
        return words

    def prose(self, count: int) -> str:
        return "\n\n".join(self.paragraphs(count))

    def paragraphs(self, count: int, sentences: int = 5) -> list[str]:
        """About `count` words in all, with the cast's names among them."""
        words = self._words(count)
        # Sentences and names start at even places only, so two capitals never fuse into one name.
        starts = np.cumsum(8 + 2 * (self.rng.random(count // 8) * 9).astype(np.int64))
        starts = starts[starts < count - 3].tolist()
        for at in [0, *starts]:
            words[at] = words[at].capitalize()
        places = 2 * np.flatnonzero(self.rng.random(count // 2) < 2 / WORDS_PER_NAME)
        names = self.cast[self.cast_shares.searchsorted(self.rng.random(len(places)))]
        for at, name in zip(places.tolist(), names.tolist(), strict=True):
            words[at] = name
        for at in [*starts, count]:
            words[at - 1] += "."
        bounds = pairwise([0, *starts[sentences - 1 :: sentences], count])
        return [" ".join(words[start:end]) for start, end in bounds]
