"""A document's sections at a line each, and a mail thread without its headers and quotations."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.search import cues, describing, naming, periods, quoting
from corpusmap_pipeline.search.results import clipped, printable
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.outline import TURN
from corpusmap_pipeline.search.store.segment import IGNORED

OPENING_CHARS, CONCLUSION_CHARS = 80, 200
MOST_SPEAKERS = 4
_QUOTATION = re.compile(r"^>.*(?:\n>.*)+", re.MULTILINE)


def outline(index: Index, name: str) -> str:
    if (unit := naming.unit(index, name)) is None:
        raise CorpusMapError(f'no document is called "{printable(name)}"; give a doc_id or a path')
    quoter = quoting.Quoter(index)
    lines = [line for part in _parts(index, unit) if " " in (line := _line(quoter, part))]
    return printable("\n".join([f"==> {index.path[unit]} <==", index.title[unit], *lines]))


def _parts(index: Index, unit: int) -> Iterator[list[int]]:
    """The unit's sections, with the speakers' turns under one heading together."""
    sections, docs = index.sections, index.docs(unit)
    first, end = sections.doc.searchsorted([docs.start, docs.stop])
    part: list[int] = []
    for section in range(first, end):
        if sections.spans.first[section] == sections.spans.end[section]:
            continue
        topic = sections.topic[section]
        is_turn = sections.kind[section] == TURN
        if part and not (is_turn and topic == sections.topic[part[0]]):
            yield part
            part = []
        part.append(section)
    yield from filter(None, [part])


def _line(quoter: quoting.Quoter, part: list[int]) -> str:
    index, spans = quoter.index, quoter.index.sections.spans
    first, end = int(spans.first[part[0]]), int(spans.end[part[-1]])
    opening, closing = quoter.excerpt(first, first + 1), quoter.excerpt(end - 1, end)
    day, unit = index.sections.day[part[0]], index.passages.unit[first]
    is_own = index.is_conversation[unit] or index.sections.kind[part[-1]] >= TURN
    authors = list(dict.fromkeys(describing.author(index, each) for each in part if is_own))
    *above, heading = opening.heading.split(" > ")
    texts = (quoting.plain(text) for text in index.texts(np.arange(first + 1, end)[::-1]))
    conclusion = next(filter(cues.is_conclusion, texts), "")
    labels = (
        f"{opening.lines[0]}-{max(opening.lines[0], closing.lines[1])}",
        periods.as_text(int(day))
        * bool(index.is_conversation[unit] or day != index.first_day[unit]),
        heading and f"{'#' * (len(above) + 1)} {heading}",
        ", ".join(filter(None, authors[:MOST_SPEAKERS])) + ", …" * (len(authors) > MOST_SPEAKERS),
        clipped(conclusion, CONCLUSION_CHARS),
        "" if heading else clipped(opening.text, OPENING_CHARS),
    )
    return "  ".join(filter(None, labels))


def thread(index: Index, unit: int) -> str:
    """Each message under its line, date and author. What it quotes is left out, and counted."""
    lines = [f"# {index.title[unit]}"]
    for doc in index.docs(unit):
        first, end = int(index.doc_text.first[doc]), int(index.doc_text.end[doc])
        section = index.passages.section[first]
        day = periods.as_text(int(index.sections.day[section]))
        lines += ["", f"## :{index.doc_line[doc]}  {day}  {describing.author(index, section)}"]
        for kind, run in groupby(range(first, end), lambda at: index.passages.kind[at]):
            passages = list(run)
            text = index.text(passages[0], passages[-1] + 1).strip("\n")
            if kind == IGNORED and (count := text.count("\n")):
                lines.append(_left_out(describing.line(index, passages[0]), count))
            elif text.strip():
                lines.append(text)
    return "\n".join(lines)


def unquoted(text: str, first: int) -> str:
    """Some lines of a thread, from line `first`, without what they quote unless that is all."""

    def counted(quotation: re.Match[str]) -> str:
        start = first + text.count("\n", 0, quotation.start())
        return _left_out(start, quotation[0].count("\n"))

    return _QUOTATION.sub(counted, text) if _QUOTATION.sub("", text).strip() else text


def _left_out(start: int, count: int) -> str:
    return f"[lines {start}-{start + count} are quoted or repeated text]"
