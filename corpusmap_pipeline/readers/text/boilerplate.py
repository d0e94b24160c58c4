"""The parts of a text that are no evidence: comments, and tables of contents."""

import re

from corpusmap_pipeline.language import lines
from corpusmap_pipeline.readers.text import markup
from corpusmap_pipeline.readers.text.headings import Syntax

_ENTRY = r"[ \t]*(?:(?:[-*+]|[\d.]+)[ \t]+)?[*_]{0,2}\[.{1,400}\]\(#.{0,400}\)[*_ \t]*(?:\n|\Z)"
_LINKED_CONTENTS = re.compile(rf"^(?:{_ENTRY}\n?){{3,}}", re.MULTILINE)
_DOTTED_CONTENTS = re.compile(
    r"^(?:(?>.{1,200}?(?:\.{5}|(?:\. ){4}))[. ]*+\d{1,4}[ \t]*\n\n?){3,}", re.MULTILINE
)
_FOR_THE_RENDERER = re.compile(
    r"^(?:<style[^<>]*>[^<]*</style>|\[\[_TOC_\]\]|\[TOC\]|__TOC__)", re.MULTILINE
)
# Explicit markup that is no directive, target, footnote or substitution is a comment.
_RST = re.compile(
    r"^\.\.(?: (?:contents|toctree)::.*|(?: (?![_\[|]|\S+ ?::).*)?)$(?:\n++[ \t]+.*)*",
    re.MULTILINE,
)
_LINE_COMMENTS = {
    Syntax.ASCIIDOC: re.compile(r"^////+\n(?s:.*?)(?:^////+$|\Z)|^//.*", re.MULTILINE),
    Syntax.ORG: re.compile(r"^# .*", re.MULTILINE),
    Syntax.RST: _RST,
}


def find(text: str, syntax: Syntax) -> tuple[list[markup.Span], list[markup.Span]]:
    """The spans of fenced code, and those of comments and tables of contents."""
    is_markdown = syntax in (Syntax.MARKDOWN, Syntax.PLAIN)
    code, boilerplate = markup.code_and_comments(text) if is_markdown else ([], [])
    patterns = [_LINE_COMMENTS[syntax]] if syntax in _LINE_COMMENTS else []
    if "<style" in text or "TOC" in text:
        patterns.append(_FOR_THE_RENDERER)
    if "](#" in text:
        patterns.append(_LINKED_CONTENTS)
    if "....." in text or ". . . ." in text:
        patterns.append(_DOTTED_CONTENTS)
    in_code = markup.Spans(code)
    for pattern in patterns:
        found = lines.finditer(pattern, text)
        boilerplate += (each.span() for each in found if each.start() not in in_code)
    return code, boilerplate
