"""A document's opening: its title, and labelled lines such as `**Chair:** Mira Osei`."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.text import markup, turns
from corpusmap_pipeline.readers.text.headings import Heading

WORDS = {group: frozenset(members) for group, members in words.groups("opening").items()}
_FIELD_WORDS = WORDS["field"] | WORDS["date"] | WORDS["changed"] | WORDS["author"]
_MOST_LINES = 30
_UNLABELLED_LINES = 3  # a title, a subtitle and a date line may stand among the fields
_LONGEST_LINE = 600
_PROSE_WORDS = 15
_WORD = re.compile(r"[^\W\d_]+")
_LINE = re.compile(r"^[ \t]*(\S(?:.*\S)?).*", re.MULTILINE)
_MARKS = re.compile(r"[ \t]*(?:(?P<heading>#+|=+ )|[-*+>|] |:(?=\w))?[ \t]*")
_LABELLED = re.compile(
    r"([^\W\d_][\w()/&'.-]*(?: [\w()/&'.-]+){0,3}) ?(?::(?!//|\d\d\b)| \|) ?(.*)"
)
_ALL_BOLD = re.compile(r"\*\*[^*\s]+ [^*]{1,100}[^*.:!]\*\*")
_ONLY_LINK = re.compile(r"[*_]*(?:\[.*\] ?\(.*\)|<.*>|https?://\S+)[*_\s]*")


class Field(NamedTuple):
    label: str
    value: str
    span: markup.Span


class Opening(NamedTuple):
    fields: list[Field]
    lines: list[str]  # the others, without markup


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def of(text: str, passed_over: markup.Spans) -> Opening:
    """Reads the opening, which ends at a paragraph, a speaker or a run of unlabelled lines."""
    opening = Opening([], [])
    follows_field = False
    for line in islice(_lines(text, passed_over), _MOST_LINES):
        marks = _MARKS.match(line[0])
        rest = line[0][marks.end() if marks else 0 :][:_LONGEST_LINE]
        plain, heading = markup.strip(rest).strip("|# "), marks["heading"] if marks else None
        is_title = bool(heading) and len(heading or "") < 3 and not opening.lines
        labelled = None if is_title else _LABELLED.fullmatch(plain)
        if labelled and _is_field(
            labelled[1], labelled[2], follows_field and not heading and " | " not in plain
        ):
            opening.fields.append(Field(labelled[1], labelled[2].strip(" |"), line.span()))
            follows_field = True
        elif labelled and turns.has_given_name(labelled[1]):
            break
        elif words_in(plain) or any(map(str.isdigit, plain)):
            if opening.lines and _ONLY_LINK.fullmatch(rest):
                continue
            if len(opening.lines) == _UNLABELLED_LINES or plain.count(" ") > _PROSE_WORDS:
                break
            opening.lines.append(plain)
            follows_field = False
    return opening


def title(text: str, headings: list[Heading], passed_over: markup.Spans) -> str:
    """The heading that names the whole text, else a first line that is all in bold."""
    if headings and _is_title(text, headings, passed_over):
        return headings[0].text
    line = next(_lines(text, passed_over), None)
    name = markup.strip(line[1]) if line and _ALL_BOLD.fullmatch(line[1]) else ""
    return "" if turns.has_given_name(name) or _is_generic(name) else name


def _is_title(text: str, headings: list[Heading], passed_over: markup.Spans) -> bool:
    """Whether the first heading names the whole text, and not only its first part."""
    first = headings[0]
    if first.level > 2 and _ONLY_LINK.fullmatch(text[first.start : first.end].lstrip("# ")):
        return False
    has_peers = any(each.level <= first.level for each in headings[1:])
    if has_peers and _is_generic(first.text):
        return False
    above = _lines(text[: first.start], passed_over)
    if (has_peers or first.level > 1) and any(_is_prose(line[0]) for line in above):
        # A notice or a warning often stands above a title, which then has the top level.
        return first.level == 1 and first.start < _LONGEST_LINE
    return True


def _is_generic(heading: str) -> bool:
    return WORDS["generic_heading"].issuperset(words_in(heading) or [""])


def _lines(text: str, passed_over: markup.Spans) -> Iterator[re.Match[str]]:
    for line in _LINE.finditer(text):
        if line.start(1) not in passed_over or line.end(1) - 1 not in passed_over:
            yield line


def _is_prose(line: str) -> bool:
    return line.lstrip()[0].isalpha() and line.count(" ") > _PROSE_WORDS / 2


def _is_field(label: str, value: str, follows_field: bool) -> bool:
    if not value or turns.has_given_name(label) or any(map(str.isdigit, label)):
        return False
    if not _FIELD_WORDS.isdisjoint(words_in(label)):
        return value.count(" ") < _PROSE_WORDS + 3 * value.count(",")
    return follows_field and value.count(" ") < _PROSE_WORDS / 2 and not turns.may_be_name(label)
