"""Decides what a bare given name, surname or nickname means where no full name stands near."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations, starmap

from corpusmap_pipeline.extraction.spans import ClaimKind, CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, people
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.candidates import Candidate
from corpusmap_pipeline.resolution.clusters import Match, Node
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.people.activity import Activities
from corpusmap_pipeline.resolution.state import Resolution


@dataclass(frozen=True)
class Tuning:
    share_of_one_bearer: float = 0.85  # of the documents that show whom the short form means
    documents_for_a_given_name: int = 3
    share_explained: float = 0.25  # of its documents; with fewer, it mostly means something else
    documents_of_a_thing: int = 8
    lead_of_a_nickname: int = 3  # times as active as all who bear it as part of a full name
    shortest_nickname: int = 4  # letters


TUNING = Tuning()


class ShortForms:
    def __init__(self, corpus: Corpus, state: Resolution, activities: Activities) -> None:
        self.state, self.activities = state, activities
        self.bearers: defaultdict[str, list[Node]] = defaultdict(list)
        for key in sorted(state.people - state.rejected.keys()):
            for short in people.short_forms(state.names[key].name):
                if short in state.names:
                    self.bearers[short] += state.namesakes.get(key, [key])
        # By short form: how many documents show it to mean each person.
        self.shown: defaultdict[str, Counter[Node]] = defaultdict(Counter)
        for each in corpus.stated(ClaimKind.SHORT_FOR):
            self.shown[each.key][state.clusters.root(each.other)] += each.docs

    def resolve(self) -> None:
        state = self.state
        for key in sorted(self.bearers.keys() | self.shown.keys()):
            name, explained = state.names[key], self.shown[key].total()
            is_rarely_a_person = explained < TUNING.share_explained * name.docs
            is_thing = key not in state.rejected and key not in state.people
            if is_thing and is_rarely_a_person and name.docs >= TUNING.documents_of_a_thing:
                continue
            state.local.add(key)
            if key not in state.declared and self._is_unnamed(key):
                self._resolve(name, is_thing and is_rarely_a_person)
        self._join_nicknames()

    def _is_unnamed(self, key: str) -> bool:
        """Whether nothing has tied it to a full name, an address or a directory's row yet."""
        nodes, names = self.state.clusters.members(key), self.state.members(key)
        others = (each.name for each in names if each.key != key)
        return len(nodes) == len(names) and not any(" " in each or "@" in each for each in others)

    def _resolve(self, name: Candidate, may_be_a_thing: bool) -> None:
        state, key = self.state, name.key
        if state.rejected.get(key) is Reason.SUPPRESSED or key in gazetteer.well_known():
            return
        bearers = state.roots(self.bearers[key])
        bearer = self._usual_bearer(name, bearers)
        if bearer and state.clusters.join(Match(key, bearer, Reason.SHORT_FORM)):
            state.rejected.pop(key, None)
            state.people.add(key)
        elif not (self._is_own_person(name, bearers) or (may_be_a_thing and not bearers[1:])):
            reason = Reason.SHARED_SHORT_FORM if bearers[1:] else Reason.PART_OF_A_NAME
            if state.rejected.get(key, Reason.WEAK) is Reason.WEAK:
                state.rejected[key] = reason
            state.short_forms |= {key: bearers} if bearers else {}

    def _usual_bearer(self, name: Candidate, bearers: list[Node]) -> Node | None:
        """The one person whom the documents that do give a full name nearly always mean."""
        shown, is_given = self.shown[name.key], people.is_given_name(name.name)
        docs = {each: self.state.docs(each) for each in bearers}
        slips = int(shown.total() > TUNING.documents_for_a_given_name)
        best = max(bearers, key=lambda each: (shown[each], docs[each]), default=None)
        if best is None or shown[best] < TUNING.share_of_one_bearer * (shown.total() - slips):
            return None
        leads = best == self._leading(bearers)
        needed = 1 if leads and not is_given else TUNING.documents_for_a_given_name
        if shown[best] >= max(needed, TUNING.share_explained * name.docs):
            return best
        if name.key in self.state.people:
            return best if leads and self._takes_turns(name, best) else None
        # A rare surname needs no such document, unless it is far commoner than the full name.
        is_called_a_thing = name.subject or name.by_kind[CueKind.HEAD] > 1
        is_rare = not (is_given or dictionary.is_everyday(name.key) or is_called_a_thing)
        return best if is_rare and leads and name.docs <= 2 * docs[best] else None

    def _takes_turns(self, name: Candidate, bearer: Node) -> bool:
        """Whether both forms take part at the same time, but never in one list."""
        own, activities = self.activities.of(name.key), self.activities
        active = [
            each.key for each in self.state.members(bearer) if each.by_kind[CueKind.PERSON] > 1
        ]
        return any(own.overlaps(activities.of(key)) for key in active) and not any(
            activities.are_listed_together(name.key, key) for key in active
        )

    def _is_own_person(self, name: Candidate, bearers: list[Node]) -> bool:
        """Some people take part under one name only."""
        others = max(self.shown[name.key].total(), sum(map(self.state.docs, bearers)))
        active = name.by_kind[CueKind.PERSON]
        return name.key in self.state.people and active > TUNING.lead_of_a_nickname * others

    def _join_nicknames(self) -> None:
        """Someone who takes part as "Bart" is the one "Bartholomew" who is never beside him."""
        state, longer = self.state, defaultdict(list)
        active = {
            key: state.names[key]
            for key in sorted(state.people - state.rejected.keys() - state.namesakes.keys())
            if state.names[key].by_kind[CueKind.PERSON] > 1 and "@" not in key
        }
        for key, name in active.items():
            first = keys.undoubled(name.name.removeprefix("@").split()[0].lower())
            for length in range(2, len(first)):
                longer[first[:length]].append(key)
        for key, name in active.items():
            if 4 * name.as_handle > name.docs or " " in name.name or not self._is_unnamed(key):
                continue
            others = [k for k in longer[keys.undoubled(key)] if k not in state.clusters.keys(key)]
            # A name in its own right, such as Alex, may be anyone's.
            is_telling = len(key) >= TUNING.shortest_nickname and not people.is_common_given_name(
                key
            )
            if not is_telling or any(self.activities.are_listed_together(key, k) for k in others):
                others = [k for k in others if self.activities.alternate(key, k)]
            bearers = state.roots(others)
            if owner := self._leading(bearers):
                state.clusters.join(Match(key, owner, Reason.SHORT_FORM))
            elif all(starmap(self.activities.alternate, combinations(others, 2))):
                for other in others:
                    state.clusters.join(Match(other, key, Reason.ALTERNATES))
            elif not (is_telling or state.clusters.members(key)[1:]):
                state.rejected[key], state.short_forms[key] = Reason.SHARED_SHORT_FORM, bearers

    def _leading(self, bearers: list[Node]) -> Node | None:
        """The one who has nearly all their documents. The others are mostly misspellings."""
        docs = {each: self.state.docs(each) for each in bearers}
        enough = TUNING.share_of_one_bearer * sum(docs.values())
        return next((each for each in bearers if docs[each] >= enough), None)
