"""Runs a local model over texts, a window at a time, and reads what repeats only once."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from corpusmap_pipeline.digests import hash64
from corpusmap_pipeline.extraction import blanking
from corpusmap_pipeline.extraction.spans import Span
from corpusmap_pipeline.models.windows import Window
from corpusmap_pipeline.names import lexicon

Hit = tuple[int, int, str]  # start, end and type
MOST_REMEMBERED = 200_000  # windows

# A shorter line takes its meaning from its neighbours.
_LONG_LINE = re.compile(r"\S.{58,}\S")
# A name may wrap, but runs over no blank line, table cell or stretch that was blanked.
_PIECE = re.compile(r"[^\s|*`\"“”<>\[\]]+(?:\s[^\s|*`\"“”<>\[\]]+)*")
_CORE = re.compile(
    r"(?:[Tt]he\s|[^\w.]|_)*(.*?)(?:['’]s|\s(?:of|and|for|the)|['’,;:(_/\s-])*", re.DOTALL
)


class Spotter:
    """Finds names in texts with a model. Equal windows are read once, and share the result."""

    def __init__(
        self,
        cut: Callable[[str], tuple[str, Iterable[Window]]],
        read: Callable[[list[str]], Iterable[list[Hit]]],
    ) -> None:
        """`cut` gives the text as the model should see it, of the same length, and its windows."""
        self.cut, self.read = cut, read
        self.known: dict[int, list[Hit]] = {}

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        if len(self.known) > MOST_REMEMBERED:
            self.known.clear()
        plans, unread = [], {}
        for text in texts:
            repeats = list(_repeated_lines(text))
            shown, windows = self.cut(blanking.blank(text, (place for place, _ in repeats)))
            pieces = []
            for window in windows:
                piece = shown[window.start : window.end]
                pieces.append((window, key := hash64(piece)))
                if key not in self.known:
                    unread[key] = piece
            plans.append((text, shown, pieces, repeats))
        self.known.update(zip(unread, self.read(list(unread.values())), strict=True))
        return [
            _with_copies(list(self._spans(text, shown, pieces)), repeats)
            for text, shown, pieces, repeats in plans
        ]

    def _spans(self, text: str, shown: str, pieces: list[tuple[Window, int]]) -> Iterator[Span]:
        for window, key in pieces:
            for start, end, label in sorted(self.known[key]):
                if window.start + start in window.owned:
                    for span in _trimmed(shown, window.start + start, window.start + end, label):
                        if text.startswith(span.surface, span.start):
                            yield span


def looks_like_a_name(surface: str) -> bool:
    """Whether a span is written as a name. Models also mark "the customer" and "We"."""
    lower = surface.lower()
    return not (surface.islower() or (surface.istitle() and lower in lexicon.FUNCTION_WORDS))


def _trimmed(text: str, start: int, end: int, label: str) -> Iterator[Span]:
    for piece in _PIECE.finditer(text, start, end):
        core = _CORE.fullmatch(text, *piece.span())
        if core and len(core[1]) > 1 and any(map(str.isalpha, core[1])):
            yield Span(core.start(1), core[1], looks_like_a_name(core[1]), label)


def _repeated_lines(text: str) -> Iterator[tuple[tuple[int, int], int]]:
    """The span of each long line that repeats, and the offset at which it first stood."""
    firsts: dict[str, int] = {}
    for line in _LONG_LINE.finditer(text):
        if (first := firsts.setdefault(line[0], line.start())) != line.start():
            yield line.span(), first


def _with_copies(spans: list[Span], repeats: list[tuple[tuple[int, int], int]]) -> list[Span]:
    spans.sort(key=lambda span: span.start)
    starts, copies = [span.start for span in spans], []
    for (start, end), first in repeats:
        last = first + end - start
        for span in spans[bisect_left(starts, first) : bisect_left(starts, last)]:
            if span.end <= last:
                copies.append(replace(span, start=span.start - first + start))
    return sorted(spans + copies, key=lambda span: span.start)
