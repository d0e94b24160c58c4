"""Opens what a search prints: a page, a document, a conversation or some lines of one."""

import unicodedata
from pathlib import Path

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.names.roles import ROLES
from corpusmap_pipeline.search import describing, naming, outlines
from corpusmap_pipeline.search.results import Entity, printable
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index

GUIDES = ("index.md", "AGENTS.md")
MOST_PAGES = 12  # listed under a document
MOST_NAMESAKES = 30


def show(index: Index, name: str) -> str:
    text = _shown(index, name, None)
    if text is None and (ranged := naming.with_lines(name))[1]:
        text = _shown(index, *ranged)
    if text is None:
        raise CorpusMapError(
            f'no page or document is called "{printable(name)}"; search for it instead'
        )
    return printable(text).rstrip()


def entities_of(index: Index, name: str) -> list[Entity]:
    """A document's entities, the closest first. A path stands for a whole conversation."""
    if not (found := naming.document(index, name)):
        raise CorpusMapError(f'no document is called "{printable(name)}"; give a doc_id or a path')
    unit, doc = found
    _, entities, roles, _ = index.links(np.array([unit]))
    if doc is not None:
        entities, roles = index.doc_entities[doc], index.doc_role[index.doc_entities.span(doc)]
    links = sorted(zip(roles, index.entity_units.sizes(entities), entities, strict=True))
    return [
        describing.entity(index, e, ROLES[role]) for role, _, e in links if not index.is_document[e]
    ]


def _shown(index: Index, name: str, lines: tuple[int, int] | None) -> str | None:
    if found := naming.document(index, name):
        return _document(index, found[0], lines)
    if name in GUIDES:
        return _file(index, name, lines)
    if (entity := naming.page(index, name)) is not None:
        page = index.page[entity]
        return _file(
            index, page.removesuffix("md") + "tsv" if name.endswith(".tsv") else page, lines
        )
    if (unit := naming.cited(index, name)) is not None:
        return _document(index, unit, lines)
    entities = naming.entities(index, name)
    return _entities(index, name, entities, lines) if len(entities) else None


def _entities(index: Index, name: str, entities: Array, lines: tuple[int, int] | None) -> str:
    if len(entities) > 1:
        listed = describing.most_cited_first(index, entities)[:MOST_NAMESAKES]
        choices = [f"  {describing.entity(index, each)}" for each in listed]
        return "\n".join([f"{name} may be any of {len(entities)}; show one by its page:", *choices])
    if page := index.page[entities[0]]:
        return _file(index, page, lines)
    heading = (
        f"{describing.entity(index, entities[0])} has no page: fewer than two documents name it."
    )
    units = index.entity_units[entities[0]]
    return "\n".join([heading, *(f"  {index.path[unit]}  {index.title[unit]}" for unit in units)])


def _file(index: Index, path: str, lines: tuple[int, int] | None) -> str:
    """`path` comes from the index, never from the caller."""
    file = index.root / path
    if not (file.is_file() and file.resolve().is_relative_to(index.root.resolve())):
        raise CorpusMapError(f"{path} is not in the map; corpusmap build restores what is missing")
    return "\n".join(_cut(path, file.read_text("utf-8", "replace"), lines))


def _document(index: Index, unit: int, lines: tuple[int, int] | None) -> str:
    path = index.path[unit]
    stored = index.file_text(unit)
    heading, text = _cut(path, stored, lines)
    if index.in_place[unit] and (change := _change(index.root / path, stored)):
        heading += f"\n[This file {change} since the build. Below is the text that it had then.]"
    if index.is_mail(unit):
        text = outlines.unquoted(text, lines[0]) if lines else outlines.thread(index, unit)
    pages = [] if lines else [each.page for each in entities_of(index, path) if each.page]
    more = f" and {len(pages) - MOST_PAGES} more" * (len(pages) > MOST_PAGES)
    footer = f"\nPages: {', '.join(pages[:MOST_PAGES])}{more}" if pages else ""
    return "\n".join([heading, describing.annotated(index, text), footer])


def _change(file: Path, stored: str) -> str:
    """What has become of a source file that the map holds the text of; "" if nothing."""
    try:
        if not file.is_file():
            return "has been removed"
        with file.open("rb") as opened:  # a file that has grown is not read to its end
            now = opened.read(8 * len(stored) + 8).decode("utf-8-sig", "replace")
    except OSError:
        return ""
    return "" if _lines(now) == _lines(stored) else "has changed"


def _lines(text: str) -> list[list[str]]:
    """Apart from the forms of spaces, line ends and accents, which a reader evens out."""
    return [line.split() for line in unicodedata.normalize("NFC", text).rstrip().splitlines()]


def _cut(path: str, text: str, wanted: tuple[int, int] | None) -> tuple[str, str]:
    """A heading that says which lines these are, and the lines."""
    lines = text.rstrip("\n").split("\n")
    first, last = wanted or (1, len(lines))
    if not 1 <= first <= min(last, len(lines)):
        raise CorpusMapError(f"{path} has no lines {first}-{last}; choose from 1-{len(lines)}")
    last = min(last, len(lines))
    part = f":{first}-{last} of {len(lines)}" if wanted else ""
    return f"==> {path}{part} <==", "\n".join(lines[first - 1 : last])
