"""Inline markup, and the blocks of a text in which nothing is a heading or a speaker."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from html import unescape

Span = tuple[int, int]

_BLOCK = re.compile(
    r"^(?!(?<=\w\n)~{4})"  # tildes right under a word underline it
    r"[ \t]{0,8}(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+(?=[ \t]*\w*$))(?s:.*?)"
    r"(?:\n[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|`[^`\n]{1,200}`|(?P<comment><!--(?s:.*?)(?:-->|\Z))",
    re.MULTILINE,
)
_TARGET = r"(?: ?\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\[\]\n]*\])"
_IMAGE = re.compile(rf"!\[[^\[\]]*\]{_TARGET}")
_LINK = re.compile(rf"\[((?:[^\[\]]|\[[^\[\]]*\])*)\](?! \((?!\s*(?:https?:|#))){_TARGET}")
_WIKI_LINK = re.compile(r"\[\[([^\[\]|]*)(?:\|[^\[\]]*)?\]\]")
_RST_LINK = re.compile(r"(?::[\w:-]+:)?`([^`<]+?) ?<[^<>`]*>`_{0,2}|:[\w:-]+:`([^`]+)`")
_HIDDEN = re.compile(
    r"<!--.*?-->|\{#[^{}]*\}"
    r"|</?(?:a|b|i|u|p|br|em|img|sup|sub|div|code|font|span|small|strong|center|h\d)\b[^<>]*>"
)
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3})(?=\S)(.*?[^\s\\])\1(?!\w)")
_LEFT_OVER = re.compile(r"\\([^\w\s]|_)|\*\*+|`")
_HAS_MARKUP = re.compile(r"[\[<{*_`\\&]")


class Spans:
    """Spans of a text, which may overlap; `offset in spans` says whether one covers it."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.merged: list[Span] = []
        for start, end in sorted(spans):
            if self.merged and start <= self.merged[-1][1]:
                start, before = self.merged.pop()
                end = max(end, before)
            self.merged.append((start, end))
        self._starts = [start for start, _ in self.merged]

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset)
        return index > 0 and offset < self.merged[index - 1][1]

    def gaps(self, start: int, end: int) -> Iterator[Span]:
        """The parts of a range that no span covers."""
        first = max(bisect_right(self._starts, start) - 1, 0)
        for covered_from, covered_to in self.merged[first : bisect_right(self._starts, end)]:
            if start < covered_from:
                yield start, covered_from
            start = max(start, covered_to)
        if start < end:
            yield start, end


def code_and_comments(text: str) -> tuple[list[Span], list[Span]]:
    """Markdown's fenced code, and its HTML comments. A comment that never closes is text."""
    code: list[Span] = []
    comments: list[Span] = []
    if "```" in text or "~~~" in text or "<!--" in text:
        for block in _BLOCK.finditer(text):
            if block["fence"]:
                code.append(block.span())
            elif block["comment"] and block[0].endswith("-->"):
                comments.append(block.span())
    return code, comments


def strip(line: str) -> str:
    """A short line as a reader sees it: no emphasis, link targets, images, anchors or tags."""
    if _HAS_MARKUP.search(line):
        line = _RST_LINK.sub(r"\1\2", _HIDDEN.sub(" ", line))
        line = _WIKI_LINK.sub(r"\1", _LINK.sub(r"\1", _IMAGE.sub("", line)))
        # What stands between backticks is literal.
        parts = line.split("`")
        parts[::2] = [_EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", part)) for part in parts[::2]]
        line = unescape(_LEFT_OVER.sub(r"\1", "".join(parts)))
    return " ".join(line.split())
