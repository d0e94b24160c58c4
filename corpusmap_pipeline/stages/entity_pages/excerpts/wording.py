"""The word lists of `words.yaml`, as patterns for Polars."""

from functools import cache
from importlib.resources import files

import msgspec

from corpusmap_pipeline.resolution.catalog import descriptors
from corpusmap_pipeline.resolution.catalog.descriptors import any_of, either
from corpusmap_pipeline.stages.relations.vocabulary import jobs


class Patterns(msgspec.Struct, frozen=True):
    abbreviations: str
    unfinished: str
    ordinals: str
    articles: str
    defining: str
    gloss: str
    questions: str
    routine: str
    idioms: str
    specimens: str
    moments: str
    introductions: str
    describing: str
    purposes: str
    workings: str
    reservations: str
    changes: str
    deeds: str
    sayings: str
    verbs: str
    hedges: str
    personal: str
    casual: str
    pointing: str
    pronouns: str
    objects: str
    chatter: str
    orders: str
    leaning: str
    summaries: str
    conclusions: str
    # These lists are kept elsewhere.
    asides: str
    opinions: str
    jobs: str


@cache
def _lists() -> dict[str, str]:
    listed = (files(__package__) / "words.yaml").read_bytes()
    return msgspec.yaml.decode(listed, type=dict[str, str])


def idioms() -> dict[str, str]:
    """Each idiom as one word, so that no other list matches a part of it."""
    listed = descriptors.entries(_lists()["idioms"])
    return {f" {each} ": f" {each.replace(' ', '_')} " for each in listed}


@cache
def patterns() -> Patterns:
    """Each matches any entry of its list."""
    lists = _lists() | {
        "asides": descriptors.words().asides,
        "opinions": descriptors.words().opinions,
    }
    own = {name: any_of(listed) for name, listed in lists.items()}
    return Patterns(**own | {"gloss": f"{own['gloss']} ", "jobs": either(jobs())})
