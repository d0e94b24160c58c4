"""Two names that a document, or common knowledge, says are one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from corpusmap_pipeline.extraction.spans import ClaimKind
from corpusmap_pipeline.names import gazetteer, keys
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.clusters import Match
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.profile import Statement
from corpusmap_pipeline.resolution.state import Resolution

DOCUMENTS_TO_A_STATEMENT = 25  # one aside does not join two much used names
LEAD = 3  # times as many documents as the next rival
SHARE_WITH_ITS_NUMBER = 0.1  # of the documents of the rarer of a number and its title


def well_known_names(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "UK" is "United Kingdom" in every corpus."""
    present: defaultdict[str, list[str]] = defaultdict(list)
    for key, known in gazetteer.well_known().items():
        if key in state.names and key not in state.rejected:
            present[known.name].append(key)
    for name, found in present.items():
        first = keys.key(name) if keys.key(name) in found else found[0]
        yield from (Match(key, first, Reason.WELL_KNOWN) for key in found)


def aliases(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "A, also known as B" joins them, unless other things are said to be known as B too."""
    stated = corpus.stated(ClaimKind.ALIAS)
    owners = Counter(each.other for each in stated)
    for each in stated:
        rarer = min(state.docs(each.key), state.docs(each.other))
        if owners[each.other] == 1 and rarer <= DOCUMENTS_TO_A_STATEMENT * each.docs:
            yield Match(each.other, each.key, Reason.STATED_ALIAS, each.doc)


def acronyms(corpus: Corpus, state: Resolution) -> Iterator[Match]:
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
        if not others or most >= LEAD * others[0][1]:
            yield from (each for each in group if rival(each) == best)


def numbers_and_titles(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """ "RFC 7519 (JWT)" joins them if each keeps to the other, and several documents say so."""
    stated = corpus.stated(ClaimKind.NUMBERED)
    by_number = set(_leading(stated, lambda each: each.other, lambda each: each.key))
    for each in _leading(stated, lambda each: each.key, lambda each: each.other):
        title, number = state.names[each.key], state.names.get(each.other)
        if number and each in by_number and each.docs > 1:
            is_close = each.docs >= SHARE_WITH_ITS_NUMBER * min(title.spread, number.docs)
            if is_close and title.spread <= 2 * LEAD * number.docs:
                yield state.under_the_usual(each.key, each.other, Reason.NUMBER_AND_TITLE, each.doc)
