"""The parts of a mail that are no new evidence: earlier messages and signatures."""

import re
from collections.abc import Iterator
from functools import cache

from corpusmap_pipeline.readers import words

Span = tuple[int, int]
_SHAPES = {
    "quoted": r"^(?:[ \t]{0,4}>.*\n?)+",
    "attribution": r"^(?:On .{1,200}\n)?.{0,200}?\b(?:%(wrote)s)\b.{0,100}:[ \t]*\s{0,4}\Z",
    "earlier": (
        r"^[ \t]{0,4}(?:-{2,40} ?(?:%(original)s) ?-{2}"
        r"|\*?(?:%(from)s) ?:.{1,300}\n(?:.{1,300}\n){0,2}?[ \t]*\*?(?:%(sent)s) ?:)"
    ),
    "forward": r"\s*(?:%(forward)s) ?:",
    "signature": r"^(?:-- ?|(?:%(device)s) .{1,40})$",
    "closing": r"^(?:%(closing)s)[,.!]?[ \t]*$",
}
_SIGNATURE_CHARS = 600


def spans(text: str, subject: str, start: int = 0) -> list[Span]:
    """Sorted spans that do not overlap. A forwarded message is news, and so is left alone."""
    forwarded = _pattern("forward").match(subject)
    earlier = None if forwarded else _pattern("earlier").search(text, start)
    end = earlier.start() if earlier else len(text)
    quoted = [] if forwarded else list(_quoted(text, start, end))
    found = []
    for quote_start, quote_end in [*quoted, (end, len(text))]:
        signature = _signature(text, start, quote_start)
        if signature < quote_end:
            found.append((signature, quote_end))
        start = quote_end
    return found


def _quoted(text: str, start: int, end: int) -> Iterator[Span]:
    """Each run of ">" lines, with the "On ..., X wrote:" before it."""
    for run in _pattern("quoted").finditer(text, start, end):
        lead = _pattern("attribution").search(text, max(start, run.start() - 400), run.start())
        yield (lead or run).start(), run.end()
        start = run.end()


def _signature(text: str, start: int, end: int) -> int:
    """Where the signature that closes this stretch starts, or `end` if there is none."""
    window = max(start, end - _SIGNATURE_CHARS)
    marked = _pattern("signature").search(text, window, end)
    for closing in _pattern("closing").finditer(text, window, marked.start() if marked else end):
        # A "Thanks!" that opens the mail, or that sentences follow, closes nothing.
        lines = text[closing.end() : marked.start() if marked else end].split("\n")
        if text[start : closing.start()].strip() and not any(map(_is_sentence, lines)):
            return closing.start()
    return marked.start() if marked else end


def _is_sentence(line: str) -> bool:
    parts = line.split()
    lower_case = sum(each.isalpha() and each.islower() for each in parts)
    return lower_case > 2 or (lower_case > 0 and line.rstrip().endswith((".", "?", "!")))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    choices = {
        group: "|".join(re.escape(each).replace("_", " ") for each in members)
        for group, members in words.groups("mail").items()
    }
    return re.compile(_SHAPES[name] % choices, re.MULTILINE | re.IGNORECASE)
