"""The decisions that a curator should look over, those that affect the most documents first."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from corpusmap_pipeline.interfaces.server.curation import Correction, Kind
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution import suggestions
from corpusmap_pipeline.storage import sql
from corpusmap_pipeline.storage.manifest import MapFolder

# Every other reason for a merge is an inference, so a new kind of evidence is reviewed by default.
CERTAIN = [
    Reason.ADDRESS,
    Reason.DIRECTORY,
    Reason.SETTINGS,
    Reason.OTHER_NAMES,
    Reason.TITLE,
    Reason.WELL_KNOWN,
]
MOST_OF_A_KIND = 500
MOST_CANDIDATES = 4  # of a first name or surname

# The documents in which each name stands with nothing there to say whose it is.
_USES = """
CREATE TEMP TABLE uses AS
SELECT m.key, count(DISTINCT unit) AS docs FROM stored.mentions m JOIN stored.documents USING (doc)
LEFT JOIN stored.choices c ON c.doc = m.doc AND c.key = m.key
WHERE c.entity_id IS NULL GROUP BY ALL
"""
_MERGED = """
SELECT n.reason, n.name, uses.docs, r.name, r.page, coalesce(
    (SELECT min(v.name) FROM names v WHERE v.key = r.anchor AND v.decision <> 'UNRESOLVED'),
    (SELECT min(v.name) FROM names v WHERE v.key = n.via),
    CASE WHEN n.via LIKE '%@%' THEN n.via ELSE r.name END
)
FROM names n JOIN uses USING (key) JOIN registry r USING (entity_id)
WHERE decision = 'LINK' AND NOT list_contains($certain, n.reason)
ORDER BY uses.docs DESC, key LIMIT $most
"""
_SHARED = """
WITH handles AS (
    SELECT entity_id, first(n.name ORDER BY n.name <> qualifier, key <> anchor, key) AS handle
    FROM names n JOIN registry USING (entity_id) WHERE decision <> 'UNRESOLVED' GROUP BY entity_id
)
SELECT n.name, uses.docs, list([r.name, qualifier, page, handle] ORDER BY anchor)
FROM names n JOIN uses USING (key) JOIN registry r USING (entity_id)
LEFT JOIN handles USING (entity_id)
WHERE decision = 'UNRESOLVED' GROUP BY n.name, uses.docs ORDER BY uses.docs DESC, n.name LIMIT $most
"""
_PAGES = """
SELECT name, type, qualifier, units AS docs, page
FROM stored.registry JOIN stored.pages USING (entity_id)
"""
_PEOPLE = """
SELECT name FROM registry JOIN stored.pages USING (entity_id)
WHERE type = 'person' AND qualifier = '' AND name LIKE '% %' ORDER BY units DESC, anchor
"""
_OWN_NAMES = """
SELECT r.name, first(n.name ORDER BY key <> anchor, key)
FROM names n JOIN registry r USING (entity_id)
WHERE decision <> 'UNRESOLVED' AND qualifier = '' GROUP BY entity_id, r.name
"""


class Item(NamedTuple):
    name: str
    question: str
    documents: int
    entities: list[tuple[str, str | None]]  # the label and page of what the name is, or may be
    answers: list[tuple[str, Correction]]  # each with the words on its button


def items(folder: MapFolder) -> list[Item]:
    with sql.connect(folder) as connection:
        connection.execute(_USES)
        found = [item for source in _SOURCES for item in source(connection)]
    return sorted(found, key=lambda item: -item.documents)


def _rows(connection: DuckDBPyConnection, query: str, **values: object) -> Iterator[Any]:
    return iter(connection.sql(query, params={"most": MOST_OF_A_KIND, **values}).fetchall())


def _merged(connection: DuckDBPyConnection) -> Iterator[Item]:
    for reason, name, count, entity, page, main in _rows(connection, _MERGED, certain=CERTAIN):
        answers = [
            ("That is right", Correction(Kind.MERGE, (main, name))),
            ("Split it off", Correction(Kind.SPLIT, (name, main))),
        ]
        yield Item(name, f"was merged ({reason}) into", count, [(entity, page)], answers)


def _shared(connection: DuckDBPyConnection) -> Iterator[Item]:
    for name, count, candidates in _rows(connection, _SHARED):
        entities, answers, handles = [], [], []
        for own, qualifier, page, handle in candidates:
            label = f"{own} ({qualifier})" if qualifier else own
            entities.append((label, page))
            if handle:  # a correction can single out a candidate only by a name of its own
                handles.append(handle)
                names = (name, handle) if name == own else (handle, name)
                answers.append((f"It is always {label}", Correction(Kind.MERGE, names)))
        if all(own == name for own, *_ in candidates):
            everyone = Correction(Kind.MERGE, (name, *(handles or [name])))
            answers.append(("They are all one", everyone))
        yield Item(name, "may be any of", count, entities, answers)


def _duplicates(connection: DuckDBPyConnection) -> Iterator[Item]:
    pages = pl.DataFrame(connection.sql(_PAGES))
    page_of = dict(pages.filter(qualifier="").select("name", "page").iter_rows())
    own = dict(connection.sql(_OWN_NAMES).fetchall())  # a page may have been renamed
    for name, other, count in suggestions.duplicates(pages, MOST_OF_A_KIND):
        names = own.get(other, other), own.get(name, name)
        answers = [
            ("Merge them", Correction(Kind.MERGE, names)),
            ("They differ", Correction(Kind.SPLIT, names)),
        ]
        yield Item(name, "may be the same as", count, [(other, page_of[other])], answers)


def _unresolved(connection: DuckDBPyConnection) -> Iterator[Item]:
    names = pl.DataFrame(connection.sql("FROM names WHERE entity_id IS NULL"))
    candidates = defaultdict(list)
    for (person,) in connection.sql(_PEOPLE).fetchall():
        for part in {person.split()[0], person.split()[-1]}:
            candidates[keys.key(part)].append(person)
    for name, count in suggestions.unresolved(names, MOST_OF_A_KIND, short_forms=True):
        people = candidates[keys.key(name)][:MOST_CANDIDATES]
        answers = [
            *((f"It is always {each}", Correction(Kind.MERGE, (each, name))) for each in people),
            ("Give it a page", Correction(Kind.ACCEPT, (name,))),
            ("It is no name", Correction(Kind.SUPPRESS, (name,))),
        ]
        yield Item(name, "has no page", count, [], answers)


_SOURCES = _duplicates, _merged, _shared, _unresolved
