"""Makes an entity of each cluster of names, with its main name and its directory row."""

from collections import defaultdict
from dataclasses import dataclass

from corpusmap_pipeline.names import keys, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.candidates import Candidate
from corpusmap_pipeline.resolution.clusters import Node, RowNode, TitleNode
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.corrections import Corrected
from corpusmap_pipeline.resolution.directory import Row, merged
from corpusmap_pipeline.resolution.state import Resolution


@dataclass
class Entity:
    root: Node
    anchor: str
    name: str
    names: list[Candidate]  # its main name first, then those that mean it alone
    keys: list[str]  # of the names that mean it alone
    is_person: bool = False
    qualifier: str = ""
    row: Row | None = None
    type: str | None = None


def entities(corpus: Corpus, state: Resolution, corrected: Corrected) -> list[Entity]:
    """The names of a cluster that makes no entity are rejected."""
    root_of = state.clusters.root
    rows: defaultdict[Node, list[Row]] = defaultdict(list)
    for each in corpus.rows:
        rows[root_of(each.node)].append(each)
    shared = {root_of(node): key for key, nodes in state.namesakes.items() for node in nodes}
    unshared = state.accepted().keys() - state.namesakes.keys()
    found = []
    for root in state.roots([*unshared, *rows, *shared]):
        own = [name for name in state.members(root) if name.key in unshared]
        row = merged(rows[root]) if root in rows else None
        entity = _entity(state, corrected, root, own, row, shared.get(root))
        if reason := _rejection(entity, state, corrected, is_shared=root in shared):
            state.rejected |= dict.fromkeys(entity.keys, reason)
        else:
            found.append(entity)
    return found


def _entity(
    state: Resolution,
    corrected: Corrected,
    root: Node,
    own: list[Candidate],
    row: Row | None,
    shared: str | None,
) -> Entity:
    own_keys = [name.key for name in own]
    is_person = not state.people.isdisjoint([*own_keys, shared])
    main = _main_name(state, corrected, root, own, is_person, row.node.key if row else shared)
    renamed = (corrected.renamed[key] for key in own_keys if key in corrected.renamed)
    names = [main, *(name for name in own if name is not main)]
    anchor = str(row.node if row else root if shared or isinstance(root, TitleNode) else main.key)
    name = next(renamed, row.name if row and row.node.key == main.key else main.name)
    qualifier = _qualifier(root, row) if shared else ""
    return Entity(root, anchor, name, names, own_keys, is_person, qualifier, row)


def _main_name(
    state: Resolution,
    corrected: Corrected,
    root: Node,
    own: list[Candidate],
    is_person: bool,
    borne: str | None,
) -> Candidate:
    """The first of a correction, else a directory's or a shared name, else the fullest in use."""
    for name in own:
        if name.key in corrected.firsts:
            return name
    if borne:
        return state.names[borne]
    if is_person:
        return max(own, key=lambda name: (_fullness(name), name.docs, name.key))
    return state.names.get(root.key if isinstance(root, RowNode | TitleNode) else root) or own[0]


def _fullness(name: Candidate) -> int:
    words = name.name.split()
    if len(words) > 1 and not people.is_addressed(name.name):
        return (
            3 if min(len(words[0].rstrip(".")), len(words[-1])) > 1 and "." not in words[0] else 2
        )
    return int(name.form is not Form.ADDRESS and name.docs > 0) - (name.docs == 0)


def _qualifier(root: Node, row: Row | None) -> str:
    return row.id if row else root.qualifier if isinstance(root, TitleNode) else str(root)


def _rejection(
    entity: Entity, state: Resolution, corrected: Corrected, is_shared: bool
) -> Reason | None:
    """One document is enough for a key, an address or a title. Any other name needs two."""
    called = [entity.names[0].key, *([keys.key(entity.row.id)] if entity.row else [])]
    if not corrected.suppressed.isdisjoint(called):
        return Reason.SUPPRESSED
    stands_alone = any(
        name.subject or name.form in (Form.NUMBERED, Form.ADDRESS) or name.key in state.declared
        for name in entity.names
    )
    spread = sum(max(name.docs, name.use.docs // 2, name.in_labels.labels) for name in entity.names)
    return None if entity.row or is_shared or stands_alone or spread > 1 else Reason.ONCE
