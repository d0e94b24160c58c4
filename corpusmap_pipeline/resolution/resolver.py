"""From the names of a corpus to its entities: LINK, ADD or UNRESOLVED, each with its reason."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import polars as pl

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.resolution import evidence, namesakes, profile, renames, screening, standing
from corpusmap_pipeline.resolution.catalog.typing import Typer
from corpusmap_pipeline.resolution.clusters import Clusters, Match
from corpusmap_pipeline.resolution.corrections import SUPPRESSED, Corrected
from corpusmap_pipeline.resolution.directory import Row
from corpusmap_pipeline.resolution.profile import Claim, Name
from corpusmap_pipeline.resolution.words import Words


@dataclass(frozen=True)
class Corpus:
    """All that resolution knows."""

    mentions: pl.LazyFrame
    counted: pl.DataFrame
    documents: pl.DataFrame
    rows: list[Row]
    words: Words
    typer: Typer
    corrected: Corrected


@dataclass
class Resolution:
    names: dict[str, Name]
    objections: dict[str, str]
    clusters: Clusters
    shared: dict[str, list[str]]  # by name that several things bear: their nodes
    declared: set[str]  # keys that a directory or the settings vouch for

    def standing(self) -> dict[str, Name]:
        return {key: name for key, name in self.names.items() if key not in self.objections}


def resolve(corpus: Corpus) -> Resolution:
    claims = profile.claims(corpus.mentions, corpus.documents.lazy())
    claims += renames.channel_renames(corpus.documents)
    names, declared = _notable_names(corpus, claims)
    objections = screening.objections(names, corpus.counted, claims, corpus.words, corpus.typer)
    objections = {key: reason for key, reason in objections.items() if key not in declared}
    objections |= dict.fromkeys(corpus.corrected.suppressed & names.keys(), SUPPRESSED)

    clusters = Clusters([*corpus.corrected.apart, *_rows_of_each_file(corpus.rows)])
    shared = namesakes.bearers(corpus.rows, claims, names, clusters)
    result = Resolution(names, objections, clusters, shared, declared)
    for tie in corpus.corrected.ties():
        _merge_as_told(result, tie)
    rare = corpus.counted.filter(
        pl.col("docs") == 1, pl.col("subject") == 0, ~pl.col("key").is_in(list(declared))
    )
    for tie in list(_evidence(corpus, claims, result.standing(), rare)):
        if _may_tie(result, tie) and clusters.join(tie):
            objections.pop(tie.key, None)
            objections.pop(tie.to, None)
    tied = rare.filter(pl.col("key").is_in([tie.key for tie in clusters.ties]))
    names |= {row[0]: Name(*row) for row in tied.sort("key").iter_rows() if row[0] not in names}
    for key in screening.shared_surnames(result.standing()):
        if key not in declared and clusters.members(key) == [key]:
            objections[key] = "a surname of several people"
    return result


def _notable_names(corpus: Corpus, claims: list[Claim]) -> tuple[dict[str, Name], set[str]]:
    """The names that recur or that something speaks for, and the keys of the declared ones."""
    parents = {keys.key(name): name for row in corpus.rows for name, _ in row.parents}
    spelt = {keys.key(name): name for row in corpus.rows for name in (*row.accounts, row.name)}
    declared = parents | corpus.corrected.declared | spelt
    claimed = (key for claim in claims for key in (claim.key, claim.other))
    spoken_for = pl.col("key").is_in([*declared, *keys.well_known(), *claimed])
    recurs = (pl.col("docs") > 1) & (pl.col("sure") + pl.col("cued") > 0)
    enough = recurs | pl.col("form").is_in(["numbered", "address"])
    notable = corpus.counted.filter(enough | (pl.col("subject") > 0) | spoken_for)
    names = profile.names(notable, corpus.mentions)
    for claim in claims:
        if claim.kind == "acronym":
            names.setdefault(claim.other, Name(claim.other, claim.other.upper(), "acronym"))
    for key, spelling in declared.items():
        name = names.setdefault(key, Name(key, spelling, keys.form(spelling)))
        if not spelling.islower():
            name.name = spelling
    return names, set(declared)


def _rows_of_each_file(rows: list[Row]) -> list[set[str]]:
    """Two rows of one directory are never one thing."""
    nodes: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        nodes[row.file].add(row.node)
    return list(nodes.values())


def _merge_as_told(result: Resolution, tie: Match) -> None:
    """A shared name that is merged with one of its bearers' ids comes to mean that bearer."""
    for key in tie.key, tie.to:
        result.shared.pop(key, None)
    result.clusters.join(tie, overruling=True)


def _evidence(
    corpus: Corpus, claims: list[Claim], names: dict[str, Name], rare: pl.DataFrame
) -> Iterator[Match]:
    """The firmest kinds first, as a later tie gives way to `keep_apart`."""
    return chain(
        evidence.well_known_names(names),
        renames.renames(claims, corpus.mentions, corpus.documents),
        evidence.stated_aliases(claims),
        evidence.defined_acronyms(claims),
        evidence.plurals(names),
        evidence.spelt_addresses(names),
        evidence.middle_names(names),
        evidence.surnames(names),
        evidence.misspellings(rare, names),
    )


def _may_tie(result: Resolution, tie: Match) -> bool:
    """A tie vouches for a doubtful name, but never for an ordinary word or another number."""
    ends, final = (tie.key, tie.to), {*standing.FINAL, SUPPRESSED}
    if any(end in result.shared or result.objections.get(end) in final for end in ends):
        return False
    people = [result.clusters.members(end) for end in ends]
    if any(
        namesakes.rival_addresses(a, b)
        for a in people[0]
        for b in people[1]
        if "@" in a and "@" in b
    ):
        return False
    forms = {result.names[end].form if end in result.names else None for end in ends}
    if forms == {"numbered"}:
        return tie.reason == "renamed"
    both_known = all(end in keys.well_known() for end in ends)
    return tie.to in result.names and (tie.reason == "well-known name" or not both_known)
