"""The headings of Markdown, reStructuredText, AsciiDoc, wiki text and plain text."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from corpusmap_pipeline.language import lines
from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.text import markup


class Syntax(Enum):
    MARKDOWN = auto()  # `# Title`, or a line of = or - under it
    RST = auto()  # a line of any punctuation under it, and perhaps over it
    ASCIIDOC = auto()  # `== Title`, as in wikis too
    ORG = auto()  # `** Title`
    PLAIN = auto()  # any of the first three


_BY_FORMAT = {"rst": Syntax.RST, "yaml": None}
# Logs, settings and source code have no headings: a "#" there opens a comment.
_BY_SUFFIX: dict[str, Syntax | None] = dict.fromkeys(words.load("text_suffixes"))
_BY_SUFFIX |= dict.fromkeys(("txt", "text", "textile"), Syntax.PLAIN)
_BY_SUFFIX |= dict.fromkeys(("adoc", "asciidoc", "wiki"), Syntax.ASCIIDOC) | {"org": Syntax.ORG}


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    text: str


_HASHES = r" {0,3}(?P<hashes>#{1,6}(?=[ \t])|#{2,6}(?=[^\W\d]))(?P<after_hashes>.{1,600})"
_SIGNS = r"(?P<signs>{}{{1,6}})[ \t](?P<after_signs>.{{1,600}})"
_SETEXT = r" {0,3}(?P<above>(?![-*+>] |\||<|\d+\. )\S.{0,300})\n(?P<rule>[=-])(?P=rule){2,}[ \t]*"
_ADORNED = (
    r"(?P<over>(?P<mark>[-=~^\"'*+#`_.:])(?P=mark){2,}[ \t]*\n {0,40})?"
    r"(?P<above>(?=.{0,20}\w)(?![-*+] |\.\. )\S.{0,300})\n"
    r"(?P<rule>(?(over)(?P=mark)|[-=~^\"'*+#_]))(?P=rule){2,}[ \t]*"
)
_PATTERNS = {
    syntax: re.compile(f"^(?:{'|'.join(forms)})$", re.MULTILINE)
    for syntax, forms in {
        Syntax.MARKDOWN: [_HASHES, _SETEXT],
        Syntax.RST: [_ADORNED],
        Syntax.ASCIIDOC: [_SIGNS.format("="), _HASHES],
        Syntax.ORG: [_SIGNS.format(r"\*")],
        Syntax.PLAIN: [_HASHES, _SIGNS.format("="), _ADORNED],
    }.items()
}
_CLOSING_MARKS = re.compile(r" [#=]+$")
# Minutes link each heading to its moment in a recording.
_MOMENT = r"[\[(]*(?:\d\d?:)?\d\d?:\d\d[\])]*"
_LINKED_MOMENT = re.compile(rf"\[[*_`]*{_MOMENT}[*_`]*\] ?\(\s*http[^()]*\)")


def syntax_of(format: str, path: str) -> Syntax | None:
    """How a record marks its headings, if it is prose. Readers of other formats write Markdown."""
    if format != "text":
        return _BY_FORMAT.get(format, Syntax.MARKDOWN)
    _, *suffixes = path.rpartition("/")[2].lower().split(".")
    known = (_BY_SUFFIX[suffix] for suffix in reversed(suffixes) if suffix in _BY_SUFFIX)
    return next(known, Syntax.PLAIN)


def find(text: str, syntax: Syntax, passed_over: markup.Spans) -> Iterator[Heading]:
    """The headings in order. An adornment's level is its rank by first use, as in rST."""
    adornments: dict[tuple[str, bool], int] = {}
    for match in lines.finditer(_PATTERNS[syntax], text.replace("\xa0", " ")):
        if match.start() in passed_over:
            continue
        if syntax is Syntax.PLAIN and _is_in_a_comment(text, match):
            continue
        found = match.groupdict()
        if marks := found.get("hashes") or found.get("signs"):
            level, line = len(marks), found.get("after_hashes") or found["after_signs"]
        elif not _is_underlined_heading(text, match):
            continue
        elif syntax is Syntax.MARKDOWN:
            level, line = 1 if found["rule"] == "=" else 2, found["above"]
        else:
            style = (found["rule"], bool(found["over"]))
            level, line = adornments.setdefault(style, len(adornments) + 1), found["above"]
        title = _CLOSING_MARKS.sub("", markup.strip(_LINKED_MOMENT.sub("", line))).strip(" :|-–")
        if any(map(str.isalnum, title)) and not line.lstrip().startswith("|"):
            yield Heading(*match.span(), level, title)


def _is_in_a_comment(text: str, match: re.Match[str]) -> bool:
    """Whether a "#" line has another beside it, as a comment in a script does."""
    before = text.rfind("\n", 0, max(match.start() - 1, 0)) + 1
    neighbours = (match.end() + 1, before) if match.start() else (match.end() + 1,)
    return match["hashes"] == "#" and any(text.startswith(("# ", "#\n"), at) for at in neighbours)


def _is_underlined_heading(text: str, match: re.Match[str]) -> bool:
    """Whether a rule underlines a heading, and not a paragraph or a long sentence."""
    start, line = match.start(), match["above"].rstrip()
    before = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
    rule = match.end() - match.start("rule")
    if 0.8 * len(line) <= rule <= len(line) + 3:
        return True
    return not any(map(str.isalnum, before)) and len(line) <= 100 and line[-1] not in ".,;"
