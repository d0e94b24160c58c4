"""Each kind of evidence that two names of things are one. Its reason is stored with the match."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, permutations

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpusmap_pipeline.extraction.spans import ClaimKind, Cue, CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution import renames
from corpusmap_pipeline.resolution.candidates import Candidate, words_of
from corpusmap_pipeline.resolution.clusters import Match
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.profile import Statement
from corpusmap_pipeline.resolution.state import Resolution


@dataclass(frozen=True)
class Tuning:
    documents_to_a_statement: int = 25  # one aside does not join two much used names
    share_used_together: float = 0.25  # of the rarer name's documents
    lead: int = 3  # times as many documents as the next rival
    documents_of_a_known_spelling: int = 5
    shortest_misspelling: int = 8
    documents_of_a_known_number: int = 5
    share_with_its_number: float = 0.1  # of the documents of the rarer of a number and its title
    names_with_a_prefix: int = 3
    likely: float = 0.35  # the chance of a phrase that a longer name may vouch for


TUNING = Tuning()
LARGEST_BLOCK = 40
_PREFIXED = re.compile(r"(.+?)[ .-](.+)")
_LAST_PART = re.compile(r"(.+)\.([^.]+)")


def well_known_names(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "UK" is "United Kingdom" in every corpus."""
    present: defaultdict[str, list[str]] = defaultdict(list)
    for key, known in gazetteer.well_known().items():
        if key in state.names and key not in state.rejected:
            present[known.name].append(key)
    for name, found in present.items():
        first = keys.key(name) if keys.key(name) in found else found[0]
        yield from (Match(key, first, Reason.WELL_KNOWN) for key in found)


