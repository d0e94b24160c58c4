"""The decisions that a person should look over, each with the corrections that would change it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from duckdb import DuckDBPyConnection
from msgspec import Struct

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.reasons import Reason

# Every other reason for a merge is an inference, so a new kind of evidence is reviewed by default.
CERTAIN = [
    Reason.ADDRESS,
    Reason.DIRECTORY,
    Reason.SETTINGS,
    Reason.OTHER_NAMES,
    Reason.TITLE,
    Reason.WELL_KNOWN,
]
# The weakest evidence is shown first.
WEAKEST = [Reason.MISSPELLING, Reason.SHORT_FORM, Reason.RENAME_TOOK_EFFECT, Reason.STATED_ALIAS]
NOT_NAMES = [Reason.DATE, Reason.BOILERPLATE, Reason.BY_POSITION, Reason.SUPPRESSED]
# Where a part of a person's name stands in the whole.
PARTS = {Reason.FIRST_NAME: (0,), Reason.SHARED_SHORT_FORM: (0, -1)}
MOST_REJECTED = 100  # for each reason
MOST_BEARERS = 4
MOST_DOCUMENTS = 3

_USES = f"""
WITH used AS (
    SELECT m.key, path, bool_or(is_confident) AS sure
    FROM stored.mentions m JOIN stored.documents USING (doc)
    LEFT JOIN stored.choices c ON c.doc = m.doc AND c.key = m.key
    WHERE c.entity_id IS NULL GROUP BY ALL
)
SELECT key, count(*) AS docs, count_if(sure) AS sure, min(path, {MOST_DOCUMENTS}) AS paths
FROM used GROUP BY key
"""
_MERGED = """
SELECT n.reason, n.name, uses.docs, paths, r.name, r.page, d.path, coalesce(
    (SELECT min(v.name) FROM names v WHERE v.key = n.via),
    (SELECT min(v.name) FROM names v WHERE v.key = r.anchor),
    CASE WHEN n.via LIKE '%@%' THEN n.via ELSE r.name END
)
FROM names n JOIN uses USING (key) JOIN registry r USING (entity_id)
LEFT JOIN stored.documents d ON d.doc = n.evidence
WHERE decision = 'LINK' AND NOT list_contains($certain, n.reason)
ORDER BY list_position($weakest, n.reason), n.reason, uses.docs DESC, key
"""
_SHARED = """
WITH handles AS (
    SELECT entity_id, first(n.name ORDER BY n.name <> qualifier, key) AS handle
    FROM names n JOIN registry USING (entity_id) WHERE decision <> 'UNRESOLVED' GROUP BY entity_id
)
SELECT n.name, uses.docs, paths, list([r.name, qualifier, page, handle] ORDER BY anchor)
FROM names n JOIN uses USING (key) JOIN registry r USING (entity_id)
LEFT JOIN handles USING (entity_id)
WHERE decision = 'UNRESOLVED' GROUP BY n.name, uses.docs, paths ORDER BY uses.docs DESC, n.name
"""
_REJECTED = """
SELECT reason, name, uses.docs, paths FROM names JOIN uses USING (key)
WHERE entity_id IS NULL AND uses.docs > 1 AND NOT list_contains($not_names, reason)
QUALIFY row_number() OVER (PARTITION BY reason ORDER BY sure DESC, uses.docs DESC, key) <= $most
ORDER BY reason, sure DESC, uses.docs DESC, key
"""
_PEOPLE = """
SELECT name FROM registry JOIN stored.pages USING (entity_id)
WHERE type = 'person' AND qualifier = '' AND name LIKE '% %' ORDER BY units DESC, anchor
"""


class Correction(Struct):
    label: str
    setting: Literal["keep_apart", "merge", "entities"]
    names: list[str]


class ReviewItem(Struct):
    reason: str
    name: str
    count: int  # documents and conversations in which the doubt arises
    paths: list[str]  # the evidence, then a few of those documents
    entities: list[tuple[str, str | None]]  # label and page of what the name is, or may be
    corrections: list[Correction]


def sections(connection: DuckDBPyConnection) -> dict[str, list[ReviewItem]]:
    connection.execute(f"CREATE TEMP TABLE uses AS {_USES}")
    return {
        "merged": list(_merged(connection)),
        "shared": list(_shared(connection)),
        "rejected": list(_rejected(connection)),
    }


def _rows(connection: DuckDBPyConnection, query: str, **values: object) -> Iterator[Any]:
    return iter(connection.sql(query, params=values).iter_rows())


def _merged(connection: DuckDBPyConnection) -> Iterator[ReviewItem]:
    for reason, name, count, paths, entity, page, evidence, tied_to in _rows(
        connection, _MERGED, certain=CERTAIN, weakest=WEAKEST
    ):
        shown = list(dict.fromkeys(filter(None, [evidence, *paths])))[:MOST_DOCUMENTS]
        apart = Correction(f"It is not {tied_to}", "keep_apart", [name, tied_to])
        yield ReviewItem(reason, name, count, shown, [(entity, page)], [apart])


def _shared(connection: DuckDBPyConnection) -> Iterator[ReviewItem]:
    for name, count, paths, bearers in _rows(connection, _SHARED):
        entities, corrections, handles = [], [], []
        for own, qualifier, page, handle in bearers:
            label = f"{own} ({qualifier})" if qualifier else own
            entities.append((label, page))
            if handle:  # the settings can single out a bearer only by a name of its own
                handles.append(handle)
                corrections.append(Correction(f"It is always {label}", "merge", [name, handle]))
        corrections.append(Correction("They are all one", "merge", [name, *(handles or [name])]))
        yield ReviewItem("no evidence of which is meant", name, count, paths, entities, corrections)


def _rejected(connection: DuckDBPyConnection) -> Iterator[ReviewItem]:
    bearers: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for (person,) in _rows(connection, _PEOPLE):
        for reason, places in PARTS.items():
            for place in places:
                bearers[reason, keys.fold(person.split()[place])].append(person)
    for reason, name, count, paths in _rows(
        connection, _REJECTED, not_names=NOT_NAMES, most=MOST_REJECTED
    ):
        merges = [
            Correction(f"It is always {person}", "merge", [person, name])
            for person in bearers[reason, keys.fold(name)][:MOST_BEARERS]
        ]
        accepted = Correction("It is an entity", "entities", [name])
        yield ReviewItem(reason, name, count, paths, [], [*merges, accepted])
