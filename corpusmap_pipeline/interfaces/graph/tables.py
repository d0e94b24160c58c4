"""The tables that make up the graph, all from one published state of the map."""

from typing import NamedTuple

import polars as pl

from corpusmap_pipeline.storage import sql
from corpusmap_pipeline.storage.manifest import FORMAT, MapFolder


class Graph(NamedTuple):
    entities: pl.DataFrame
    documents: pl.DataFrame
    links: pl.DataFrame
    relations: pl.DataFrame
    citations: pl.DataFrame


_QUERIES = {
    "entities": """
        WITH spelt AS (
            SELECT entity_id, list(DISTINCT name ORDER BY name) AS names
            FROM names WHERE decision <> 'UNRESOLVED' GROUP BY ALL
        ), linked AS (SELECT entity_id, count(*) AS documents FROM links GROUP BY ALL)
        SELECT
            entity_id, name, type, qualifier,
            [each FOR each IN coalesce(names, []) IF each <> name] AS aliases,
            coalesce(documents, 0) AS documents, page, attributes
        FROM registry LEFT JOIN spelt USING (entity_id) LEFT JOIN linked USING (entity_id)
        ORDER BY entity_id
    """,
    "documents": """
        SELECT doc_id, title, source, file, kind, format, date, author, url, address, path, line
        FROM stored.documents ORDER BY doc_id
    """,
    "links": "SELECT entity_id, doc_id, role, count FROM links ORDER BY ALL",
    "relations": "FROM relations ORDER BY ALL",
    "citations": "SELECT doc_id, target_id FROM citations ORDER BY ALL",
}


def read(folder: MapFolder) -> Graph:
    if (found := folder.manifest().format) < FORMAT:
        raise folder.needs_build(f"the map has the older format {found}")
    with sql.connect(folder) as connection:
        return Graph(**{name: pl.DataFrame(connection.sql(q)) for name, q in _QUERIES.items()})
