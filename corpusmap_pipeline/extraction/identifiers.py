"""Names that their shape gives away: addresses, handles, numbered keys and names from code."""

import re
from collections.abc import Iterator

from corpusmap_pipeline.extraction.spans import Cue, CueKind, Span
from corpusmap_pipeline.names import dictionary, lexicon

_IDENTIFIER = re.compile(
    r"""(?<![\w@])(?![A-Z]?[a-z]++[ ,\n])(?=[\w@:])(?:
      (?P<url>https?://[^\s<>|"'`)\]\\]{1,500})
    | (?P<address>[\w.+-]{1,64}+@(?!\dx\.)[\w-]{1,63}+(?:\.[\w-]{1,63}+){0,5}\.[^\W\d][\w-]{1,62}+)
    | (?P<handle>@\w[\w-]{1,40}+(?:\.[a-z]{2,30})?)
      (?![/(]|:[\w{]|\ \w++:|\n[ >]*+(?:def|class)\b)
    | :(?P<role>[a-z]{2,5}):`(?:[^`<>]{1,80}<)?(?P<number>\d{1,6})[^`\n]{0,80}`
    | (?P<numbered>
          [A-Z][A-Z0-9]{0,9}+(?:-\d{1,12}+){1,3}+
        | (?<![A-Z]{3}\ )[A-Z]{2,4}[ \xa0]\#?\d{1,6}+(?!-\d)
      )(?![\w%]|[.,:/]\d|-\w{4,}\d)
    | (?<![/.$-])(?P<dotted>[A-Za-z]\w{0,30}+(?:\.[A-Za-z]\w{1,30}+){1,3}+)(?![\w/(=-]|\.\w)
    | (?<![/.-])(?P<symbol>
          _{0,2}[A-Za-z][A-Za-z0-9]{0,40}+(?:_{1,2}[A-Za-z0-9]{1,40}+){1,9}+_{0,2}
        | __[a-z]{2,30}__
        | [a-z][a-z0-9]{0,30}+(?:-\w{1,40}+){1,6}+
        | (?:[a-z]{1,30}+|[A-Z][a-z]{1,30}+)[A-Z][A-Za-z0-9]{1,60}+
        | (?<=`)[a-z][a-z0-9]{2,30}+(?=`)
      )(?![\w/-]|\.[a-z]{1,4}\b)
    )""",
    re.VERBOSE,
)
# Every identifier has one of these signs before its first space. Most words have none.
_SIGN = re.compile(
    r"""[-.:@_`A-Z](?:
      (?<=[-.])\w | (?<=[:`])[a-z/] | (?<=[@_]) | (?<=[a-z][A-Z]) | (?<=[A-Z]{2})[ \xa0]\#?\d
    )""",
    re.VERBOSE,
)
_NUMBERED_IN_PATH = re.compile(r"(?<![^/])([A-Z]{2,10}|[a-z]{2,4})-(\d{1,8})(?![\dA-Za-z]|[-.]\d)")
_FAMILY_END = re.compile(r"[-\s]")
_DIGEST = re.compile(r"(?:\d+[A-Za-z]+){3}")
_IN_CODE = (Cue(CueKind.CODE),)


def identifiers_in(text: str) -> Iterator[Span]:
    for match in _matches(text):
        kind, start, surface = match.lastgroup, match.start(), match[0]
        if kind == "url":
            yield from _in_url(start, surface.rstrip(".,;:!?*_"))
        elif kind == "number":  # reStructuredText's :rfc:`2119`
            yield Span(start, surface, name=f"{match['role'].upper()} {int(match['number'])}")
        elif kind == "numbered":
            if is_a_family(_FAMILY_END.split(surface)[0].lower(), spaced="-" not in surface):
                yield Span(start, surface)
        elif kind == "handle" and text[start - 1 : start] == "`":  # a decorator, as often as not
            yield Span(start, surface, name=surface[1:], cues=_IN_CODE)
        elif kind in ("address", "handle"):
            yield Span(start, surface)
        elif span := _symbol(text, start, surface):
            yield span


def _matches(text: str) -> Iterator[re.Match[str]]:
    """What `_IDENTIFIER.finditer` gives, without trying the words before the next sign."""
    done = 0
    while sign := _SIGN.search(text, done - 1):
        word = max(done, text.rfind(" ", done, sign.start()))
        if not (match := _IDENTIFIER.search(text, word)):
            return
        yield match
        done = match.end()


def numbered_in_path(path: str) -> Iterator[tuple[re.Match[str], str]]:
    """A key that starts a part of a path or address, and its usual spelling."""
    for match in _NUMBERED_IN_PATH.finditer(path):
        if is_a_family(match[1].lower(), spaced=match[1].islower()):
            yield match, f"{match[1].upper()}-{int(match[2])}"


def is_a_family(prefix: str, spaced: bool) -> bool:
    """ "USD 500" and "AT 12" are quantities. With a hyphen any prefix may be a tracker's."""
    if not spaced or prefix == "pr":
        return True
    is_listed = any(prefix in each for each in (lexicon.CALENDAR, lexicon.GENERIC))
    return not (is_listed or (dictionary.is_word(prefix) and dictionary.zipf(prefix) > 4))


def _in_url(start: int, url: str) -> Iterator[Span]:
    yield Span(start, url)
    for match, name in numbered_in_path(url):
        yield Span(start + match.start(), match[0], match[1].isupper(), name=name)


def _symbol(text: str, start: int, surface: str) -> Span | None:
    end = start + len(surface)
    ticks = text[max(0, start - 2) : start] + text[end : end + 1]
    if ticks.endswith("``") and ticks[0] != ":":  # ":ref:`a-b`" is a cross-reference
        return Span(start, surface, cues=_IN_CODE)
    if "-" in surface:  # most hyphenated words are ordinary compounds
        first, *_, last = surface.split("-")
        is_compound = first in lexicon.MODIFIERS or last in lexicon.MODIFIERS
        return None if is_compound else Span(start, surface, last in lexicon.heads())
    if "." in surface:  # a full stop may merely lack its space
        first, *_, last = surface.split(".")
        is_run_on = last.lower() in lexicon.FUNCTION_WORDS or first in lexicon.FUNCTION_WORDS
        return None if is_run_on else Span(start, surface)
    if "_" in surface:  # before a colon it is a label or an emoji's code
        return Span(start, surface, not (surface.islower() and text.startswith(":", end)))
    return None if surface.islower() or _DIGEST.search(surface) else Span(start, surface)


def combine(preferred: list[Span], others: list[Span]) -> list[Span]:
    """Both in the order of the text. Where they overlap, the first or else the longest wins."""
    spans: list[Span] = []
    reach, in_url = 0, False
    for span in sorted(preferred + others, key=lambda each: (each.start << 32) - len(each.surface)):
        if span.start >= reach:
            spans.append(span)
            reach, in_url = span.start + len(span.surface), "://" in span.surface
        elif in_url and span.name:
            spans.append(span)
    return spans
