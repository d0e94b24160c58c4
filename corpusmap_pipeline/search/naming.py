"""What a name, an id or a path that a user gives stands for."""

import os
import re
from collections.abc import Iterator
from urllib.parse import unquote

import numpy as np

from corpusmap_pipeline import paths
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.search import question
from corpusmap_pipeline.search.store.arrays import Array, Strings
from corpusmap_pipeline.search.store.index import Index

_LINES = re.compile(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", re.DOTALL)


def _paths(index: Index, name: str) -> Iterator[str]:
    """A path may be from the map, from here, from a page that links to it, or absolute."""
    for path in dict.fromkeys([name, unquote(name)]):
        yield path
        for start in index.root, os.getcwd(), index.root / "entities" / "type":
            yield paths.relative(os.path.join(start, path), index.root)


def document(index: Index, name: str) -> tuple[int, int | None] | None:
    """The unit of a doc_id or a path, and the document too if it was a doc_id."""
    for doc_id in name, unquote(name):
        for doc in index.doc_by_id[doc_id]:
            return int(index.doc_unit[doc]), int(doc)
    for path in _paths(index, name) if name else ():
        for unit in index.unit_by_path[path]:
            return int(unit), None
    return None


def cited(index: Index, label: str) -> int | None:
    """The one unit whose path ends as a list or a citation shows it, or whose doc_id ends so."""
    if not re.search(r"\w\.\w+$", label):
        return None
    ending = label[1:] if label.startswith("…") else f"/{label}"
    units = _ending_with(index.path, ending) or [
        int(index.doc_unit[doc]) for doc in _ending_with(index.doc_id, ending)
    ]
    return units[0] if len(units) == 1 else None


def _ending_with(names: Strings, ending: str) -> list[int]:
    possible = np.flatnonzero(names.may_contain([ending.rpartition("/")[2].rpartition(".")[0]]))
    return [row for row in possible.tolist() if names[row].endswith(ending)]


def unit(index: Index, name: str) -> int | None:
    """The unit of a doc_id, a path or the end of one."""
    return found[0] if (found := document(index, name)) else cited(index, name)


def with_lines(name: str) -> tuple[str, tuple[int, int] | None]:
    """Splits `PATH:5-19` into the path and its first and last line."""
    found = _LINES.fullmatch(name)
    return (found[1], (int(found[2]), int(found[3] or found[2]))) if found else (name, None)


def page(index: Index, name: str) -> int | None:
    """The entity whose page, or whose page's list of documents, has this path."""
    for path in _paths(index, name) if name else ():
        stem, ending = os.path.splitext(path)
        for entity in index.entity_by_page[f"{stem}.md" if ending == ".tsv" else path]:
            return int(entity)
    return None


def entities(index: Index, name: str) -> Array:
    """By page, id or name, even a misspelt one; or all who have an attribute."""
    if (entity := page(index, name)) is not None:
        return np.array([entity])
    key = keys.key(name)
    for found in index.entity_by_id[name], index.entity_by_key[key], index.entity_by_attribute[key]:
        if len(found):
            return found
    return index.entity_by_key[keys.key(question.read(index, name).text)]
