"""Explains why a name was merged, kept apart or left unresolved."""

import re
from collections.abc import Iterator
from typing import Any

import duckdb

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.storage import sql
from corpusmap_pipeline.storage.manifest import MapFolder

_LOOKUP = """
SELECT n.key, n.reason, n.entity_id, r.name, r.type, r.qualifier, r.page
FROM names n LEFT JOIN registry r USING (entity_id)
WHERE n.key = $key
UNION
SELECT anchor, 'its name or id', entity_id, name, type, qualifier, page FROM registry
WHERE (name = $name OR entity_id = $name) AND $key NOT IN (SELECT key FROM names)
ORDER BY ALL
"""
_NAMES = """
SELECT n.name, n.reason, n.key, n.via, n.evidence FROM names n
WHERE entity_id = $entity AND decision <> 'UNRESOLVED' ORDER BY decision, n.key
"""
_QUOTATION = """
SELECT d.path, d.line + len(regexp_extract_all(left(d.text, coalesce(m.start, 0)), '\\n')),
       substr(d.text, greatest(1, m.start::BIGINT - 59), 160)
FROM stored.mentions m JOIN documents d USING (doc)
WHERE m.doc = $doc AND list_contains($keys, m.key) ORDER BY m.start NULLS LAST LIMIT 1
"""
_CHOICES = """
SELECT reason, count(*), min(doc_id) FROM mentions
WHERE key = $key AND entity_id IS NOT DISTINCT FROM $entity GROUP BY ALL ORDER BY 2 DESC, 1
"""
_CLAIMS = """
SELECT claim.kind, min(doc_id)
FROM (SELECT key, doc_id, unnest(claims) AS claim FROM mentions WHERE list_contains($keys, key))
WHERE list_contains($keys, claim.other) GROUP BY ALL ORDER BY ALL
"""


def why(folder: MapFolder, name: str, other: str | None = None) -> str:
    with sql.connect(folder) as connection:
        explainer = _Explainer(connection)
        first, second = (list(explainer.name(each)) if each else [] for each in (name, other))
        lines = first + [line for line in second if line not in first or first[0] != second[0]]
        if other:
            lines += explainer.pair(name, other)
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", "\n".join(lines))


class _Explainer:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def rows(self, query: str, **values: object) -> list[tuple[Any, ...]]:
        return self.connection.execute(query, values).fetchall()

    def meanings(self, name: str) -> list[tuple[Any, ...]]:
        if found := self.rows(_LOOKUP, key=keys.key(name), name=name):
            return found
        raise CorpusMapError(f'no document names "{name}"; try corpusmap search')

    def name(self, name: str) -> Iterator[str]:
        found = self.meanings(name)
        key, reason, entity = found[0][:3]
        if entity is None:
            yield f'"{name}" is UNRESOLVED: {reason}.'
            yield "  To make it an entity, list it under [[entities]]."
            return
        if reason == Reason.NAMESAKES:
            yield f'"{name}" has {len(found)} candidates, so each document decides:'
        for _, _, entity, main, kind, qualifier, page in found:
            label = f"{main} ({qualifier})" if qualifier else main
            yield f"{label}: {kind or 'no type'}, {page or 'no page (one document)'}"
            yield from self.evidence(entity)
            if reason == Reason.NAMESAKES:
                yield from self.choices(key, entity, "linked")
        yield from self.choices(key, None, f'"{name}" is UNRESOLVED')

    def evidence(self, entity: str) -> Iterator[str]:
        for name, reason, key, via, doc in self.rows(_NAMES, entity=entity):
            yield f"  {name}: {reason}"
            for path, line, words in self.rows(_QUOTATION, doc=doc, keys=[key, via]) if doc else ():
                yield f'    {path}:{line} "{" ".join((words or "").split())}"'

    def choices(self, key: str, entity: str | None, verdict: str) -> Iterator[str]:
        for reason, count, example in self.rows(_CHOICES, key=key, entity=entity):
            documents = f"{count} document{'s' * (count != 1)}"
            yield f"  {verdict} in {documents}, such as {example}: {reason}"

    def pair(self, name: str, other: str) -> Iterator[str]:
        first, second = ({row[2] for row in self.meanings(each)} - {None} for each in (name, other))
        both = [keys.key(name), keys.key(other)]
        if first & second:
            yield (
                "They are one entity, by the evidence above."
                if first == second
                else "They may be one entity; each document decides."
            )
            return
        yield "They are not one entity."
        if claims := self.rows(_CLAIMS, keys=both):
            for kind, doc_id in claims:
                yield f"  {doc_id} ties them ({kind})."
            yield "  Later use, a rival statement or keep_apart outweighs that."
        elif re.findall(r"\d+", both[0]) != re.findall(r"\d+", both[1]):
            yield "  Their digits differ."
        else:
            yield "  Nothing ties them, or keep_apart forbids it. Spelling is not identity."
        yield "  To merge them, list both under `merge` in [corrections]."
