"""Two names that differ only by an ending or a slip."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.candidates import Candidate, words_of
from corpusmap_pipeline.resolution.clusters import Match
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.state import Resolution

DOCUMENTS_OF_A_KNOWN_SPELLING = 5
SHORTEST_MISSPELLING = 8
_PLURAL_ENDINGS = ("s", "es", "n", "en")


def legal_forms(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "Acme Inc." is Acme, unless a document sets it beside an "Acme GmbH"."""
    forms = defaultdict(list)
    for key, name in state.names.items():
        bare, _, suffix = name.name.replace(". ", ".").rpartition(" ")
        if bare and name.docs and suffix.replace(".", "").lower() in lexicon.LEGAL_SUFFIXES:
            forms[keys.key(bare), bare].append(key)
    docs = corpus.documents_of(key for each in forms.values() if each[1:] for key in each)
    for (bare, spelling), companies in forms.items():
        together = [doc for key in companies for doc in docs[key]]
        if len(together) == len(set(together)):
            state.names.setdefault(bare, Candidate(bare, spelling, keys.form(spelling)))
            yield from (Match(key, bare, Reason.LEGAL_FORM) for key in companies)


def plurals(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "CRDs" are things of the kind CRD. Two names with documents of their own are two."""
    for key, name in state.names.items():
        if not key.endswith(_PLURAL_ENDINGS):
            continue
        last = (words_of(name.name) or [""])[-1]
        lemma = dictionary.lemma(last, corpus.usage.language)
        ending = last.removeprefix(lemma) if last.startswith(lemma) and lemma != last else "s"
        one = state.names.get(key.removesuffix(ending)) if ending in _PLURAL_ENDINGS else None
        is_own = name.subject or key in gazetteer.well_known() or name.name[-1].isupper()
        if not one or one is name or is_own:
            continue
        rarer, commoner = sorted((name, one), key=lambda each: (each.spread, each is one))
        is_term = one.form is not Form.WORDS or " " in one.name or not dictionary.zipf(key)
        if is_term and commoner.key not in state.rejected:
            yield Match(rarer.key, commoner.key, Reason.PLURAL)


def suffixed_names(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """A library is called with or without its language's ending: "Quokka" and "quokka.js".

    "QuokkaJS" is as often a port of Quokka, and a rare "quokka.js" one of its files.
    """
    for key, name in state.names.items():
        bare = state.names.get(key.removesuffix("js")) if name.name.endswith(".js") else None
        if bare and bare.key not in state.rejected and bare.docs <= 20 * name.docs:
            yield Match(key, bare.key, Reason.SUFFIX)


def misspellings(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """A name seen once is a slip for an established one that has swapped or doubled letters."""
    blocks: defaultdict[str, list[str]] = defaultdict(list)
    for key, name in state.accepted().items():
        if name.docs >= DOCUMENTS_OF_A_KNOWN_SPELLING and key.isalpha():
            blocks[key[:2] + key[-2:]].append(key)
    key_column = pl.col("key")
    near = corpus.counted.with_columns(
        block=key_column.str.head(2) + key_column.str.tail(2)
    ).filter(
        pl.col("block").is_in(list(blocks)),
        key_column.str.len_chars() >= SHORTEST_MISSPELLING,
        ~key_column.is_in(list(state.declared)),
        docs=1,
        confident=1,
        subject=0,
    )
    for key, spelling, block in near.select("key", "name", "block").iter_rows():
        close = process.extract(key, blocks[block], scorer=OSA.distance, score_cutoff=1)
        if len(close) == 1 and close[0][0] != key and _is_a_slip(key, close[0][0]):
            state.names.setdefault(key, Candidate(key, spelling, keys.form(spelling), docs=1))
            yield Match(key, close[0][0], Reason.MISSPELLING)


def _is_a_slip(key: str, known: str) -> bool:
    return sorted(key) == sorted(known) or keys.undoubled(key) == keys.undoubled(known)
