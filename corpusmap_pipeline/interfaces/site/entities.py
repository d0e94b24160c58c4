"""Entities, their pages and their documents, as the rows that the site's scripts read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from corpusmap_pipeline.errors import CorpusMapError

Row = tuple[Any, ...]

# Documents are numbered newest first, so an entity needs only their numbers for its timeline.
_UNITS = """
WITH firsts AS (
    SELECT unit, path, date, regexp_replace(opening, '[^.!?]$', '\\0…') AS opened, CASE
        WHEN kind = 'message' AND channel <> '' THEN channel || ': ' || opened
        ELSE coalesce(nullif(title, ''), nullif(opened, ''), doc_id)
    END AS title
    FROM stored.documents
    WHERE unit IN (
        SELECT unit FROM stored.links
        JOIN stored.pages USING (entity_id) JOIN stored.documents USING (doc)
    )
    QUALIFY row_number() OVER (PARTITION BY unit ORDER BY line, doc_id) = 1
)
SELECT row_number() OVER (ORDER BY date DESC, path) - 1 AS number,
    unit, path, left(title, 120) AS title, left(date, 10) AS day
FROM firsts
"""
_ENTITIES = """
WITH linked AS (
    SELECT entity_id, list_sort(list(DISTINCT number)) AS numbers
    FROM stored.links JOIN stored.documents USING (doc) JOIN units USING (unit) GROUP BY ALL
), aliases AS (
    SELECT entity_id, list_sort(list(n.name)) AS aliases
    FROM names n JOIN registry r USING (entity_id)
    WHERE decision <> 'UNRESOLVED' AND n.name <> r.name GROUP BY ALL
)
SELECT page, name, qualifier, coalesce(type, 'other'), len(numbers), coalesce(aliases, []), numbers
FROM registry JOIN linked USING (entity_id) LEFT JOIN aliases USING (entity_id)
WHERE page IS NOT NULL ORDER BY len(numbers) DESC, anchor
"""


@dataclass(frozen=True)
class Listing:
    entities: list[Row]  # page's path, name, qualifier, type, documents, aliases
    pages: list[Row]  # for each entity: its Markdown, and the numbers of its documents
    documents: list[Row]  # path, title
    days: list[Row]  # day, and how many documents it has; the undated come last


def listing(connection: DuckDBPyConnection, root: Path) -> Listing:
    def rows(query: str) -> list[Row]:
        return list(connection.sql(query).iter_rows())

    connection.execute(f"CREATE TEMP TABLE units AS {_UNITS}")
    entities = rows(_ENTITIES)
    return Listing(
        entities=[row[:-1] for row in entities],
        pages=[(_markdown(root / page), numbers) for page, *_, numbers in entities],
        documents=rows("SELECT path, title FROM units ORDER BY number"),
        days=rows("SELECT day, count(*) FROM units GROUP BY day ORDER BY min(number)"),
    )


def _markdown(page: Path) -> str:
    try:
        return page.read_bytes().decode(errors="replace")
    except FileNotFoundError:
        raise CorpusMapError(f"{page} is missing; run corpusmap build, then export again") from None
