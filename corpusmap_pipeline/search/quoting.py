"""Turns chosen passages into hits: their text without markup, with lines, authors and dates."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from corpusmap_pipeline.search import describing, fields, periods
from corpusmap_pipeline.search.question import Question
from corpusmap_pipeline.search.results import Excerpt, Hit, clipped
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.outline import COMMENT, TURN, UNDER_HEADING

BRIEF = 20  # words of a list's line, where there is no room for a whole passage
LONGEST_WORD = 100  # characters of an address or of encoded data
BEFORE_NAME = 40  # characters of a label, at most, before its author's name
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*\)")
_MARKUP = re.compile(
    r"\*\*+|```\w*|</?(?:a|b|i|p|br|em|li|td|th|tr|ul|div|img|span|table|strong)\b[^<>]*>"
    r"|^[ \t>]*(?:#+ |>)|^[-=|:~_ ]{3,}$|<!--|-->|\]\(http\S*\)|^\[[^\]\n]+\]: \S+$",
    re.MULTILINE,
)
# A mail program writes a link's target after its text, even if the two are the same.
_ADDRESS_TWICE = re.compile(r"(?<!\S)(\S{8,}) <(?:mailto:)?\1>")
_EMPTY_CELLS = re.compile(r"\|(?: ?\|)+")
# A time or a colon, or nothing before a role in brackets, which is kept.
_TIME = r"[\[(]?\d+:\d\d(?::\d\d)?[\])]?(?: ?\(http\S*\))?[*:]*"
_AFTER_SPEAKER = rf"[*_ \]]*(?:{_TIME}|[:\n]\**|(?=\([^()]{{1,40}}\)\**:))"
# The rest of a comment's label, up to its colon or else to the end of its line.
_AFTER_AUTHOR = r"(?:(?:[^\n:]|:(?=\d)){0,60}:[*_]{0,2}(?=\s)|[^\n]{0,90}\n)"
_QUOTATION = re.compile(r"^>.*(?:\n>.*)*", re.MULTILINE)
_FIGURES = re.compile(r"[\W\d]+")
_HEADING_LINE = re.compile(r"\s*#+ [^\n]*\n|[^\n]+\n[-=~]{3,}\n")


def plain(text: str) -> str:
    """On one line, and without emphasis, rules, tags or the targets of links."""
    said = _MARKUP.sub(" ", _LINK.sub(r"\1", text.replace("**", ""))).split()
    if max(map(len, said), default=0) > LONGEST_WORD:
        said = [clipped(word, LONGEST_WORD) if word.isascii() else word for word in said]
    line = " ".join(said)
    return _EMPTY_CELLS.sub("|", _ADDRESS_TWICE.sub(r"\1", line) if " <" in line else line)


def around(text: str, questions: Sequence[Question]) -> str:
    """The run of a few words that has the most of the questions' terms."""
    said = text.split(" ")
    if len(said) <= BRIEF + BRIEF // 4:
        return text
    terms = [{(n, at) for n, q in enumerate(questions) for at in q.places(word)} for word in said]
    counts = [len(set().union(*terms[at : at + BRIEF])) for at in range(len(said) - BRIEF + 1)]
    best = [at for at, count in enumerate(counts) if count == max(counts)]
    run = [at for nth, at in enumerate(best) if at == best[0] + nth]
    first = run[0] and run[2 * len(run) // 3]
    return (
        "…" * (first > 0)
        + " ".join(said[first : first + BRIEF])
        + "…" * (first + BRIEF < len(said))
    )


class Quoter:
    """It keeps each excerpt, since a reply is measured again as it grows."""

    def __init__(self, index: Index, questions: Sequence[Question] = ()) -> None:
        self.index, self.questions = index, questions
        self._excerpts: dict[tuple[int, int], Excerpt] = {}
        self._in_series: dict[int, bool] = {}

    def hit(self, rank: int, score: float, passages: Sequence[int]) -> Hit:
        """The passages are of one unit, and the best is first."""
        index, unit = self.index, int(self.index.passages.unit[passages[0]])
        runs = list(self._runs(sorted(passages)))
        own = next(run for run in runs if passages[0] in range(*run))
        excerpts = [each for run in runs if (each := self.excerpt(*run)).text]
        excerpts = excerpts or [self._stand_in(*own)]
        best = self.excerpt(*own) if self.excerpt(*own).text else excerpts[0]
        if unit not in self._in_series:
            self._in_series[unit] = self._is_in_series(unit)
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
            excerpts=excerpts,
            is_in_series=self._in_series[unit],
        )

    def _stand_in(self, first: int, end: int) -> Excerpt:
        """For passages that say nothing: their label, or else their document's fields or title."""
        index, empty = self.index, self.excerpt(first, end)
        if label := plain(index.text(first, end)):
            return replace(empty, text=label)
        doc = int(index.sections.doc[index.passages.section[first]])
        unit, lines = index.doc_unit[doc], describing.header_lines(index, doc)
        if not index.is_conversation[unit] and (text := fields.digest(index, doc, self.questions)):
            # The fields are not the words of the record's author.
            return replace(empty, lines=lines, heading="", author="", text=text)
        return replace(empty, lines=lines, text=plain(index.title[unit]) or index.path[unit])

    def _is_in_series(self, unit: int) -> bool:
        """Whether the titles of the units beside it differ from its own only in their figures."""
        index, near = self.index, range(max(0, unit - 2), min(self.index.units, unit + 3))
        titles = [_FIGURES.sub("", index.title[each]) for each in near]
        return titles.count(titles[unit - near.start]) > 2 and not index.is_conversation[unit]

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
        if index.is_conversation[index.passages.unit[first]]:  # so that it is not read as their own
            text = _QUOTATION.sub(lambda quotation: f"[quoting:\n{quotation[0]}]", text)
        entities = mentioned.values[mentioned.at[first] : mentioned.at[end]]
        return Excerpt(
            lines,
            describing.heading(index, section),
            describing.author(index, section),
            periods.as_text(int(index.sections.day[section])),
            describing.annotated(index, plain(text)),
            [index.name[each] for each in sorted(set(entities.tolist()))],
        )

    def _without_label(self, text: str, section: int) -> str:
        """A section starts with its heading or its author's name, which the hit gives already."""
        sections = self.index.sections
        if sections.kind[section] == UNDER_HEADING and (heading := _HEADING_LINE.match(text)):
            return text[heading.end() :]
        if sections.kind[section] in (TURN, COMMENT):
            name = re.split(r" [(<]", sections.bylines[sections.byline[section]])[0]
            ending = _AFTER_AUTHOR if sections.kind[section] == COMMENT else _AFTER_SPEAKER
            # A pattern with the name in it would have to be compiled for each speaker.
            for at in range(len(text[:BEFORE_NAME].partition("\n")[0]) + 1) if name else ():
                if text.startswith(name, at) and (rest := re.match(ending, text[at + len(name) :])):
                    return rest.string[rest.end() :]
        return text
