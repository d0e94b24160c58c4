"""Names that their shape gives away: addresses, handles, numbered keys and names from code."""

import re
from collections.abc import Iterator

from corpusmap_pipeline.extraction.spans import Span
from corpusmap_pipeline.names import lexicon

_IDENTIFIER = re.compile(
    r"""(?<![\w@])(?![A-Z]?[a-z]++[ ,\n])(?=[\w@:])(?:
      (?P<url>https?://[^\s<>|"'`)\]\\]{1,500})
    | (?P<address>[\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,6})
    | (?P<handle>@\w[\w-]{1,40}+(?:\.[a-z]{2,30})?)(?![/(])
    | :(?P<role>[a-z]{2,5}):`(?:[^`<>]{1,80}<)?(?P<number>\d{1,6})[^`\n]{0,80}`
    | (?P<numbered>
          [A-Z][A-Z0-9]{0,9}+(?:-\d{1,12}+){1,3}+
        | (?<![A-Z]{3}\ )[A-Z]{2,4}[ \xa0]\#?\d{1,6}+(?!-\d)
      )(?![\w%]|[.,:/]\d|-\w{4,}\d)
    | (?<![/.-])(?P<symbol>
          _{0,2}[A-Za-z][A-Za-z0-9]{0,40}+(?:_{1,2}[A-Za-z0-9]{1,40}+){1,9}+_{0,2}
        | __[a-z]{2,30}__
        | [a-z][a-z0-9]{0,30}+(?:-\w{1,40}+){1,6}+
        | (?:[a-z]{1,30}+|[A-Z][a-z]{1,30}+)[A-Z][A-Za-z0-9]{1,60}+
      )(?![\w/-]|\.[a-z]{1,4}\b)
    )""",
    re.VERBOSE,
)
_NUMBERED_IN_PATH = re.compile(r"(?<![^/])([A-Z]{2,10}|[a-z]{2,4})-(\d{1,8})(?![\dA-Za-z]|[-.]\d)")
_DIGEST = re.compile(r"(?:\d+[A-Za-z]+){3}")


def identifiers_in(text: str) -> Iterator[Span]:
    for match in _IDENTIFIER.finditer(text):
        kind, start, surface = match.lastgroup, match.start(), match[0]
        if kind == "url":
            yield from _in_url(start, surface.rstrip(".,;:!?*_"))
        elif kind == "number":  # reStructuredText's :rfc:`2119`
            yield Span(start, surface, name=f"{match['role'].upper()} {int(match['number'])}")
        elif kind == "numbered":
            if _is_a_family(re.split(r"[-\s]", surface)[0].lower(), spaced="-" not in surface):
                yield Span(start, surface)
        elif kind != "symbol":
            yield Span(start, surface)
        elif "-" in surface:
            yield from _kebab(text, start, surface)
        elif "_" in surface:  # before a colon it is a label or an emoji's code
            is_label = surface.islower() and text.startswith(":", match.end())
            cues = ("in code",) if text[start - 1 : start] == "`" else ()
            yield Span(start, surface, not is_label, cues=cues)
        elif not _DIGEST.search(surface):
            yield Span(start, surface)


def numbered_in_path(path: str) -> Iterator[tuple[re.Match[str], str]]:
    """A key that starts a part of a path or address, and its usual spelling."""
    for match in _NUMBERED_IN_PATH.finditer(path):
        if _is_a_family(match[1].lower(), spaced=match[1].islower()):
            yield match, f"{match[1].upper()}-{int(match[2])}"


def _is_a_family(prefix: str, spaced: bool) -> bool:
    """ "USD 500" and "AT 12" are quantities. With a hyphen any prefix may be a tracker's."""
    lists = (lexicon.CALENDAR, lexicon.FUNCTION_WORDS, lexicon.GENERIC, lexicon.COMMON)
    return not spaced or prefix == "pr" or not any(prefix in words for words in lists)


def _in_url(start: int, url: str) -> Iterator[Span]:
    yield Span(start, url)
    for match, name in numbered_in_path(url):
        yield Span(start + match.start(), match[0], sure=match[1].isupper(), name=name)


def _kebab(text: str, start: int, surface: str) -> Iterator[Span]:
    """Most hyphenated words are ordinary, so only code quotes or a service's ending show a name."""
    parts, end = surface.split("-"), start + len(surface)
    ticks = text[max(0, start - 2) : start] + text[end : end + 1]
    quoted = ticks.endswith("``") and ticks[0] != ":"  # ":ref:`a-b`" is a cross-reference
    if quoted or not (parts[0] in lexicon.MODIFIERS or parts[-1] in lexicon.MODIFIERS):
        yield Span(start, surface, sure=quoted or parts[-1] in ("api", "sdk", "service", "svc"))
