"""The word lists under `data/`."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any


def _data(name: str) -> str:
    return (files(__package__) / "data" / name).read_text(encoding="utf-8")


def _words(name: str) -> frozenset[str]:
    lines = _data(f"{name}.txt").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def mapping(name: str) -> Any:
    import yaml

    return yaml.load(_data(f"{name}.yaml"), yaml.CSafeLoader)


ATTENDEES = _words("attendees")
CALENDAR = _words("calendar")
COMMON = _words("common_words")
FUNCTION_WORDS = _words("function_words")
GENERIC = _words("generic")
JOBS = _words("jobs")
LEGAL_SUFFIXES = _words("legal_suffixes")
MAIL_PROVIDERS = _words("mail_providers")
MODIFIERS = _words("modifiers")
NOT_TYPES = _words("not_types")
REFERENCES = _words("references")
UNNAMED_FIELDS = _words("unnamed_fields")


def is_common(word: str) -> bool:
    """Whether a lower-case word is everyday English, for code that cannot wait for a dictionary."""
    return word in COMMON or word in FUNCTION_WORDS or singular(word) in COMMON


def singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    return word if word.endswith(("ss", "us")) else word.removesuffix("s")


@dataclass(frozen=True)
class Kind:
    """A usual type of entity. `kinds.yaml` explains the lists."""

    definition: str
    identity: str
    heads: str = ""
    tails: str = ""
    jobs: str = ""
    fields: str = ""
    forms: str = ""


@cache
def kinds() -> dict[str, Kind]:
    return {name: Kind(**kind) for name, kind in mapping("kinds").items()}


@cache
def heads() -> dict[str, str]:
    """The kind that each head word shows."""
    return {head: name for name, kind in kinds().items() for head in kind.heads.split()}


@cache
def tails() -> set[str]:
    return {tail for kind in kinds().values() for tail in kind.tails.split()}


@cache
def fields() -> dict[str, str]:
    """The kind that a field holds, by the word in its name."""
    return {word: name for name, kind in kinds().items() for word in kind.fields.split()}
