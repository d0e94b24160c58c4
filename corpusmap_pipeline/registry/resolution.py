"""From the names of a corpus to its entities: LINK, ADD or UNRESOLVED, each with its reason."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import polars as pl

from corpusmap_pipeline.catalog.typing import Typer, best
from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.registry import evidence, namesakes, profile, standing
from corpusmap_pipeline.registry.clusters import Clusters, Tie
from corpusmap_pipeline.registry.corrections import Corrected
from corpusmap_pipeline.registry.directory import Row
from corpusmap_pipeline.registry.profile import Claim, Name

ONCE = "in one document only"
SERIES_MEMBERS = 3  # "RFC 2119" is of a series; a lone "ABC 7" is not


@dataclass
class Entity:
    anchor: str
    name: str
    type: str | None
    keys: list[str]
    qualifier: str = ""
    row: Row | None = None


@dataclass
class Resolution:
    names: dict[str, Name]
    entities: list[Entity] = field(default_factory=list)
    ties: list[Tie] = field(default_factory=list)
    objections: dict[str, str] = field(default_factory=dict)
    # By name that several entities bear: their anchors.
    shared: dict[str, list[str]] = field(default_factory=dict)


def resolve(
    mentions: pl.LazyFrame,
    counted: pl.DataFrame,
    documents: pl.DataFrame,
    rows: list[Row],
    words: standing.Words,
    typer: Typer,
    corrected: Corrected,
) -> Resolution:
    claims = profile.claims(mentions, documents.lazy()) + evidence.channel_renames(documents)
    declared = _declared(rows) | corrected.declared
    involved = {*declared, *keys.well_known(), *(key for c in claims for key in (c.key, c.other))}
    notable = (pl.col("docs") > 1) | (pl.col("subject") > 0) | pl.col("key").is_in(list(involved))
    names = profile.names(counted.filter(notable), mentions)
    for claim in claims:  # a defined acronym that stands nowhere else
        if claim.kind == "acronym":
            names.setdefault(claim.other, Name(claim.other, claim.other.upper(), "acronym"))
    for key, name in declared.items():
        names.setdefault(key, Name(key, name, keys.form(name))).name = name

    objections = _objections(names, counted, claims, words)
    for key in declared:
        objections.pop(key, None)
    objections |= dict.fromkeys(corrected.suppressed & names.keys(), "suppressed in the settings")
    standing_names = {key: name for key, name in names.items() if key not in objections}

    clusters = Clusters([*corrected.apart, *_rows_of_each_file(rows)])
    shared = namesakes.bearers(rows, claims, names, clusters)
    for tie in corrected.ties():
        clusters.join(tie, overruling=True)
        if tie.key in shared or tie.to in shared:
            for node in (*shared.pop(tie.key, ()), *shared.pop(tie.to, ())):
                clusters.join(Tie(node, tie.to, "settings"), overruling=True)
    rare = counted.filter(~notable)
    for tie in (
        *evidence.well_known_names(standing_names),
        *evidence.renames(claims, mentions, documents),
        *evidence.stated_aliases(claims),
        *evidence.defined_acronyms(claims),
        *evidence.surnames(standing_names),
        *evidence.misspellings(rare, standing_names),
    ):
        if _may_tie(tie, names, objections, shared) and clusters.join(tie):
            objections.pop(tie.key, None)
            objections.pop(tie.to, None)
    for key, name, form, *_ in rare.filter(
        pl.col("key").is_in([t.key for t in clusters.ties])
    ).iter_rows():
        names[key] = Name(key, name, form, 1)
    for surname, bearers in evidence.bearers_by_surname(standing_names).items():
        bare = standing_names.get(surname)
        if bare and len(bearers) > 1 and evidence.is_bare_surname(bare) and surname not in declared:
            objections.setdefault(surname, "a surname of several people")

    result = Resolution(names, ties=clusters.ties, objections=objections)
    result.shared = {
        key: sorted({clusters.root(node) for node in nodes})
        for key, nodes in shared.items()
        if key not in corrected.suppressed
    }
    _add_entities(result, clusters, rows, typer, corrected)
    return result


def _declared(rows: list[Row]) -> dict[str, str]:
    return {
        keys.key(name): name
        for row in rows
        for name in (*row.accounts, *(parent for parent, _ in row.parents), row.name)
    }


def _rows_of_each_file(rows: list[Row]) -> list[set[str]]:
    """Two rows of one directory are never one thing."""
    nodes: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        nodes[row.file].add(row.node)
    return list(nodes.values())


def _objections(
    names: dict[str, Name], counted: pl.DataFrame, claims: list[Claim], words: standing.Words
) -> dict[str, str]:
    numbered = counted.filter(pl.col("form") == "numbered", pl.col("sure") > 0)
    series = Counter(key.partition("-")[0] for key in numbered["key"])
    objections = {}
    for key, name in names.items():
        reason = standing.objection(name, words)
        if name.form == "numbered" and not standing.is_banned(name):
            family = key.partition("-")[0]
            if series[family] >= SERIES_MEMBERS:
                reason = None
            elif " " in name.name and family not in keys.well_known() and not name.subject:
                reason = "no such series"
        if reason:
            objections[key] = reason
    for claim in claims:
        if claim.kind == "acronym" and claim.other in lexicon.GENERIC:
            objections[claim.key] = "a kind of thing"
    return objections


def _may_tie(
    tie: Tie, names: dict[str, Name], objections: dict[str, str], shared: dict[str, list[str]]
) -> bool:
    """A tie vouches for a doubtful name, but never for an ordinary word or another number."""
    final = (
        "a date",
        "a kind of thing",
        "a bare first name",
        "an ordinary word",
        "suppressed in the settings",
    )
    ends = (tie.key, tie.to)
    if any(end in shared or objections.get(end) in final for end in ends) or tie.to not in names:
        return False
    if tie.key in names and names[tie.key].form == names[tie.to].form == "numbered":
        return tie.reason == "renamed"
    return not all(end in keys.well_known() for end in ends) or tie.reason == "well-known name"


def _add_entities(
    result: Resolution, clusters: Clusters, rows: list[Row], typer: Typer, corrected: Corrected
) -> None:
    names = result.names
    by_node = {row.node: row for row in reversed(rows)}
    parent_kinds = {keys.key(name): kind for row in rows for name, kind in row.parents}
    borne = {root: key for key, roots in result.shared.items() if key in names for root in roots}
    standing_keys = names.keys() - result.objections.keys() - result.shared.keys()
    for root in sorted({*map(clusters.root, standing_keys), *borne, *map(clusters.root, by_node)}):
        nodes = clusters.members(root)
        if (
            not corrected.suppressed.isdisjoint(nodes)
            and _main(nodes, root, by_node) in corrected.suppressed
        ):
            result.objections |= dict.fromkeys(nodes, "suppressed in the settings")
            continue
        own = [names[node] for node in nodes if node in standing_keys]
        row = next((by_node[node] for node in nodes if node in by_node), None)
        main = (
            names[keys.key(row.name) if row else borne.get(root, root)]
            if row or root in borne or root in names
            else own[0]
        )
        votes: Counter[str] = Counter()
        for name in own if main in own else (main, *own):
            votes.update(typer.votes(name.key, name.name, name.form, name.cues))
        kind = row.kind if row else next((parent_kinds[n] for n in nodes if n in parent_kinds), "")
        chosen = (corrected.types[node] for node in (*nodes, main.key) if node in corrected.types)
        renamed = (corrected.renamed[node] for node in nodes if node in corrected.renamed)
        entity = Entity(
            root,
            next(renamed, row.name if row else main.name),
            next(chosen, typer.of_kind(kind) or best(votes)),
            [name.key for name in own],
            row=row,
        )
        if root in borne:
            entity.qualifier = row.id if row else root.partition("(")[2][:-1] or root
        result.entities.append(entity)


def _main(nodes: list[str], root: str, by_node: dict[str, Row]) -> str:
    return next((keys.key(by_node[node].name) for node in nodes if node in by_node), root)
