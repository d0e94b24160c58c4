"""Turns the index's numbers into what a reader sees: entities, authors, headings and lines."""

import re

import numpy as np

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.search.results import Entity, clipped
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.outline import NONE
from corpusmap_pipeline.search.store.segment import HEAD, TEXT

LONGEST_AUTHOR = 60  # characters
MOST_AUTHORS = 3  # that are all named
_ADDRESS = re.compile(r"\s*<[^<>]*>")
_ASIDE = re.compile(r"(?<=[^\s,;]) ?(?:<[^<>]*>|\([^()]*\))")  # after a name
_BETWEEN_NAMES = re.compile(r"[,;\n](?: and )?| and | & ")
# A handle, or a word with a digit in it.
_ID = re.compile(
    r"(?<![\w/.@-])(?:@\w[\w.-]{0,60}\w|(?=[\w-]{0,40}\d)[^\W\d][\w-]{1,60}\w)(?![\w/@])"
)


def entity(index: Index, row: int, role: str | None = None) -> Entity:
    return Entity(
        index.name[row], index.type[row], index.qualifier[row], index.page[row] or None, role
    )


def most_cited_first(index: Index, entities: Array) -> Array:
    return entities[np.argsort(-index.entity_units.sizes(entities), kind="stable")]


def author(index: Index, section: int) -> str:
    """Who wrote or said a section. Of many authors, the first are named and the rest counted."""
    names = authors(index, section)
    if len(names) > MOST_AUTHORS:
        return f"{', '.join(names[: MOST_AUTHORS - 1])} and {len(names) - MOST_AUTHORS + 1} more"
    return ", ".join(names)


def authors(index: Index, section: int) -> list[str]:
    """By their main names. A sole author comes with their organisation, if one is known."""
    row = index.sections.author[section]
    written = index.sections.bylines[index.sections.byline[section]]
    if row == NONE:
        return [_as_written(_ADDRESS.sub("", written) or written)]
    # The byline is read, since a co-author may have no entity.
    parts = [*filter(str.strip, _BETWEEN_NAMES.split(_ASIDE.sub("", written)))]
    if len(parts) > 1 and _words(parts) - _words([index.name[row], *index.aliases(row)]):
        return [*dict.fromkeys(_main_name(index, each) for each in parts)]
    organisation = index.organisation[row]
    return [index.name[row] + (organisation and f" ({organisation})")]


def _words(names: list[str]) -> set[str]:
    return set(re.findall(r"\w+", keys.fold(" ".join(names))))


def _as_written(name: str) -> str:
    return clipped(" ".join(name.split()), LONGEST_AUTHOR)


def _main_name(index: Index, name: str) -> str:
    entities = index.entity_by_key[keys.key(name.strip())]
    return index.name[entities[0]] if len(entities) == 1 else _as_written(name)


def heading(index: Index, section: int) -> str:
    """A section's heading path, less the document's title."""
    passage = index.sections.heading[index.sections.topic[section]]
    path = "" if passage == NONE else " ".join(index.text(passage, passage + 1).split())
    title = index.title[index.passages.unit[index.sections.spans.first[section]]]
    top, _, rest = path.partition(" > ")
    return rest if top == title else path


def line(index: Index, passage: int) -> int:
    """The line of its file on which a passage of text starts."""
    doc = index.sections.doc[index.passages.section[passage]]
    before = index.stored(doc, TEXT, passage - index.doc_passage[doc])
    return int(index.doc_line[doc]) + before.count("\n")


def header_lines(index: Index, doc: int) -> tuple[int, int]:
    """The lines of a document's fields and first section, less the empty ones at their end."""
    head, section = index.stored(doc, HEAD, TEXT), index.passages.section[index.doc_passage[doc]]
    first = max(1, int(index.doc_line[doc]) - head.count("\n"))
    opening = index.stored(doc, HEAD, index.sections.spans.end[section] - index.doc_passage[doc])
    return first, first + opening.rstrip().count("\n")


def annotated(index: Index, text: str) -> str:
    """Follow the first use of each id that a directory lists with the name that it stands for."""
    seen: set[int] = set()

    def named(found: re.Match[str]) -> str:
        key = keys.key(found[0])
        entities = index.entity_by_key[key]
        if len(entities) != 1 or not index.is_listed[row := int(entities[0])] or row in seen:
            return found[0]
        seen.add(row)
        name = ", ".join(filter(None, (index.name[row], index.organisation[row])))
        return found[0] if keys.key(index.name[row]) == key else f"{found[0]} [{name}]"

    return " ".join(word if word.isalpha() else _ID.sub(named, word) for word in text.split(" "))
