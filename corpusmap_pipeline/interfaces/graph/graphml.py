"""Writes the graph as GraphML: entities and documents are nodes, and what ties them edges."""

import io

import polars as pl
from lxml import etree

from corpusmap_pipeline.digests import digest
from corpusmap_pipeline.interfaces.graph.tables import Graph

NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
# How every export begins. A tool that saves the graph again drops the comment.
OPENING = b'<?xml version="1.0" encoding="UTF-8"?>\n<!-- Written by corpusmap export graphml -->\n'
# XML 1.0 has no way to write these, not even as references.
_FORBIDDEN = r"[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]"
_ATTRIBUTES = {"node": ("id",), "edge": ("source", "target")}


def encode(graph: Graph) -> bytes:
    # A doc_id may hold any character, and a node's id may not.
    ids = {doc_id: f"d{digest(doc_id)}" for doc_id in graph.documents["doc_id"]}
    elements = {"node": _nodes(graph, ids), "edge": _edges(graph, ids)}
    buffer = io.BytesIO()
    buffer.write(OPENING)
    with etree.xmlfile(buffer, encoding="utf-8") as xml, xml.element("graphml", xmlns=NAMESPACE):
        for tag, frame in elements.items():
            for name, dtype in frame.drop(_ATTRIBUTES[tag]).schema.items():
                declared = {"id": f"{tag}_{name}", "for": tag, "attr.name": name}
                declared["attr.type"] = "int" if dtype.is_integer() else "string"
                xml.write("\n", etree.Element("key", declared))
        with xml.element("graph", edgedefault="directed"):
            for tag, frame in elements.items():
                texts = frame.select(pl.all().cast(pl.String).str.replace_all(_FORBIDDEN, "\ufffd"))
                for row in texts.iter_rows(named=True):
                    xml.write("\n", _element(tag, row))
    return buffer.getvalue()


def _element(tag: str, row: dict[str, str]) -> etree._Element:
    element = etree.Element(tag, {name: row.pop(name) for name in _ATTRIBUTES[tag]})
    for name, value in row.items():
        if value:
            etree.SubElement(element, "data", key=f"{tag}_{name}").text = value
    return element


def _document(column: str, ids: dict[str, str]) -> pl.Expr:
    return pl.col(column).replace_strict(ids, return_dtype=pl.String)


def _nodes(graph: Graph, ids: dict[str, str]) -> pl.DataFrame:
    entities = graph.entities.select(
        *("type", "qualifier", "documents"),
        id="entity_id",
        kind=pl.lit("entity"),
        label="name",
        aliases=pl.col("aliases").list.join("; "),
        path="page",
    )
    documents = graph.documents.select(
        *("doc_id", "source", "date", "author", "url", "address", "path", "line"),
        id=_document("doc_id", ids),
        kind=pl.lit("document"),
        label=pl.when(pl.col("title") != "").then("title").otherwise("doc_id"),
    )
    return pl.concat([entities, documents], how="diagonal")


def _edges(graph: Graph, ids: dict[str, str]) -> pl.DataFrame:
    """A relation is one edge, however often it is stated. One to a plain value is none."""
    document = _document("doc_id", ids)
    links = graph.links.select(
        source=document, target="entity_id", kind=pl.lit("link"), label="role", count="count"
    )
    day = pl.col("date").filter(pl.col("date") != "")
    relations = (
        graph.relations.drop_nulls("target_id")
        .group_by(
            source=pl.coalesce("entity_id", document),
            target="target_id",
            label="relation",
            maintain_order=True,
        )
        .agg(count=pl.len(), first_date=day.min(), last_date=day.max())
        .with_columns(kind=pl.lit("relation"))
    )
    citations = graph.citations.select(
        source=document,
        target=_document("target_id", ids),
        kind=pl.lit("citation"),
        label=pl.lit("cites"),
    )
    return pl.concat([links, relations, citations], how="diagonal_relaxed")
