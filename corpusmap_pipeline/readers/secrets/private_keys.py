"""Finds private keys: as they stand, or quoted, indented, escaped in a string or in a diff."""

import re
from collections.abc import Callable, Iterator

from corpusmap_pipeline.readers.secrets.values import Span

_MARKER = re.compile(r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
# Runs of base64 with a few characters of any kind between them. The end may be cut off.
_BODY = re.compile(
    r"""(?:(?:\s*+\S){0,24}?\s*+
           (?:(?:Proc-Type|DEK-Info|Version|Comment):[ ][^\n\\]*+ | [A-Za-z0-9+/=]{24,}+))*+
        (?:(?:\s*+\S){0,100}?\s*+-{4,5}[ ]?END[ ][A-Z0-9 ]{0,40}-{4,5})?""",
    re.VERBOSE,
)
_RUN = re.compile(r"[A-Za-z0-9+/=]{40}")
_LONGEST_KEY = 16_384
_PUTTY = re.compile(r" \d+\s+((?:[A-Za-z0-9+/=]+\r?\n)+)")


def _pem(text: str, start: int, end: int) -> Iterator[Span]:
    marker = _MARKER.search(text, max(0, start - 32), end + 12)
    if marker and marker[1] == "END":
        yield from _before_end(text, marker.start())
    elif marker and (body := _BODY.match(text, marker.end())) and body[0]:
        yield marker.start(), body.end()


def _before_end(text: str, end: int) -> Iterator[Span]:
    """The lines of a key whose first line is missing, as in the hunk of a diff."""
    last = first = text.rfind("\n", max(0, end - 100), end)
    is_last_line = True  # which may be short
    while first > 0 and last - first < _LONGEST_KEY:
        above = text.rfind("\n", max(0, first - 200), first)
        if _RUN.search(text, max(above, first - 200, 0), first):
            yield max(above + 1, first - 200), last
        elif not is_last_line:
            return
        first, is_last_line = above, False


def _putty(text: str, _start: int, end: int) -> Iterator[Span]:
    if match := _PUTTY.match(text, end):
        yield match.span(1)


FINDERS: dict[str, Callable[[str, int, int], Iterator[Span]]] = {
    "PRIVATE KEY": _pem,
    "Private-Lines:": _putty,
}
