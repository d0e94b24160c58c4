"""A name and what people shorten it to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

from corpusmap_pipeline.extraction.spans import Cue, CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.candidates import Candidate, words_of
from corpusmap_pipeline.resolution.clusters import Match
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.state import Resolution

LEAD = 3  # times as many documents as the next rival
SHARE_USED_TOGETHER = 0.25  # of the rarer name's documents
DOCUMENTS_OF_A_KNOWN_NUMBER = 5
NAMES_WITH_A_PREFIX = 3
LIKELY = 0.3  # the chance of a name that another may vouch for
SHARE_OF_ITS_NOUN = 0.6
COMMONPLACE = 4.3  # on the Zipf scale
_PREFIXED = re.compile(r"(.+?)[ .-](.+)")
_LAST_PART = re.compile(r"(.+)\.([^.]+)")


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
            DOCUMENTS_OF_A_KNOWN_NUMBER, *(LEAD * each.docs for each in rivals), 0
        )
        if leads and use.docs <= LEAD * name.docs:
            state.names.setdefault(number, Candidate(number, number, Form.WORDS, use=use))
            yield Match(number, name.key, Reason.NUMBER)


def prefixed_names(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """A maker's or package's prefix adds nothing to a telling name: "acme.quokka" is Quokka."""
    things = _things(state)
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
        # A well-known maker has many things of one name, unless the whole corpus is its own.
        is_own = 2 * state.docs(prefix) > corpus.documents.height
        is_maker = prefix in things and (is_own or prefix not in gazetteer.well_known())
        is_package = " " not in name.name and uses[prefix] >= NAMES_WITH_A_PREFIX
        is_package |= "." in name.name and keys.is_camel_case(base.name)
        # Two names that a few documents happen to run together are no maker and product.
        is_usual = 10 * name.docs >= base.docs or state.docs(prefix) >= LEAD * base.docs
        if "." not in name.name and not is_usual:
            continue
        is_kind = Cue(CueKind.FIELD, prefix) in name.cues  # "team-quokka" only looks after Quokka
        is_known = base.key not in state.rejected or name.key not in state.rejected
        if name.key not in state.people and (is_maker or is_package) and is_known and not is_kind:
            rivals[base.key].append(name)
    for key, named in sorted(rivals.items()):
        name, *others = sorted({n.key: n for n in named}.values(), key=lambda n: (-n.docs, n.key))
        leads = not others or name.docs >= LEAD * others[0].docs
        dotted = [each for each in named if "." in each.name and each.docs < things[key].docs]
        for each in [name] * leads + dotted:
            yield state.under_the_usual(each.key, key, Reason.PREFIX)


def _is_telling(base: Candidate, whole: Candidate) -> bool:
    """ "Gateway" may be anyone's, and "Amazon" in "acme.amazon" is still the company."""
    if base.key in gazetteer.well_known() or base.form in (Form.ACRONYM, Form.NUMBERED):
        return False
    is_rare = len(words_of(base.name)) > 1 or dictionary.zipf(base.key) < 3.3
    return is_rare or ("." in whole.name and base.spread >= whole.docs)