def stated_aliases(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "A, also known as B" joins them, unless other things are said to be known as B too."""
    stated = corpus.stated(ClaimKind.ALIAS)
    owners = Counter(each.other for each in stated)
    for each in stated:
        rarer = min(state.docs(each.key), state.docs(each.other))
        if owners[each.other] == 1 and rarer <= TUNING.documents_to_a_statement * each.docs:
            yield Match(each.other, each.key, Reason.STATED_ALIAS, each.doc)


def defined_acronyms(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """An acronym means what the corpus defines it as, unless it has rival definitions."""
    defined = [each for each in corpus.stated(ClaimKind.ACRONYM) if each.key not in state.people]
    for each in _leading(defined, lambda each: each.other, lambda each: each.key.removesuffix("s")):
        short = state.names.get(each.other)
        # One document's aside does not define what hundreds use without it.
        if short and short.docs <= 50 * max(state.names[each.key].spread, 1):
            yield Match(each.other, each.key, Reason.ACRONYM, each.doc)


def _leading(
    stated: Iterable[Statement], by: Callable[[Statement], str], rival: Callable[[Statement], str]
) -> Iterator[Statement]:
    """In each group, the statements of the one meaning that far outnumbers its rivals."""
    groups = defaultdict(list)
    for each in stated:
        groups[by(each)].append(each)
    for group in groups.values():
        support: Counter[str] = Counter()
        for each in group:
            support[rival(each)] += each.docs
        (best, most), *others = support.most_common(2)
        if not others or most >= TUNING.lead * others[0][1]:
            yield from (each for each in group if rival(each) == best)


def numbers_and_titles(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "RFC 7519 (JWT)" joins them if each keeps to the other, and several documents say so."""
    stated = corpus.stated(ClaimKind.NUMBERED)
    by_number = set(_leading(stated, lambda each: each.other, lambda each: each.key))
    for each in _leading(stated, lambda each: each.key, lambda each: each.other):
        title, number = state.names[each.key], state.names.get(each.other)
        if number and each in by_number and each.docs > 1:
            is_close = each.docs >= TUNING.share_with_its_number * min(title.spread, number.docs)
            if is_close and title.spread <= 2 * TUNING.lead * number.docs:
                pair = sorted((title, number), key=lambda name: name.docs)
                yield Match(pair[0].key, pair[1].key, Reason.NUMBER_AND_TITLE, each.doc)


def bare_numbers(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """People drop the prefix of a much discussed number. Years and round figures are excepted."""
    by_number = defaultdict(list)
    for key, name in state.accepted().items():
        number = key.partition("-")[2]
        if name.form is Form.NUMBERED and re.fullmatch(
            r"(?!19|20)\d{3,5}[1-9]|\d{4,}[1-9]0", number
        ):
            by_number[number].append(name)
    for number, use in corpus.usage.of(by_number).items():
        name, *rivals = sorted(by_number[number], key=lambda each: -each.docs)
        leads = name.docs >= max(
            TUNING.documents_of_a_known_number, *(TUNING.lead * each.docs for each in rivals), 0
        )
        if leads and use.docs <= TUNING.lead * name.docs:
            state.names.setdefault(number, Candidate(number, number, Form.WORDS, use=use))
            yield Match(number, name.key, Reason.NUMBER)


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
        last = (words_of(name.name) or [""])[-1]
        lemma = dictionary.lemma(last, corpus.usage.language)
        ending = last.removeprefix(lemma) if last.startswith(lemma) and lemma != last else "s"
        one = (
            state.names.get(key.removesuffix(ending)) if ending in ("s", "es", "n", "en") else None
        )
        if not one or one is name or name.subject or key in gazetteer.well_known():
            continue
        rarer, commoner = sorted((name, one), key=lambda each: (each.spread, each is one))
        is_term = one.form is not Form.WORDS or " " in one.name or not dictionary.zipf(key)
        if is_term and commoner.key not in state.rejected:
            yield Match(rarer.key, commoner.key, Reason.PLURAL)


def prefixed_names(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """A maker's or package's prefix adds nothing to a telling name: "acme.quokka" is Quokka."""
    things = {k: n for k, n in state.accepted().items() if k not in state.people}
    likely = {k: state.names[k] for k, score in state.scores.items() if score > TUNING.likely}
    things |= {key: name for key, name in likely.items() if " " in name.name}
    splits = [
        (name, keys.key(parts[1]), base)
        for name in state.names.values()
        if name.form in (Form.WORDS, Form.SYMBOL) and name.docs > 1 and not name.subject
        for parts in {_PREFIXED.fullmatch(name.name), _LAST_PART.fullmatch(name.name)}
        if parts and (base := things.get(keys.key(parts[2]))) and _is_telling(base, name)
    ]
    uses = Counter(prefix for _, prefix, _ in splits)
    rivals = defaultdict(list)
    for name, prefix, base in splits:
        is_maker = prefix in things and prefix not in gazetteer.well_known()
        is_package = " " not in name.name and uses[prefix] >= TUNING.names_with_a_prefix
        is_kind = Cue(CueKind.FIELD, prefix) in name.cues  # "team-quokka" only looks after Quokka
        is_known = base.key not in state.rejected or name.key not in state.rejected
        if name.key not in state.people and (is_maker or is_package) and is_known and not is_kind:
            rivals[base.key].append(name)
    for key, named in sorted(rivals.items()):
        name, *others = sorted({n.key: n for n in named}.values(), key=lambda n: (-n.docs, n.key))
        leads = not others or name.docs >= TUNING.lead * others[0].docs
        for each in [name] * leads + [
            n for n in named if "." in n.name and n.docs < things[key].confident
        ]:
            rarer, commoner = sorted((each, things[key]), key=lambda one: one.spread)
            yield Match(rarer.key, commoner.key, Reason.PREFIX)


def _is_telling(base: Candidate, whole: Candidate) -> bool:
    """ "Gateway" may be anyone's, and "Amazon" in "acme.amazon" is still the company."""
    if base.key in gazetteer.well_known() or base.form in (Form.ACRONYM, Form.NUMBERED):
        return False
    is_rare = len(words_of(base.name)) > 1 or dictionary.zipf(base.key) < 3.3
    return is_rare or ("." in whole.name and base.spread >= whole.docs)


def clipped_words(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "Dev Infra" is Developer Infrastructure, if documents use the two side by side."""
    blocks = defaultdict(list)
    for key, name in state.accepted().items():
        words = words_of(name.name)
        if len(words) > 1 and key not in state.people and name.docs > 1 and key.isalpha():
            blocks[tuple(word[:2] for word in words)].append((name, words))
    pairs = [
        (short, long)
        for block in blocks.values()
        for (short, clipped), (long, whole) in permutations(block[:LARGEST_BLOCK], 2)
        if all(map(_is_clipped, clipped, whole))
    ]
    # A word that is clipped alike in several names needs no further proof.
    habits = Counter(
        words_of(short.name)[0] + " " + words_of(long.name)[0] for short, long in pairs
    )
    together = _used_together(corpus, pairs)
    for short, long in pairs:
        first = words_of(short.name)[0], words_of(long.name)[0]
        is_habit = first[0] != first[1] and habits[" ".join(first)] > 1
        is_twice_cut = len(set(words_of(short.name)) - set(words_of(long.name))) > 1
        if (short.key, long.key) in together or is_habit or is_twice_cut:
            rarer, commoner = sorted((short, long), key=lambda each: each.docs)
            yield Match(rarer.key, commoner.key, Reason.CLIPPED)


def _is_clipped(short: str, word: str) -> bool:
    """ "Port" is no clipping of "portal", but a word of its own."""
    stem = short.removesuffix("s") if word.endswith("s") else short
    is_cut = word.startswith(stem) and len(word) > len(short) + 2 > 3
    return short == word or (is_cut and (len(short) < 5 or not dictionary.is_word(short)))


def initials(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """An acronym that nothing defines is the one name with its letters that it is used with."""
    things = {k: n for k, n in state.accepted().items() if k not in state.people and n.docs > 1}
    pairs = [
        (short, name)
        for name in things.values()
        if (short := things.get("".join(word[0] for word in words_of(name.name))))
        and len(short.key) > 2
        and short.docs <= TUNING.lead * state.docs(name.key)
        and short.form is Form.ACRONYM
        and all(each.form is Form.ACRONYM for each in state.members(short.key))
    ]
    together = _used_together(corpus, pairs)
    meanings = Counter(short for short, _ in together)
    yield from (
        Match(short, key, Reason.INITIALS) for short, key in together if meanings[short] == 1
    )


def _used_together(
    corpus: Corpus, pairs: list[tuple[Candidate, Candidate]]
) -> list[tuple[str, str]]:
    docs = corpus.documents_of(name.key for pair in pairs for name in pair)
    return [
        (first.key, second.key)
        for first, second in pairs
        if len(docs[first.key] & docs[second.key])
        >= max(2, TUNING.share_used_together * min(first.docs, second.docs))
    ]


def suffixed_names(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """A library is called with or without its language's ending: "Quokka" and "quokka.js"."""
    for key in state.names:
        bare = state.names.get(key.removesuffix("js"))
        if bare and bare.key != key and bare.key not in state.rejected:
            yield Match(key, bare.key, Reason.SUFFIX)


def misspellings(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """A name seen once is a slip for an established one that has swapped or doubled letters."""
    blocks: defaultdict[str, list[str]] = defaultdict(list)
    for key, name in state.accepted().items():
        if name.docs >= TUNING.documents_of_a_known_spelling and key.isalpha():
            blocks[key[:2] + key[-2:]].append(key)
    key_column = pl.col("key")
    near = corpus.counted.with_columns(
        block=key_column.str.head(2) + key_column.str.tail(2)
    ).filter(
        pl.col("block").is_in(list(blocks)),
        key_column.str.len_chars() >= TUNING.shortest_misspelling,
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
    undoubled = {"".join(letter for letter, _ in groupby(each)) for each in (key, known)}
    return sorted(key) == sorted(known) or len(undoubled) == 1


# The firmest first, as a later match gives way to `keep_apart`.
EVIDENCE: tuple[Callable[[Corpus, Resolution], Iterator[Match]], ...] = (
    well_known_names,
    renames.renames,
    stated_aliases,
    defined_acronyms,
    legal_forms,
    numbers_and_titles,
    bare_numbers,
    plurals,
    suffixed_names,
    prefixed_names,
    clipped_words,
    initials,
    misspellings,
)
