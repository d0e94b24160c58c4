"""Makes an entity of each cluster of names: its main name, its type, and its directory row."""

from collections import defaultdict
from dataclasses import dataclass

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.resolution.corrections import SUPPRESSED
from corpusmap_pipeline.resolution.directory import Row, merged
from corpusmap_pipeline.resolution.profile import Name
from corpusmap_pipeline.resolution.resolver import Corpus, Resolution

ONCE = "in one document only"


@dataclass(frozen=True)
class Entity:
    anchor: str
    name: str
    type: str | None
    keys: list[str]  # the names that mean it alone
    qualifier: str
    row: Row | None


def entities(corpus: Corpus, result: Resolution) -> list[Entity]:
    names, clusters, corrected = result.names, result.clusters, corpus.corrected
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for each in corpus.rows:
        rows[clusters.root(each.node)].append(each)
    kinds = {keys.key(name): kind for row in corpus.rows for name, kind in row.parents}
    borne = {clusters.root(node): key for key, nodes in result.shared.items() for node in nodes}
    unshared = result.standing().keys() - result.shared.keys()
    found = []
    for root in sorted({*map(clusters.root, [*unshared, *rows]), *borne}):
        nodes = clusters.members(root)
        own = [names[node] for node in nodes if node in unshared]
        row = merged(rows[root]) if root in rows else None
        main_key = keys.key(row.name) if row else borne.get(root, root)
        if not corrected.suppressed.isdisjoint([main_key, *([keys.key(row.id)] if row else [])]):
            result.objections |= dict.fromkeys(nodes, SUPPRESSED)
            continue
        if not (row or root in borne) and _is_passing(own, result.declared):
            result.objections |= dict.fromkeys(nodes, ONCE)
            continue
        main = names.get(main_key) or own[0]
        kind = row.kind if row else next((kinds[node] for node in nodes if node in kinds), "")
        retyped = (corrected.types[key] for key in (*nodes, main_key) if key in corrected.types)
        renamed = (corrected.renamed[node] for node in nodes if node in corrected.renamed)
        typed = corpus.typer.of_kind(kind) or corpus.typer.choose(
            [main, *(name for name in own if name is not main)]
        )
        qualifier = row.id if row else root.partition("(")[2][:-1] or root
        found.append(
            Entity(
                anchor=root,
                name=next(renamed, row.name if row else main.name),
                type=next(retyped, typed),
                keys=[name.key for name in own],
                qualifier=qualifier if root in borne else "",
                row=row,
            )
        )
    return found


def _is_passing(names: list[Name], declared: set[str]) -> bool:
    """One document is enough for a key, an address or a title. Any other name needs two."""
    return sum(name.docs for name in names) < 2 and not any(
        name.subject or name.form in ("numbered", "address") or name.key in declared
        for name in names
    )
