"""From the names of a corpus to its entities: nominate, weigh, match people, match things."""

import re
from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from corpusmap_pipeline.extraction.spans import ClaimKind
from corpusmap_pipeline.names import gazetteer, keys
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution import candidates, screening, things
from corpusmap_pipeline.resolution.candidates import Candidate
from corpusmap_pipeline.resolution.clusters import Clusters, Match, Node
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.corrections import Corrected
from corpusmap_pipeline.resolution.directory import Row
from corpusmap_pipeline.resolution.people import recognition, variants
from corpusmap_pipeline.resolution.people.accounts import Accounts
from corpusmap_pipeline.resolution.people.activity import Activities
from corpusmap_pipeline.resolution.people.short_forms import ShortForms
from corpusmap_pipeline.resolution.state import Resolution

# No match makes an entity of a name that was rejected for one of these reasons.
FINAL = {Reason.DATE, Reason.KIND, Reason.FIRST_NAME, Reason.ORDINARY, Reason.SUPPRESSED}
_NEEDS_A_NAME = {Reason.STATED_ALIAS, Reason.ACRONYM}
DOUBTFUL = 0.3  # two phrases with less chance than this do not vouch for each other


def resolve(corpus: Corpus, corrected: Corrected) -> Resolution:
    state = weigh(corpus, corrected)
    activities = Activities(corpus)
    _match_people(corpus, state, activities)
    ShortForms(corpus, state, activities).resolve()
    state.rejected |= dict.fromkeys(variants.misspelt_single_names(state), Reason.MISSPELLING)
    for evidence in things.EVIDENCE:
        for match in list(evidence(corpus, state)):
            if _may_match(state, match):
                _join(state, match)
    _correct(corpus, state, corrected)
    return state


def weigh(corpus: Corpus, corrected: Corrected) -> Resolution:
    """Every candidate, as a person, a thing or neither, with nothing matched yet."""
    listed = {keys.key(name): name for row in corpus.rows for name, _ in row.parents}
    listed |= {keys.key(name): name for row in corpus.rows for name in (*row.accounts, row.name)}
    names = candidates.gather(corpus, listed)
    apart: list[Iterable[Node]] = [*corrected.apart(), *_rows_of_each_file(corpus.rows)]
    state = Resolution(names, set(listed), Clusters(apart))
    with_account = {each.key for each in corpus.stated(ClaimKind.ACCOUNT)}
    state.people = {
        key
        for key, name in names.items()
        if key not in listed
        and recognition.is_person(name, names, key in with_account, corpus.usage.language)
    }
    for row in corpus.rows:
        if row.kind == "person":
            state.people.update(map(keys.key, (row.name, *row.accounts)))
    screening.screen(corpus, state)
    state.rejected |= dict.fromkeys(corrected.suppressed & names.keys(), Reason.SUPPRESSED)
    return state


def _rows_of_each_file(rows: list[Row]) -> Iterable[set[Node]]:
    """Two rows of one directory are never one thing."""
    nodes: defaultdict[str, set[Node]] = defaultdict(set)
    for row in rows:
        nodes[row.file].add(row.node)
    return nodes.values()


def _match_people(corpus: Corpus, state: Resolution, activities: Activities) -> None:
    accounts = Accounts(corpus, state, activities)

    def are_two(first: str, second: str) -> bool:
        together = activities.are_listed_together(first, second)
        return together or accounts.are_rivals(first, second, first)

    def join_all(matches: Iterable[Match]) -> None:
        for match in matches:
            if state.namesakes.keys().isdisjoint(match[:2]):
                _join(state, match)

    accounts.join()
    for key in sorted(state.people):
        _admit(state, key)
    join_all(variants.of_full_names(state, are_two))
    join_all(variants.reversed_names(state, are_two))
    join_all(variants.misspellings(state, are_two))
    join_all(variants.spellings_of_one_sound(state, are_two))
    join_all(list(accounts.spelt()))
    join_all(list(accounts.logins()))
    join_all(list(accounts.nicknames()))


