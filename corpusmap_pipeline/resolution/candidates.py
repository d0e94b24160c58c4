"""Gathers every name worth weighing, with all that the corpus shows of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from types import MappingProxyType

import msgspec
import polars as pl

from corpusmap_pipeline.extraction.spans import ClaimKind, Cue, CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution import profile
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.labels import LabelUse
from corpusmap_pipeline.resolution.usage import WordUse


@dataclass(frozen=True)
class Tuning:
    labels_to_nominate: int = 3
    documents_of_a_rare_word: int = 4
    large: int = 4  # times as much text as the sample of prose holds
    lower_case_lead: int = 2  # times as many documents, for the lower-case spelling to be usual


TUNING = Tuning()
UNUSED, IN_NO_LABEL = WordUse(), LabelUse()
_NO_CUES = dict.fromkeys(CueKind, 0)
_PLAIN_WORD = r"^[^\W\d_][^\W_]+$"


class Candidate(msgspec.Struct, array_like=True, gc=False):
    """Counts are of documents. Copies count once, and boilerplate not at all."""

    key: str
    name: str
    form: Form
    docs: int = 0
    confident: int = 0  # where it is a name whatever its position
    subject: int = 0
    as_handle: int = 0
    cues: Mapping[Cue, int] = MappingProxyType({})
    by_kind: Mapping[CueKind, int] = MappingProxyType(_NO_CUES)  # the same, summed
    use: WordUse = UNUSED
    plural_count: int = 0  # of the same words with an s
    undotted: int = 0  # documents that spell it without its dots
    in_labels: LabelUse = IN_NO_LABEL
    abbreviated: int = 0  # documents that define it as an acronym, or an acronym for it
    reach: int = 0  # documents that have its words anywhere, also in code or a longer name
    as_value: int = 0  # documents in which it fills a field
    qualified: int = 0  # documents of the commonest dotted name that ends in it

    @property
    def word(self) -> str:
        """As a dictionary would list it. The key has lost its accents."""
        return self.key if self.name.isascii() else self.name.lower()

    @property
    def spread(self) -> int:
        """About how many documents have it in any form."""
        return max(self.docs, self.use.docs)


def gather(corpus: Corpus, declared: dict[str, str]) -> dict[str, Candidate]:
    """By key. `declared` has the spellings of the names that a directory or the settings give."""
    stated = [key for each in corpus.statements for key in (each.key, each.other)]
    nominated = dict(_nominated(corpus))
    spoken_for = pl.col("key").is_in([*declared, *gazetteer.well_known(), *stated, *nominated])
    is_words = pl.col("form") == Form.WORDS.value
    cues = profile.cues(corpus.mentions)
    is_cued = pl.col("key").is_in(list(cues))
    is_shown = (pl.col("confident") > 0) | is_cued
    is_shown |= is_words & _stands_out(corpus, pl.col("name").str.to_lowercase())
    recurs = (pl.col("docs") > 1) & is_shown
    # "K. Voss" in one document and "Katherine Voss" in another are one person in two.
    surname = pl.when(is_words & is_cued).then(pl.col("name").str.extract(r" (\w+)$"))
    initial = pl.col("name").str.head(1)
    recurs |= surname.is_not_null() & (pl.len().over(surname, initial) > 1)
    is_key = pl.col("form").is_in([Form.NUMBERED.value, Form.ADDRESS.value])
    notable = corpus.counted.filter(recurs | is_key | (pl.col("subject") > 0) | spoken_for)
    found = {each.key: each for each in msgspec.convert(notable.rows(), list[Candidate])}
    _add_cues(found, cues)
    for key, spelling in (nominated | declared).items():
        if key not in found:
            found[key] = Candidate(key, spelling, keys.form(spelling))
    _add_usage(corpus, found.values(), nominated)
    _add_definitions(corpus, found)
    for each in found.values():
        package, _, last = each.name.rpartition(".")
        if package and (base := found.get(keys.key(last))):
            base.qualified = max(base.qualified, each.docs)
    for key, spelling in declared.items():
        if not spelling.islower():
            found[key].name, found[key].form = spelling, keys.form(spelling)
    return {key: found[key] for key in sorted(found)}


def _add_definitions(corpus: Corpus, found: dict[str, Candidate]) -> None:
    """Rival definitions of an acronym cancel out, since its page would mix them."""
    partners: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for each in corpus.stated(ClaimKind.ACRONYM):
        for key, other in permutations((each.key, each.other)):
            partners[key][other.removesuffix("s")] += each.docs
    for key in partners.keys() & found.keys():
        found[key].abbreviated = max(0, 2 * max(partners[key].values()) - partners[key].total())


def _nominated(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """The names that no capital shows: words that are rare elsewhere, and what heads documents."""
    usage, language = corpus.usage, corpus.usage.language
    enough = max(TUNING.documents_of_a_rare_word, 2 * usage.scale)
    words = usage.words.filter(
        pl.col("lower_docs") >= enough,
        pl.col("word").str.len_chars().is_between(3, 25),
        pl.col("word").str.contains(_PLAIN_WORD),
    )
    for word in words.filter(_stands_out(corpus, pl.col("word")))["word"].sort():
        if not dictionary.is_word(word, language) and dictionary.zipf(word, language) < 3.5:
            yield keys.key(word), word
    for phrase, name, whole in corpus.labels.recurring(TUNING.labels_to_nominate * _size(corpus)):
        parts = phrase.split()
        is_everyday = len(parts) == 1 and dictionary.is_everyday(phrase, language)
        stands_alone = whole >= 2 or not (is_everyday or parts[1:])
        if stands_alone and usage.stop_words.isdisjoint(parts) and len(phrase) > 2:
            yield keys.key(phrase), name


def _stands_out(corpus: Corpus, word: pl.Expr) -> pl.Expr:
    """In a large corpus any word recurs and opens sentences, so it must be in headings too."""
    if corpus.usage.scale <= TUNING.large:
        return pl.lit(True)
    return corpus.labels.have(word, _size(corpus))


def _size(corpus: Corpus) -> int:
    """In a large corpus, it takes this many times the labels for a phrase to be no accident."""
    return max(1, corpus.usage.scale // TUNING.large)


def _add_cues(found: dict[str, Candidate], by_key: dict[str, dict[Cue, int]]) -> None:
    for key, cues in by_key.items():
        if name := found.get(key):
            totals = _NO_CUES.copy()
            for cue, count in cues.items():
                totals[cue.kind] += count
            name.cues, name.by_kind = cues, totals


def _add_usage(
    corpus: Corpus, candidates: Collection[Candidate], nominated: dict[str, str]
) -> None:
    """A name counts under whichever of its spellings the corpus uses most."""
    forms = {
        each.key: _lower_forms(each.name, nominated.get(each.key, each.name))
        for each in candidates
        if each.form not in (Form.NUMBERED, Form.ADDRESS)
    }
    wanted = {form for each in forms.values() for form in each}
    related = (other for form in wanted for other in (f"{form}s", form.replace(".", "")))
    uses = corpus.usage.of({*wanted, *related})
    reach, values = corpus.usage.reach(wanted), corpus.usage.field_values()
    labels = corpus.labels.of(wanted)
    for each in candidates:
        if own := forms.get(each.key):
            usual = max(own, key=lambda form: uses.get(form, UNUSED))
            each.use = uses.get(usual, UNUSED)
            each.reach, each.as_value = reach[usual], values.get(usual, 0)
            each.plural_count = uses.get(f"{usual}s", UNUSED).times
            each.undotted = uses.get(usual.replace(".", ""), UNUSED).docs
            each.in_labels = max(labels.get(form, IN_NO_LABEL) for form in own)
            is_lower = each.use.lower_docs > TUNING.lower_case_lead * each.confident
            is_known = each.key in gazetteer.well_known()
            if is_lower and not (is_known or each.as_handle or each.subject or " " in usual):
                each.name, each.form = usual, keys.form(usual)


def _lower_forms(name: str, nominated: str) -> list[str]:
    lower = [each.lower().removeprefix("@") for each in (name, nominated)]
    if lower[0].isalnum() and lower[0] == lower[1]:
        return lower[:1]
    spaced = (each.replace("-", " ") for each in lower)
    joined = (each.replace(".", "") for each in lower if each[1:2] == ".")
    return list(dict.fromkeys([*lower, *spaced, *joined]))


@lru_cache(1 << 16)
def words_of(name: str) -> list[str]:
    """In lower case, with camelCase and the like taken apart."""
    is_spelt_out = name.isupper() and name[1:2] == "."
    return [
        word.lower() for word in _WORDS.findall(name.replace(".", "") if is_spelt_out else name)
    ]


def is_given_name(name: Candidate) -> bool:
    """An acronym such as "ADA" only has the letters of one."""
    return name.form is not Form.ACRONYM and people.is_common_given_name(name.name)


def is_generic(name: Candidate) -> bool:
    word = name.key.replace("-", "")
    return not lexicon.GENERIC.isdisjoint((word, word.removesuffix("s")))


_WORDS = re.compile(r"[A-Z]{2,}+\d*+s?(?![a-z])|[A-Z]+(?=[A-Z][a-z])|[^\W\d_][^\WA-Z_]*")
