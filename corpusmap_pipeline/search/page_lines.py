"""Finds the line of an entity's page that bears on a question."""

import posixpath
import re
from urllib.parse import unquote

from msgspec.structs import replace

from corpusmap_pipeline.search import quoting
from corpusmap_pipeline.search.name_spotting import Name
from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.results import Hit, Reading, clipped

PAGE_BYTES = 12_000  # the facts come first, and the list of documents after them
LONGEST_LINE = 300  # characters
OPENING_LINES = 4  # for a question that is only the name
LEAST_SHARE = 0.7  # of the weight of the question's other terms
_DOCUMENTS = re.compile(r"^## Documents\b", re.MULTILINE)
_CITED = re.compile(r"\[([^\[\]]*):(\d+)(?:-\d+)?\]")
_CITATION = re.compile(r",? ?\[[^\[\]]*:(\d+(?:-\d+)?)(?:, [^\[\]]*)?\]\(([^()\s]*)\)")


def answering(query: QueryFeatures, name: Name) -> list[str]:
    question = query.question
    if len(name.entities) != 1 or not (lines := _lines(query, int(name.entities[0]))):
        return []
    page = query.index.page[name.entities[0]]
    if len(set(question.places(name.surface))) == len(question.terms):
        return [_shown(page, line) for line in lines[:OPENING_LINES]]
    if len(query.names) > 1:
        return []
    # A page names many other entities, so only the words that say what is asked count.
    weights = query.passage_weights.copy()
    weights[[term for each in query.names for term in each.terms]] = 0
    places = (question.places(_CITED.sub("", _said(line))) for line in lines)
    scores = [weights[list(set(each))].sum() if each else 0.0 for each in places]
    best = max(scores)
    is_telling = best >= LEAST_SHARE * weights.sum() > 0
    return [_shown(page, lines[scores.index(best)])] if is_telling else []


def not_in(names: list[Reading], hits: list[Hit]) -> list[Reading]:
    """The names, less the lines of their pages that cite what the hits quote."""

    def is_quoted(line: str) -> bool:
        return any(
            hit.path == path and each.lines[0] <= int(number) <= each.lines[1]
            for path, number in _CITED.findall(line)
            for hit in hits
            for each in hit.excerpts
        )

    return [
        replace(name, page_lines=[line for line in name.page_lines if not is_quoted(line)])
        for name in names
    ]


def _cited(page: str, citation: re.Match[str]) -> str:
    """A page's link to a line, as a path from the map."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(citation[2])))
    return f" [{path}:{citation[1]}]"


def _said(line: str) -> str:
    return clipped(quoting.plain(_CITATION.sub("", line.removeprefix("- "))), LONGEST_LINE)


def _shown(page: str, line: str) -> str:
    return _said(line) + "".join(_cited(page, each) for each in _CITATION.finditer(line))


def _lines(query: QueryFeatures, entity: int) -> list[str]:
    index = query.index
    file = index.root / index.page[entity]
    try:
        if not (file.is_file() and file.resolve().is_relative_to(index.root.resolve())):
            return []
        with file.open("rb") as opened:
            text = opened.read(PAGE_BYTES).decode("utf-8", "ignore")
    except OSError:
        return []
    # The first two lines give the name and the type, which the reply has already.
    lines = _DOCUMENTS.split(text)[0].split("\n")[2:-1]
    return [line for line in lines if line.strip() and not line.startswith("#")]
