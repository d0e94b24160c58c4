"""Matches words that one text writes apart and another as one, and identifiers of several parts."""

import re
from itertools import pairwise

import numpy as np

from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.arrays import among, distinct
from corpusmap_pipeline.search.store.index import Index, Postings, merged
from corpusmap_pipeline.search.store.outline import Spans

MOST_PAIRS = 64
MOST_READ = 4000  # passages; a pair that is commoner than this needs no more weight
MOST_PASSAGES = 2_000_000  # in a larger map, reading the vocabulary takes too long
_IDENTIFIER = re.compile(r"\w[./_]\w|[^\W\d]-\d")


def split(index: Index, word: str, code: str) -> list[str]:
    """A long word that the map hardly has, with the two words that it is made of."""
    if not words.may_be_compound(words.terms(word, code)[0]) or index.frequencies([word])[0] > 2:
        return [word]
    splits = [(word[:at], word[at:]) for at in range(4, len(word) - 3)]
    counts = index.frequencies([part for each in splits for part in each]).reshape(-1, 2)
    return [word, *splits[counts.min(axis=1).argmax()]] if counts.min(axis=1).any() else [word]


def postings(
    index: Index, text: str, terms: list[str], lacking: list[str], code: str
) -> dict[str, Postings]:
    """The passages with each term in any form, and with each `lacking` word within another."""
    found = dict(zip(terms, index.postings(terms), strict=True))
    found |= _within_identifiers(index, text, code, found)
    asked = words.asked(text, code)[:MOST_PAIRS]
    pairs = [pair for pair in pairwise(asked) if "".join(pair).isalnum()]
    for pair, joined in zip(pairs, index.postings([*map("".join, pairs)]), strict=True):
        for word in pair if len(joined.passages) and len(pair[0]) > 2 else ():
            found[word] = merged([joined, found[word]] if word in found else [joined])
    if code != words.ENGLISH and len(index.passages) < MOST_PASSAGES:
        for word in filter(str.isalpha, [*terms, *lacking[:MOST_PAIRS]]):
            if len((within := index.compound_postings(word, code)).passages):
                found[word] = merged([within, found[word]] if word in found else [within])
    return found


def _within_identifiers(
    index: Index, text: str, code: str, found: dict[str, Postings]
) -> dict[str, Postings]:
    """In "HTTP/2" or "moment.js", the commoner part counts only where it is beside the other."""
    narrowed: dict[str, list[Postings]] = {}
    loose = set()
    for chunk in text.split()[:MOST_PAIRS]:
        parts = words.asked(chunk, code)
        if len(parts) != 2 or not _IDENTIFIER.search(chunk) or not found.keys() >= set(parts):
            loose.update(parts)
        elif len((pair := _side_by_side(index, parts, found)).passages):
            commoner = max(parts, key=lambda part: len(found[part].passages))
            narrowed.setdefault(commoner, []).append(pair)
    return {word: merged(each) for word, each in narrowed.items() if word not in loose}


def _side_by_side(index: Index, pair: list[str], found: dict[str, Postings]) -> Postings:
    first, second = (found[word].passages for word in pair)
    both = first[among(second, first)]
    both = both[: len(both) * (len(both) <= MOST_READ)]
    tokens, owner = index.tokens(Spans(both, both + 1))
    is_first, is_second = (
        np.isin(tokens, [term % 2**16 for term in index.terms(word)]) for word in pair
    )
    holding = distinct(owner[:-1][is_first[:-1] & is_second[1:] & (owner[:-1] == owner[1:])])
    return Postings(both[holding], np.ones(len(holding), np.uint8))
