"""Takes exact quotations from a document, and finds their lines and pages."""

import re
from typing import NamedTuple

from sentencex import get_sentence_boundaries

LONGEST = 240
REACH = 320  # characters on either side of the name
# A line break that does not merely wrap a paragraph: an escaped one, an empty line, one before a
# list item, heading or label, or one after a full stop or a short line.
_BREAK = re.compile(
    r"""[\n\\](?:
      (?<=\\)\\*n
    | (?<=\n)(?:\s*\n\s* | (?=\s*(?:[-*+•|>\#=~]|\d+[.)]\ |[A-Z][\w'\ -]{0,30}:\s))
             | (?<=[.!?:=~-]\n) | (?<![^\n]{50}\n))
    )""",
    re.VERBOSE,
)
_MARKER = re.compile(r"[\s>#|•]*(?:(?:[-*+]|\d+[.)]) +)?(?:\*\*[^*\n]{1,60}:\*\* )?")
# The edges of a link or a tag, which a page does not hold even as code, and control characters.
_UNQUOTABLE = re.compile(
    r"\[(?=\[|[^\]]{0,200}\]\()|\]\([^)\s]{0,500}\)?|<(?=\S)|(?<=[^\s=-])>|[\x00-\x08\x0e-\x1f\x7f-\x9f]"
)
_PAGE = re.compile(r"\[((?:page|slide) \d+)\]")


class Quote(NamedTuple):
    text: str
    start: int
    whole: bool  # a sentence, not cut short


class Places:
    """The line and the page of each place in a text. It reads on, so ask in the text's order."""

    def __init__(self, text: str, paged: bool) -> None:
        self.text, self.paged = text, paged
        self.at, self.line, self.page = 0, 0, ""

    def of(self, at: int) -> tuple[int, str]:
        """The line, counted from 0, and "page 3", "slide 3" or nothing."""
        self.line += self.text.count("\n", self.at, at)
        if self.paged:
            self.page = [self.page, *_PAGE.findall(self.text, self.at, at)][-1]
        self.at = at
        return self.line, self.page


def sentence_at(text: str, at: int) -> Quote:
    start, end = max(0, at - REACH), min(len(text), at + REACH)
    for gap in _BREAK.finditer(text, start, end):
        if gap.end() > at:
            end = max(gap.start(), at)
            break
        start = gap.end()
    block, offset = text[start:end].replace("\n", " "), start
    if ". " in block or "? " in block or "! " in block or "。" in block:
        for sentence in get_sentence_boundaries("en", block):
            if sentence["start_index"] <= at - offset < sentence["end_index"]:
                start, end = offset + sentence["start_index"], offset + sentence["end_index"]
    return _cut(text, start, end, at)


def line_at(text: str, at: int) -> Quote:
    end = text.find("\n", at)
    return _cut(text, text.rfind("\n", 0, at) + 1, end if end >= 0 else len(text), at)


def _cut(text: str, start: int, end: int, at: int) -> Quote:
    """Shorten to the stretch around the name that has no link or tag and fits on a page."""
    if marker := _MARKER.match(text, start, at):
        start = marker.end()
    extent = start, end
    for bracket in _UNQUOTABLE.finditer(text, start, end):
        if bracket.start() >= at:
            end = bracket.start()
            break
        start = bracket.end()
    if end - start > LONGEST:
        if at - start > LONGEST // 2:
            start = text.find(" ", min(at - LONGEST // 2, end - LONGEST), at) + 1 or at
        if end - start > LONGEST:
            space = text.rfind(" ", at, start + LONGEST)
            end = space if space > at else start + LONGEST
    stretch = text[start:end]
    start += len(stretch) - len(stretch.lstrip())
    whole = (start, end) == extent or stretch.strip() == text[extent[0] : extent[1]].strip()
    return Quote(" ".join(stretch.split()), start, whole)
