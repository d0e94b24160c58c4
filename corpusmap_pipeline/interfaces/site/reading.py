"""A document or a conversation, line for line, with its outline and its entities as links."""

import re
from collections import defaultdict
from collections.abc import Container
from html import escape
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from corpusmap_pipeline.interfaces.site.addresses import Addresses
from corpusmap_pipeline.interfaces.site.snapshot import Snapshot
from corpusmap_pipeline.search import describing, periods
from corpusmap_pipeline.search.results import clipped, printable
from corpusmap_pipeline.search.store.outline import SECTION_KINDS
from corpusmap_pipeline.search.store.segment import HEAD, IGNORED, TEXT

# The server shows a long document in parts, and cuts a line that would fill one by itself.
PART_LINES, PART_CHARS = 3000, 300_000
MOST_HEADINGS, HEADING_CHARS = 500, 90
_COMMENT = SECTION_KINDS.index("comment")
_BOLD = re.compile(r"\*\*([^*\s][^*]{0,400})\*\*")
_LINK_TARGET = re.compile(r"(?<=\])\([a-z]{3,5}://[^()<>]{1,2000}\)")


class Heading(NamedTuple):
    line: int
    text: str
    depth: int = 0
    date: str = ""


class Reading:
    def __init__(self, snapshot: Snapshot, unit: int) -> None:
        self.snapshot, self.unit = snapshot, unit
        self.texts = snapshot.index.file_text(unit).rstrip("\n").split("\n")
        self.outline: list[Heading] = []
        # By line: its classes, and the entities that it may name with the section that it is in.
        self._styles: defaultdict[int, str] = defaultdict(str)
        self._named: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)
        for doc in snapshot.index.docs(unit):
            self._read_head(doc)
            self._read_text(doc)
        del self.outline[MOST_HEADINGS:]

    def _read_head(self, doc: int) -> None:
        """What stands before a document's text, such as a mail's headers."""
        index = self.snapshot.index
        section, line = index.passages.section[index.doc_passage[doc]], int(index.doc_line[doc])
        first = line - index.stored(doc, HEAD, TEXT).count("\n")
        for number in range(first, line):
            self._styles[number] = "head"
        named = {(each, -doc - 1) for each in index.doc_entities[doc].tolist()}
        for number in range(first, max(line, first + 1)):
            self._named[number] |= named
        if index.is_conversation[self.unit]:
            day = periods.as_text(int(index.sections.day[section]))
            self.outline.append(Heading(first, describing.author(index, section), date=day))
            self._styles[first] += " start"

    def _read_text(self, doc: int) -> None:
        index, line = self.snapshot.index, int(self.snapshot.index.doc_line[doc])
        passages = np.arange(index.doc_text.first[doc], index.doc_text.end[doc])
        before = -1
        for passage, text in zip(passages.tolist(), index.texts(passages), strict=True):
            section = int(index.passages.section[passage])
            first = line + text[: len(text) - len(text.lstrip())].count("\n")
            numbers = range(first, line + text.rstrip().count("\n") + 1)
            if section != before and not index.is_conversation[self.unit]:
                self._add_heading(section, before, first)
            named = {(each, section) for each in index.passages.entities[passage].tolist()}
            is_quoted = index.passages.kind[passage] == IGNORED
            for number in numbers if named or is_quoted else ():
                self._named[number] |= named
                self._styles[number] += " quoted" * bool(is_quoted)
            line, before = line + text.count("\n"), section

    def _add_heading(self, section: int, before: int, line: int) -> None:
        index, sections = self.snapshot.index, self.snapshot.index.sections
        if sections.kind[section] == _COMMENT:
            day = periods.as_text(int(sections.day[section]))
            self.outline.append(Heading(line, describing.author(index, section), 1, day))
            self._styles[line] += " start"
        elif before < 0 or sections.topic[section] != sections.topic[before]:
            *above, own = describing.heading(index, section).split(" > ")
            if own:
                self.outline.append(Heading(line, clipped(own, HEADING_CHARS), min(len(above), 3)))
                self._styles[line] += " heading"

    def parts(self) -> list[range]:
        """The lines of each part."""
        starts, size = [1], 0
        for number, text in enumerate(self.texts, 1):
            if size > PART_CHARS or number - starts[-1] >= PART_LINES:
                starts.append(number)
                size = 0
            size += len(text)
        return [*map(range, starts, [*starts[1:], len(self.texts) + 1])]

    def html(self, at: Addresses, numbers: range, cited: Container[int]) -> Markup:
        """The lines as list items. A template would take several times as long over them."""
        items, linked = [], set[tuple[int, int]]()
        for number in numbers:
            text = printable(self.texts[number - 1])
            text = text if at.is_export else clipped(text, PART_CHARS)
            named = self._named.get(number)
            html = self._with_links(at, text, named - linked, linked) if named else escape(text)
            classes = self._styles.get(number, "") + " cited" * (number in cited)
            style = classes and f' class="{" ".join(dict.fromkeys(classes.split()))}"'
            items.append(f'<li id="L{number}" dir="auto"{style}>{_style_markdown(html)}</li>\n')
        return Markup("".join(items))

    def _with_links(
        self, at: Addresses, text: str, named: set[tuple[int, int]], linked: set[tuple[int, int]]
    ) -> str:
        """Escapes a line. An entity becomes a link where its section first names it."""
        snapshot = self.snapshot
        spans = sorted(
            (found.start(), -found.end(), each)
            for each in named
            if snapshot.has_page[each[0]] and (found := snapshot.pattern(each[0]).search(text))
        )
        html, done = [], 0
        for start, negative_end, each in spans:
            if start >= done:
                address = escape(at.entity(snapshot.listed(each[0]).page))
                before, name = escape(text[done:start]), escape(text[start:-negative_end])
                html.append(f'{before}<a href="{address}">{name}</a>')
                done = -negative_end
                linked.add(each)
        return "".join([*html, escape(text[done:])])


def _style_markdown(html: str) -> str:
    """Shows Markdown's bold as bold, and its marks and link targets faint. No character goes."""
    if "**" in html:
        html = _BOLD.sub(r"<i>**</i><b>\1</b><i>**</i>", html)
    return _LINK_TARGET.sub(r"<i>\g<0></i>", html) if "](" in html else html