def abbreviations(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "Dev Infra", "devi" and "DIT" are made of the beginnings of a longer name's words."""
    things = {key: name for key, name in _things(state).items() if name.docs > 1}
    pairs = [
        (short, name, _cuts(pieces, name))
        for name in things.values()
        if name.key.isalpha() and name.key not in state.rejected
        if name.key not in gazetteer.well_known()
        for pieces in _abbreviated(words_of(name.name))
        if (short := things.get("".join(pieces))) and short is not name
        if _may_abbreviate(short, pieces, state) and short.docs <= 10 * state.docs(name.key)
    ]
    docs = corpus.documents_of(name.key for *names, _ in pairs for name in names)
    habits = Counter(each for *_, cut in pairs for each in cut)
    meanings = defaultdict(list)
    for short, name, cut in pairs:
        is_beside = len(docs[short.key] & docs[name.key]) >= max(
            2, SHARE_USED_TOGETHER * min(short.docs, name.docs)
        )
        # Two clipped words, or one that is clipped alike in other names, are no accident.
        is_plain_to_see = all(len(piece) > 1 for piece, _ in cut) and (
            len(cut) > 1 or any(habits[each] > 1 for each in cut)
        )
        if is_beside or is_plain_to_see:
            meanings[short.key].append(name)
    for key, named in meanings.items():
        if len(state.roots(each.key for each in named)) == 1:
            # The name that is used more is the better title, unless it is the mere letters.
            is_letters = " " not in things[key].name and state.docs(key) == things[key].docs
            is_usual = state.docs(key) > named[0].docs and not is_letters
            other, usual = (named[0].key, key) if is_usual else (key, named[0].key)
            yield Match(other, usual, Reason.ABBREVIATION)


def _abbreviated(words: list[str]) -> Iterable[tuple[str, ...]]:
    """Each way to cut the words short. Of more than three, people keep only the initials."""
    if len(words) > 3:
        return [tuple(word[0] for word in words)]
    return product(*map(_beginnings, words)) if words[1:] else ()


@lru_cache(1 << 14)
def _beginnings(word: str) -> list[str]:
    """ "Ops" is a clipping of "operations", but "port" is none of "portal"."""
    cut = [word[:length] for length in range(2, min(7, len(word) - 2))]
    cut = [
        each for each in cut if len(each) < 4 or len(word) > 10 or not dictionary.is_everyday(each)
    ]
    plurals = [f"{each}s" for each in cut if word.endswith("s")]
    return sorted({word, word[0], *cut, *plurals})


def _cuts(pieces: tuple[str, ...], name: Candidate) -> set[tuple[str, str]]:
    return {each for each in zip(pieces, words_of(name.name), strict=True) if each[0] != each[1]}


def _may_abbreviate(short: Candidate, pieces: tuple[str, ...], state: Resolution) -> bool:
    """It parts its words where they were cut, or is one coined word that nothing defines."""
    if len(words := words_of(short.name)) > 1:
        return tuple(words) == pieces and min(map(len, pieces)) > 1
    is_initials = len(pieces) == len(short.key)
    is_coined = is_initials if short.form is Form.ACRONYM else dictionary.zipf(short.key) < 2
    is_defined = any(" " in each.name for each in state.members(short.key))
    is_known = short.key in gazetteer.well_known() or short.key in state.rejected
    return len(short.key) > 2 and is_coined and not (is_defined or is_known)


def head_words(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "Studio" is short for "Heron Studio", and "Payroll" for "Payroll Team".

    Where it may be short for several names, each document decides.
    """
    things = {key: name for key, name in _things(state).items() if key not in state.rejected}
    bearers, teams = defaultdict(list), {}
    for key, name in things.items():
        if " " in name.name and not keys.VERSION.search(name.name):
            first, *middle, last = name.name.lower().split()
            bearers[last].append(key)
            if not middle and lexicon.heads().get(last) == "team":
                teams[first] = key
    for key in sorted(things.keys() & {*bearers, *teams}):
        name = things[key]
        is_own = name.subject or key in state.declared or key in gazetteer.well_known()
        if is_own or dictionary.zipf(key, corpus.usage.language) < COMMONPLACE:
            continue
        docs = {root: state.docs(root) for root in state.roots(bearers[key])}
        if 2 * sum(docs.values()) < name.confident or state.clusters.members(key)[1:]:
            if key in teams:
                yield Match(teams[key], key, Reason.SHORT_FORM)
        elif len(docs) == 1 and key not in teams:
            yield Match(key, bearers[key][0], Reason.SHORT_FORM)
        elif docs:
            state.rejected[key] = Reason.SHARED_SHORT_FORM
            state.short_forms[key] = [*docs, *([teams[key]] if key in teams else [])]


def common_nouns(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "The Observatory" is Observatory North, if most documents that have it say so."""
    things = {key: name for key, name in _things(state).items() if key not in state.rejected}
    for key, name in things.items():
        first, *others = name.name.split()
        noun = state.names.get(keys.key(first)) if others else None
        if (
            noun
            and 4 * noun.use.definite > noun.use.times > 20
            and name.use.docs > SHARE_OF_ITS_NOUN * noun.use.docs > noun.confident
        ):
            yield Match(noun.key, key, Reason.SHORT_FORM)


def _things(state: Resolution) -> dict[str, Candidate]:
    """The accepted names of things, and the phrases that nearly are."""
    return {
        key: name
        for key, name in state.names.items()
        if key not in state.people
        and (key not in state.rejected or (" " in name.name and state.scores.get(key, 0) > LIKELY))
    }
