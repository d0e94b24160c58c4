"""Joins people to their ids, addresses and handles, and finds the names that several bear."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from corpusmap_pipeline.extraction.spans import ClaimKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.candidates import Candidate, is_generic
from corpusmap_pipeline.resolution.clusters import Match, Node, RowNode, TitleNode
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.people.activity import Activities
from corpusmap_pipeline.resolution.profile import Statement
from corpusmap_pipeline.resolution.state import Resolution

MOST_ACCOUNTS = 40  # of one person; a name with more is a common one
OWNERS_SHARE = 0.8  # of an account's uses, for the rest to be slips and not other users
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_OUTLAST_A_JOB = ("org", "net", "edu", "name", "me")  # endings of communities' and own domains


class Accounts:
    def __init__(self, corpus: Corpus, state: Resolution, activities: Activities) -> None:
        self.corpus, self.state, self.activities = corpus, state, activities

    def join(self) -> None:
        """Join each name to its one bearer, and note the others as namesakes."""
        self._join_listed_accounts()
        borne: defaultdict[str, dict[Node, Match]] = defaultdict(dict)
        for row in self.corpus.rows:
            borne[row.node.key][row.node] = Match(row.node.key, row.node, Reason.DIRECTORY)
        for each in self.corpus.stated(ClaimKind.QUALIFIED):
            node = TitleNode(each.key, each.detail)
            borne[each.key][node] = Match(each.key, node, Reason.TITLE, each.doc)
        for each in self._owned():
            borne[each.key][each.other] = Match(each.other, each.key, Reason.ADDRESS, each.doc)
        for key, matches in sorted(borne.items()):
            self._settle(key, matches)

    def _join_listed_accounts(self) -> None:
        listed: defaultdict[str, set[RowNode]] = defaultdict(set)
        for row in self.corpus.rows:
            for account in row.accounts:
                listed[keys.key(account)].add(row.node)
        for key, owners in listed.items():
            if len({node.key for node in owners}) > 1:
                self.state.namesakes[key] = self.state.roots(owners)
            else:
                for node in sorted(owners, key=str):
                    self.state.clusters.join(Match(key, node, Reason.DIRECTORY))

    def _owned(self) -> Iterator[Statement]:
        """ "Name <address>" gives an account, unless unrelated names use the same one."""
        state, by_account = self.state, defaultdict(list)
        for each in self.corpus.stated(ClaimKind.ACCOUNT):
            if each.key in state.people and self._may_be_owned(each):
                by_account[each.other].append(each)
        for account, claims in by_account.items():
            full = [each for each in claims if " " in state.names[each.key].name]
            rows = [
                each.key for each in state.clusters.members(account) if isinstance(each, RowNode)
            ]
            main = rows[0] if rows else max(full or claims, key=lambda each: each.docs).key
            own = [each for each in claims if self._resembles(each.key, main, account)]
            if rows or sum(e.docs for e in own) >= OWNERS_SHARE * sum(e.docs for e in claims):
                yield from (each for each in own if self._identifies(state.names[each.key]))

    def _may_be_owned(self, claim: Statement) -> bool:
        """Someone's link or handle may be that of their much discussed employer or team."""
        state, account = self.state, self.state.names.get(claim.other)
        is_thing = account and account.key not in state.people and account.form is not Form.ADDRESS
        is_bigger = account and account.spread > 3 * state.names[claim.key].docs
        return claim.other not in state.namesakes and not (is_thing and is_bigger)

    def _resembles(self, key: str, main: str, account: str) -> bool:
        one, other = (set(_words(self.state.names[each].name)) for each in (key, main))
        shared = {word for word in one & other if len(one) < 2 or not people.is_given_name(word)}
        return key == main or bool(shared) or key in keys.key(account.partition("@")[0])

    def _identifies(self, name: Candidate) -> bool:
        """Many people sign as "Kate", so a bare given name is nobody's own."""
        return " " in name.name or name.as_handle > 0 or not people.is_given_name(name.name)

    def _settle(self, key: str, matches: dict[Node, Match]) -> None:
        state, clusters = self.state, self.state.clusters
        marked = state.roots(node for node in matches if self._is_marked(node))
        if len(marked) < 2 and len(matches) <= MOST_ACCOUNTS:
            groups = marked.copy()
            # The accounts with an employer go first, as only they can rule each other out.
            for node in sorted(matches, key=lambda each: (not _employer(str(each)), str(each))):
                if clusters.root(node) not in map(clusters.root, groups):
                    fitting = [each for each in groups if not self.are_rivals(node, each, key)]
                    match = (
                        Match(node, fitting[0], Reason.NO_RIVAL, matches[node].doc)
                        if len(fitting) == 1
                        else None
                    )
                    if not (match and clusters.join(match)):
                        groups.append(node)
        if len(roots := state.roots(matches)) > 1:
            state.namesakes[key] = roots
        else:
            clusters.join(next(iter(matches.values())))

    def _is_marked(self, node: Node) -> bool:
        """Two rows, or two qualified titles, are two things."""
        return any(not isinstance(each, str) for each in self.state.clusters.members(node))

    def are_rivals(self, first: Node, second: Node, key: str) -> bool:
        """Whether the records show that two clusters, of the name `key`, are two people."""
        addresses = (
            [each for each in self.state.clusters.keys(node) if "@" in each]
            for node in (first, second)
        )
        name = self.state.names[key].name
        return any(self._are_rival_addresses(a, b, name) for a, b in product(*addresses))

    def _are_rival_addresses(self, first: str, second: str, name: str) -> bool:
        one, other = self.activities.of(first), self.activities.of(second)
        logins = _login(first), _login(second)
        employers = _employer(first), _employer(second)
        surname = _words(name)[-1]
        if logins[0] == logins[1] and not (surname in logins[0] or people.is_given_name(logins[0])):
            return False
        if self.activities.are_listed_together(first, second):
            return True
        if not all(employers):
            return False
        if employers[0].startswith(employers[1]) or employers[1].startswith(employers[0]):
            # An employer numbers its second Ada Okoro, and nobody answers herself from two desks.
            stems = {re.sub(r"[-\d]+$", "", login) for login in logins}
            return logins[0] != logins[1] and (
                len(stems) == 1 or bool(one.wrote_in & other.wrote_in)
            )
        return one.overlaps(other) and people.is_listed_surname(surname)

    def nicknames(self) -> Iterator[Match]:
        """ "Mira Osei (quokka)" gives her other name, if that takes part in its own right."""
        state, owners = self.state, defaultdict(list)
        for each in self.corpus.stated(ClaimKind.TAGGED):
            if state.people.issuperset((each.key, each.other)):
                owners[each.other].append(each)
        for key, claims in owners.items():
            owner = claims[0].key
            is_single = len(state.roots(each.key for each in claims)) == 1
            is_free = all(" " not in each.name for each in state.members(key))
            is_own = self._identifies(state.names[key])
            if (
                is_single
                and is_free
                and is_own
                and not self.activities.are_listed_together(key, owner)
            ):
                yield Match(key, owner, Reason.NICKNAME, claims[0].doc)

    def logins(self) -> Iterator[Match]:
        """A telling login, such as the "quokka" of quokka@, is its one owner's name."""
        state, by_login = self.state, defaultdict(list)
        for key in sorted(state.people):
            if "@" in key and key not in state.namesakes:
                by_login[_login(key)].append(key)
        for login, addresses in by_login.items():
            named = [
                each for each in state.roots(addresses) if len(state.clusters.members(each)) > 1
            ]
            if len(named) == 1 and self._is_telling(login, named[0]):
                spelling = addresses[0].partition("@")[0].partition("+")[0]
                state.names.setdefault(login, Candidate(login, spelling, keys.form(spelling)))
                yield from (Match(each, named[0], Reason.LOGIN) for each in (login, *addresses))

    def _is_telling(self, login: str, owner: Node) -> bool:
        """People also take a list's or a product's name for their address."""
        name = self.state.names.get(login) or Candidate(login, login, Form.WORDS)
        is_common = dictionary.zipf(login, self.corpus.usage.language) > 3.3
        is_taken = (
            people.is_given_name(login) or is_generic(name) or login in gazetteer.well_known()
        )
        is_own = login in self.state.people or name.spread <= 2 * self.state.docs(owner)
        is_unnamed = all(" " not in each.name for each in self.state.members(login))
        return len(login) > 3 and is_own and is_unnamed and not (is_common or is_taken)

    def spelt(self) -> Iterator[Match]:
        """mira.osei@ and @mosei are Mira Osei's, unless they fit another person too."""
        state, spellers = self.state, defaultdict(list)
        for key in sorted(state.people):
            given, *others = _words(state.names[key].name) or [""]
            if others and " " in state.names[key].name and len(others[-1]) > 3:
                unfolded = keys.key(state.names[key].name.lower().translate(_UMLAUTS))
                for form in {key, unfolded, given + others[-1], given[0] + others[-1]}:
                    spellers[form].append(key)
        for key in state.names:
            login = _login(key) if "@" in key else key
            if login not in spellers or any(" " in each.name for each in state.members(key)):
                continue
            is_word = "@" not in key and (dictionary.zipf(key) > 2.5 or dictionary.is_word(key))
            owner, *rivals = state.roots(spellers[login])
            if not (rivals or is_word or self.are_rivals(key, owner, spellers[login][0])):
                yield Match(key, spellers[login][0], Reason.SPELT_ACCOUNT)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", keys.fold(name))


def _login(address: str) -> str:
    return keys.key(address.partition("@")[0].partition("+")[0])


def _employer(address: str) -> str:
    """ "" for a mail provider, a community's domain or one's own, which outlast any job."""
    login, _, domain = address.partition("@")
    *labels, ending = domain.split(".")
    name = next((label for label in reversed(labels) if label not in ("ac", "co", "com")), "")
    is_personal = name in lexicon.MAIL_PROVIDERS or (len(login) > 3 and login in name)
    return "" if is_personal or ending in _OUTLAST_A_JOB else name.replace("-", "")
