"""Finds the names that several things bear, from ids, addresses and qualified titles."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.resolution.clusters import Clusters, Match
from corpusmap_pipeline.resolution.directory import Row
from corpusmap_pipeline.resolution.profile import Claim, Name


def bearers(
    rows: list[Row], claims: list[Claim], names: Mapping[str, Name], clusters: Clusters
) -> dict[str, list[str]]:
    """Match each name to its one bearer, and return the others with the nodes that bear them."""
    listed: defaultdict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        for account in row.accounts:
            listed[keys.key(account)][row.node] = row
    shared: dict[str, list[str]] = {}
    for key, owners in listed.items():
        if len({keys.key(row.name) for row in owners.values()}) > 1:
            shared[key] = list(owners)
        else:
            for node in owners:
                clusters.join(Match(key, node, "directory"))

    borne: defaultdict[str, dict[str, Match]] = defaultdict(dict)
    for row in rows:
        key = keys.key(row.name)
        borne[key][row.node] = Match(key, row.node, "directory")
    for tie in _stated(claims, names, listed):
        borne[tie.key].setdefault(tie.to, tie)
    for key, ties in sorted(borne.items()):
        for first, second in combinations(ties, 2):
            if _may_be_one(
                clusters.members(first), clusters.members(second), sum("=" in t for t in ties)
            ):
                clusters.join(
                    Match(second, first, "same name and no rival address", ties[second].doc)
                )
        roots = sorted({clusters.root(node) for node in ties})
        if len(roots) > 1:
            shared[key] = roots
        elif (tie := next(iter(ties.values()))).reason == "directory":
            clusters.join(tie)
        else:
            clusters.join(Match(tie.to, key, tie.reason, tie.doc))
    return shared


def _stated(
    claims: list[Claim], names: Mapping[str, Name], listed: Mapping[str, dict[str, Row]]
) -> Iterator[Match]:
    """ "Name <address>" gives an account, unless unrelated names use the same one."""
    users: defaultdict[str, list[set[str]]] = defaultdict(list)
    for claim in claims:
        if claim.kind == "account" and claim.key in names:
            users[claim.other].append(set(keys.fold(names[claim.key].name).split()))
    for account, owners in listed.items():
        users[account] += [set(keys.fold(row.name).split()) for row in owners.values()]
    for claim in claims:
        if claim.kind == "qualified":
            yield Match(claim.key, f"{claim.key}({claim.detail})", "title", claim.doc)
        elif claim.kind == "account" and claim.key in names:
            is_full_name = " " in names[claim.key].name
            if is_full_name and set.intersection(*users[claim.other]):
                yield Match(claim.key, claim.other, "address", claim.doc)


def _may_be_one(first: list[str], second: list[str], rows_of_that_name: int) -> bool:
    """Two rows, or two qualified titles, are two things. Accounts are, if they conflict."""
    marked = [any("=" in node or "(" in node for node in side) for side in (first, second)]
    if all(marked) or rows_of_that_name > 1:
        return False
    return not any(rival_addresses(a, b) for a in first for b in second if "@" in a and "@" in b)


def rival_addresses(first: str, second: str) -> bool:
    """An employer gives a person one address, and a person has one employer."""
    (local, domain), (other_local, other_domain) = first.split("@", 1), second.split("@", 1)
    employer, other = _employer(local, domain), _employer(other_local, other_domain)
    if not (employer and other):
        return False
    if not (employer.startswith(other) or other.startswith(employer)):
        return True
    local, other_local = (keys.key(each.partition("+")[0]) for each in (local, other_local))
    return (
        domain == other_domain
        and local != other_local
        and not {local, other_local} & lexicon.GIVEN_NAMES
    )


def _employer(local: str, domain: str) -> str | None:
    """None for a mail provider, a community's domain or one's own, which outlast any job."""
    *labels, ending = domain.split(".")
    name = next((label for label in reversed(labels) if label not in ("ac", "co", "com")), "")
    personal = name in lexicon.MAIL_PROVIDERS or (len(local) > 3 and local in name)
    return (
        None if personal or ending in ("org", "net", "edu", "name", "me") else name.replace("-", "")
    )