def _join(state: Resolution, match: Match) -> None:
    if Reason.SUPPRESSED not in map(
        state.rejected.get, map(str, match[:2])
    ) and state.clusters.join(match):
        _admit(state, match.to)


def _admit(state: Resolution, node: Node) -> None:
    """The names in an entity's cluster are names, and those in a person's are a person's."""
    members = state.clusters.keys(node)
    if not state.people.isdisjoint(members):
        state.people.update(key for key in members if key in state.names)
    for key in members if members[1:] else ():
        if state.rejected.get(key) is not Reason.SUPPRESSED:
            state.rejected.pop(key, None)


def _may_match(state: Resolution, match: Match) -> bool:
    """A match vouches for a doubtful name, but never for an ordinary word or another number."""
    ends = [str(match.node), str(match.to)]
    if any(end in state.namesakes or end in state.short_forms for end in ends):
        return False
    spells_out_a_name = match.reason is Reason.ACRONYM and match.node not in state.rejected
    takes_ordinary_words = spells_out_a_name or match.reason is Reason.PLURAL
    final = FINAL - {Reason.ORDINARY} if takes_ordinary_words else FINAL
    if match.to not in state.names or final.intersection(map(state.rejected.get, ends)):
        return False
    if match.reason is Reason.WELL_KNOWN:
        return True
    if match.reason in _NEEDS_A_NAME and all(state.scores.get(end, 1) < DOUBTFUL for end in ends):
        return False
    if len({end in state.people for end in ends}) > 1 and match.reason is not Reason.STATED_ALIAS:
        return False
    sides = [state.clusters.keys(end) for end in ends]
    if all(not gazetteer.well_known().keys().isdisjoint(side) for side in sides):
        return False
    numbers = [{key for key in side if _is_numbered(state, key)} for side in sides]
    versions = {tuple(re.findall(r"\d+", end)) for end in ends} - {()}
    is_other_number = all(numbers) or (len(versions) > 1 and match.reason is not Reason.NUMBER)
    return match.reason is Reason.RENAMED or not is_other_number


def _is_numbered(state: Resolution, key: str) -> bool:
    return key in state.names and state.names[key].form is Form.NUMBERED


def _seen(corpus: Corpus, state: Resolution, corrected: Corrected) -> set[str]:
    """The keys of the corrected names that the corpus has, if only as lower-case words."""
    wanted = {*corrected.declared, *corrected.suppressed}
    named = corpus.counted.filter(pl.col("key").is_in(list(wanted)))["key"]
    used = corpus.usage.of(name.lower() for name in corrected.declared.values())
    return {*named, *map(keys.key, used), *(wanted & state.names.keys())}


def _correct(corpus: Corpus, state: Resolution, corrected: Corrected) -> None:
    """Corrections come last, so that they add to what the evidence gives and undo none of it."""
    corrected.keep_only(_seen(corpus, state, corrected))
    for key, spelling in corrected.declared.items():
        name = state.names.setdefault(key, Candidate(key, spelling, keys.form(spelling)))
        name.name = name.name if spelling.islower() else spelling
        if state.rejected.get(key) is not Reason.SUPPRESSED:
            state.rejected.pop(key, None)
        state.declared.add(key)
    for group in corrected.groups:
        shared = [key for key in map(keys.key, group) if key in state.namesakes]
        plain = [key for key in map(keys.key, group) if key not in state.namesakes]
        # Only a shared name, or the same one twice: all who bear it are one.
        nodes: list[Node] = [*plain] or [node for key in shared for node in state.namesakes[key]]
        for node in nodes[1:]:
            state.clusters.join(Match(node, nodes[0], Reason.SETTINGS), overruling=True)
        for key in shared:
            state.defaults[key] = nodes[0]
        _admit(state, nodes[0])
    for key, bearers in list(state.namesakes.items()):
        if len(roots := state.roots([*bearers, state.defaults.get(key, bearers[0])])) == 1:
            del state.namesakes[key]
            state.clusters.join(Match(key, roots[0], Reason.SETTINGS), overruling=True)
