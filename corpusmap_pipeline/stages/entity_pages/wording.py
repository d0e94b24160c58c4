"""The word lists of `words.yaml`, as patterns for Polars."""

from functools import cache
from importlib.resources import files

import msgspec

from corpusmap_pipeline.stages.relations.vocabulary import either, entries, jobs

LANGUAGES = ["en", "de"]  # those that the lists cover well
EDGE = r"(?-u:\b)"  # a Unicode word boundary would make every match many times slower


class Patterns(msgspec.Struct, frozen=True):
    abbreviations: str
    unfinished: str
    ordinals: str
    articles: str
    defining: str
    asides: str
    kinds: str
    describing: str
    purposes: str
    opinions: str
    reservations: str
    changes: str
    verbs: str
    hedges: str
    personal: str
    casual: str
    pointing: str
    demonstratives: str
    chatter: str
    orders: str
    continuing: str
    leaning: str
    summaries: str
    conclusions: str
    jobs: str


@cache
def patterns() -> Patterns:
    """Each matches any entry of its list, in lower case."""
    lists = msgspec.yaml.decode((files(__package__) / "words.yaml").read_bytes())
    own = {name: either(entries(listed)) for name, listed in lists.items()}
    return Patterns(**own, jobs=either(jobs()))


def word(pattern: str) -> str:
    """The same as whole words, in a text whose punctuation has become spaces."""
    return f" {pattern} "
