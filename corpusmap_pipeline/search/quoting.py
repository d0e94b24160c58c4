"""Turns chosen passages into hits: their text without markup, with lines, authors and dates."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from corpusmap_pipeline.search import describing, periods
from corpusmap_pipeline.search.results import Excerpt, Hit, clipped
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.outline import COMMENT, TURN, UNDER_HEADING

LONGEST_WORD = 140  # characters of an address or of encoded data
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*\)")
_MARKUP = re.compile(
    r"\*\*+|```\w*|</?(?:a|b|i|p|br|em|li|td|th|tr|ul|div|img|span|table|strong)\b[^<>]*>"
    r"|^[ \t>]*(?:#+ |>)|^[-=|:~_ ]{3,}$|<!--|-->|\]\(http\S*\)",
    re.MULTILINE,
)
# A time or a colon, or nothing before a role in brackets, which is kept.
_AFTER_SPEAKER = r"[*_ \]]*(?:[\[(]?\d+:\d\d(?::\d\d)?[\])]?[*:]*|[:\n]\**|(?=\([^()]{1,40}\)\**:))"
# The rest of a comment's label, up to its colon or else to the end of its line.
_AFTER_AUTHOR = r"(?:(?:[^\n:]|:(?=\d)){0,60}:[*_]{0,2}(?=\s)|[^\n]{0,90}\n)"
_HEADING_LINE = re.compile(r"\s*#+ [^\n]*\n|[^\n]+\n[-=~]{3,}\n")


def plain(text: str) -> str:
    """On one line, and without emphasis, rules, tags or the targets of links."""
    said = _MARKUP.sub(" ", _LINK.sub(r"\1", text.replace("**", ""))).split()
    return " ".join(clipped(word, LONGEST_WORD) if word.isascii() else word for word in said)


class Quoter:
    """It keeps each excerpt, since a reply is measured again as it grows."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._excerpts: dict[tuple[int, int], Excerpt] = {}

    def hit(self, rank: int, score: float, passages: Sequence[int]) -> Hit:
        """The passages are of one unit, and the best is first."""
        index, unit = self.index, self.index.passages.unit[passages[0]]
        runs = list(self._runs(sorted(passages)))
        best = self.excerpt(*next(run for run in runs if passages[0] in range(*run)))
        return Hit(
            rank=rank,
            score=float(f"{score:.4g}"),
            path=index.path[unit],
            lines=best.lines,
            doc_ids=[],
            title=index.title[unit],
            date=periods.as_text(int(index.first_day[unit])),
            source=index.sources[index.unit_source[unit]],
            snippet=best.text,
            via=[],
            excerpts=[self.excerpt(*run) for run in runs],
        )

    def _runs(self, passages: list[int]) -> Iterator[tuple[int, int]]:
        section, first = self.index.passages.section, passages[0]
        for passage, following in zip(passages, [*passages[1:], -1], strict=True):
            if following != passage + 1 or section[following] != section[passage]:
                yield first, passage + 1
                first = following

    def excerpt(self, first: int, end: int) -> Excerpt:
        if (first, end) not in self._excerpts:
            self._excerpts[first, end] = self._excerpt(first, end)
        return self._excerpts[first, end]

    def _excerpt(self, first: int, end: int) -> Excerpt:
        index, section = self.index, self.index.passages.section[first]
        text, mentioned = index.text(first, end), index.passages.entities
        start = describing.line(index, first)
        blank = text[: len(text) - len(text.lstrip())].count("\n") if text.strip() else 0
        lines = start + blank, start + text.rstrip().count("\n")
        if first == index.sections.spans.first[section]:
            text = self._without_label(text, section)
        entities = mentioned.values[mentioned.at[first] : mentioned.at[end]]
        return Excerpt(
            lines,
            describing.heading(index, section),
            describing.author(index, section),
            periods.as_text(int(index.sections.day[section])),
            describing.annotated(index, plain(text)),
            [index.name[each] for each in np.unique(entities)],
        )

    def _without_label(self, text: str, section: int) -> str:
        """A section starts with its heading or its author's name, which the hit gives already."""
        sections = self.index.sections
        if sections.kind[section] == UNDER_HEADING and (heading := _HEADING_LINE.match(text)):
            return text[heading.end() :]
        if sections.kind[section] in (TURN, COMMENT):
            name = re.split(r" [(<]", sections.bylines[sections.byline[section]])[0]
            ending = _AFTER_AUTHOR if sections.kind[section] == COMMENT else _AFTER_SPEAKER
            label = re.match(rf"[^\n]{{0,40}}?{re.escape(name)}{ending}", text) if name else None
            return text[label.end() :] if label else text
        return text
