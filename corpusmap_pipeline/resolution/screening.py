"""Which candidates name one particular thing. The rest get the reason why not."""

import re
from collections import Counter

import polars as pl

from corpusmap_pipeline.extraction.spans import ClaimKind, CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, lexicon, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution import scoring
from corpusmap_pipeline.resolution.candidates import Candidate, is_generic, is_given_name, words_of
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.state import Resolution

# The chance that a name needs depends on what a mistake would cost.
USUAL_CHANCE = 0.5
CHANCE_OF_A_SUBJECT = 0.33  # many titles, headings or fields have it, so its page would be missed
CHANCE_OF_AN_ASIDE = 0.75  # few documents have it, so its page would add little
CHANCE_OF_A_HOMONYM = 0.8  # its page would be full of the word's other uses
CHANCE_OF_A_COUNT_NOUN = 0.95  # its page would mix all the things of a kind
SERIES_MEMBERS = 3  # "RFC 2119" is of a series; a lone "ABC 7" is not
_SERIAL = re.compile(r"(?:[a-z]+\d+){2,}")
_YEAR = re.compile(r"(?:19|20)\d\d\b")


def screen(corpus: Corpus, state: Resolution) -> None:
    numbered = corpus.counted.filter(pl.col("key").str.contains(r"^\w+-\d"))
    series = Counter(key.partition("-")[0] for key in numbered["key"])
    open_ = [
        name
        for key, name in state.names.items()
        if key not in state.people and key not in state.declared
    ]
    weighed, jobs = [], _abbreviated_jobs(corpus, state)
    for name in open_:
        if is_weighed(name, series) and name.key not in jobs:
            weighed.append(name)
        elif reason := _rejection_by_form(name, series):
            state.rejected[name.key] = reason
    chances = scoring.Scorer(corpus, state.names).chances(weighed)
    for name, chance in zip(weighed, chances, strict=True):
        state.scores[name.key] = chance
        if chance < _needed(name, corpus) and not _is_a_topic(name):
            state.rejected[name.key] = _weakness(name, corpus)


def _needed(name: Candidate, corpus: Corpus) -> float:
    labels, language = name.in_labels.labels, corpus.usage.language
    is_a_subject = labels >= max(4, name.spread / 12)
    is_a_subject |= name.by_kind[CueKind.FIELD] >= max(20, name.spread / 2) and " " in name.name
    if is_a_subject and _is_foreign(name, corpus.usage.main_language):
        return 0
    if _is_a_count_noun(name, language):
        return CHANCE_OF_A_COUNT_NOUN
    is_everyday, lower = dictionary.is_everyday(name.word, language), name.use.lower_docs
    is_lower = 2 * lower > name.spread
    if (
        lower > max(100, 3 * name.confident, 20 * name.qualified)
        or (name.name.isupper() and is_everyday and 2 * lower > name.confident)
        or (is_given_name(name) and not is_lower)
    ):
        return CHANCE_OF_A_HOMONYM
    is_commonplace = is_lower or dictionary.zipf(name.word, language) > 4.5
    if is_a_subject and not (is_everyday and is_commonplace):
        return CHANCE_OF_A_SUBJECT
    is_rare = name.spread <= min(5, corpus.usage.documents / 40)
    is_an_aside = is_rare and labels < 3 and not name.by_kind[CueKind.FIELD]
    return CHANCE_OF_AN_ASIDE if is_an_aside else USUAL_CHANCE


def _is_a_count_noun(name: Candidate, language: str) -> bool:
    """A word or compound that the corpus counts, as in "a testbed" and "testbeds"."""
    is_counted = min(2 * name.use.counted, name.plural_count) > name.use.times / 20 + 1
    is_word = dictionary.is_word(name.word, language) or dictionary.is_compound(name.word, language)
    return is_counted and is_word and name.form is Form.WORDS


