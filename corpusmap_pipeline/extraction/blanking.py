"""Hides what is no evidence behind spaces, so that every offset stays as it is."""

import re
from collections.abc import Iterable

import msgspec

from corpusmap_pipeline.language import lines

# Line breaks that an export left as backslash and n would glue to the next word.
_ESCAPES = re.compile(r"\\(?<!\\\\)\\*+[nrt]")
_COMMENT = re.compile(r"<!--(?:[^<-]++|-(?!->)|<(?!!--))*+-->")
_FENCED = re.compile(r"```(?:[^`]++|`(?!``)){0,2000}+```")
_INDENTED = re.compile(r"(?:(?<!\.\. )::|\.\. code(?:-block)?::.{0,80})\n\n(?:(?: {3}.*)?\n)+")
# Code that was pasted without any mark: a definition, an assignment, a call, a prompt or a trace.
_PASTED = re.compile(
    r"""^[ \t]*+(?:
      (?:def|class|function)\ \w++\ ?[(:{] | (?:from\ [\w.]++\ )?import\ [\w.,*\ ]++;?$ | File\ "
    | (?:(?:var|let|const|return|raise|print)\ )?[\w.$]++(?:\[[^\]\n]*+\])?
      (?:\ ?[+:]?=\ ?\S|\([^\n]*[(){;,]$)
    | >>>\ | at\ [\w.$]++\ ?\(
    ).*+""",
    re.MULTILINE | re.VERBOSE,
)
_SPANS = msgspec.json.Decoder(list[tuple[int, int]])
_VISIBLE = re.compile(r"[^\n]+")


def spans(ignored: str) -> list[tuple[int, int]]:
    """The spans in a value of the column `contents.ignored`."""
    return _SPANS.decode(ignored) if ignored else []


def evidence(text: str, ignored: str) -> str:
    """The text without what its reader set aside, and without comments."""
    text = blank(text, spans(ignored)) if ignored else text
    if "\\" in text:
        text = _ESCAPES.sub(lambda found: "\n".rjust(len(found[0])), text)
    return _without(_COMMENT, text) if "<!--" in text else text


def prose(text: str) -> str:
    """The text without blocks of code, whose names are mostly those of examples."""
    text = _without(_FENCED, text) if "```" in text else text
    text = _without(_INDENTED, text) if "::" in text else text
    if "\n" in text and ("(" in text or "=" in text):
        return blank(text, (match.span() for match in lines.finditer(_PASTED, text)))
    return text


def blank(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], _VISIBLE.sub(lambda m: " " * len(m[0]), text[start:end])]
            done = end
    return "".join([*pieces, text[done:]]) if pieces else text


def _without(pattern: re.Pattern[str], text: str) -> str:
    return blank(text, (match.span() for match in pattern.finditer(text)))