def _is_foreign(name: Candidate, language: str) -> bool:
    """English jargon is full of coined words. Amid another language, one is a thing's name."""
    word = name.name.lower()
    is_coined = re.fullmatch("[a-z]{5,}", word) and dictionary.zipf(word, language) < 1.6
    is_used = language != dictionary.ENGLISH and name.spread >= 10
    return bool(is_coined and is_used) and not dictionary.ends_natively(word, language)


def _is_a_topic(name: Candidate) -> bool:
    """Ordinary words that head different sections, as in "Fleet upgrade: review"."""
    labels = name.in_labels
    heads_them = labels.whole >= max(4, labels.labels / 2) and labels.repeats < 2
    return " " in name.name and heads_them and labels.whole <= name.use.docs <= 4 * labels.whole


def is_weighed(name: Candidate, series: Counter[str]) -> bool:
    """The model weighs every name whose form alone does not decide."""
    if name.form in (Form.NUMBERED, Form.ADDRESS) or name.key in lexicon.CALENDAR:
        return False
    # An abbreviation such as API names a kind, unless this corpus keeps defining it.
    is_kind = is_generic(name) and 30 * (name.abbreviated - 1) < name.docs
    is_kind |= (_is_a_job(name) and not name.subject) or _is_a_counter(name, series)
    is_kind &= name.key not in gazetteer.well_known()
    return not (is_kind or _names_a_series(name, series))


def _is_a_job(name: Candidate) -> bool:
    """Each "Chief Engineer" is someone else."""
    words = name.name.lower().split()
    if len(words) < 2:
        return False
    is_plain = all(dictionary.is_everyday(word) or word in lexicon.GENERIC for word in words)
    ends_so = is_plain and lexicon.singular(words[-1]) in lexicon.JOBS
    return ends_so or people.TITLES.issuperset(words)


def _abbreviated_jobs(corpus: Corpus, state: Resolution) -> set[str]:
    """The acronyms that are mostly defined as a job."""
    defined: Counter[str] = Counter()
    for each in corpus.stated(ClaimKind.ACRONYM):
        defined[each.other] += each.docs if _is_a_job(state.names[each.key]) else -each.docs
    return set(+defined)


def _is_a_counter(name: Candidate, series: Counter[str]) -> bool:
    """Each document has its own "Step1" and "ITEM2", and each interface its "v2beta1"."""
    word, _, number = name.key.partition("-")
    is_counted = len(number) == 1 and series[word] > SERIES_MEMBERS and dictionary.zipf(word) > 5
    return is_counted or bool(_SERIAL.fullmatch(name.name))


def _names_a_series(name: Candidate, series: Counter[str]) -> bool:
    """ "RFC" is what RFC 2119 is one of."""
    members = max(series[name.key], series[name.key.removesuffix("s")])
    return (
        name.form is Form.ACRONYM
        and members >= SERIES_MEMBERS
        and name.key not in gazetteer.well_known()
    )


def _rejection_by_form(name: Candidate, series: Counter[str]) -> Reason | None:
    family, _, number = name.key.partition("-")
    if name.key in lexicon.CALENDAR or (family in lexicon.CALENDAR and _YEAR.match(number)):
        return Reason.DATE
    if name.form is Form.ADDRESS:
        return Reason.SHARED_MAILBOX
    if name.form is not Form.NUMBERED:
        return Reason.KIND
    if name.subject or name.by_kind[CueKind.OWN_NUMBER]:
        return None
    is_of_a_series = series[family] >= SERIES_MEMBERS or family in gazetteer.well_known()
    is_key = len(family) > 1 and name.confident and (is_of_a_series or " " not in name.name)
    return None if is_key else Reason.NO_SERIES


def _weakness(name: Candidate, corpus: Corpus) -> Reason:
    """The plainest way to say why a name scored low."""
    words = words_of(name.name)
    if is_given_name(name):
        return Reason.FIRST_NAME
    is_plain = all(dictionary.is_everyday(word, corpus.usage.language) for word in words)
    return Reason.ORDINARY if is_plain and name.use.lower_docs > name.confident else Reason.WEAK
