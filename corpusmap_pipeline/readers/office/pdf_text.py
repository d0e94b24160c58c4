"""The text of a PDF's page, corrected by where its characters stand."""

import ctypes
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, islice

from pypdfium2 import PdfPage, PdfTextPage, raw

from corpusmap_pipeline.readers.content import unix_lines
from corpusmap_pipeline.readers.office import marks

_ARABIC = re.compile("[\u0621-\u064a]{2,}")
_GLUED_DIGITS = re.compile(r"[^\s\d]\d+|\d{2,}")
_WORD = re.compile(r"\w+(?:-\w+)*")
# PDFium writes U+FFFE for a hyphen at the end of a line, and joins the lines.
_BROKEN = re.compile(r"(?<!\w)(\w*)\ufffe(?=(\w*))")
_MOST_RULES = 300  # a page with more thin lines is a drawing
_THICKEST_RULE = 2.5  # points


def page_text(page: PdfPage) -> str:
    characters = _Characters(page.get_textpage())
    pieces = list(characters.text)
    for start, end in characters.reversed_ligatures():
        pieces[start:end] = reversed(pieces[start:end])
    for at in characters.superscripts():
        pieces[at] = marks.raised(pieces[at])
    for at in {at for rule in islice(_rules(page), _MOST_RULES) for at in characters.under(*rule)}:
        pieces[at] = marks.struck(pieces[at])
    return unix_lines(marks.resolve("".join(pieces))).strip()


def rejoin(pages: list[str]) -> list[str]:
    """Joins words that were broken at the end of a line, and keeps a hyphen that belongs."""
    if not any("\ufffe" in page for page in pages):
        return pages
    words = {word for page in pages for word in _WORD.findall(_BROKEN.sub(_blank, page).lower())}

    def mend(broken: re.Match[str]) -> str:
        head, tail = broken[1], broken[2]
        left, right = head.lower(), tail.lower()
        if left + right in words:
            return head
        is_compound = (
            f"{left}-{right}" in words
            or (tail[:1].isupper() and not (head.isupper() and tail.isupper()))
            or (head.isupper() and tail.islower() and len(head) > 1)
            or not (head[-1:].isalpha() and tail[:1].isalpha())
            or (min(len(left), len(right)) > 3 and left in words and right in words)
        )
        return f"{head}-" if is_compound else head

    return [_BROKEN.sub(mend, page) for page in pages]


def _blank(broken: re.Match[str]) -> str:
    return "_"  # it joins the second half, which then counts as no word of its own


def _rules(page: PdfPage) -> Iterator[tuple[float, float, float]]:
    """The left end, right end and height of each thin, level line."""
    left, bottom, right, top = box = [ctypes.c_float() for _ in range(4)]
    for index in range(raw.FPDFPage_CountObjects(page)):
        drawn = raw.FPDFPage_GetObject(page.raw, index)
        if (
            raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH
            and raw.FPDFPageObj_GetBounds(drawn, *box)
            and top.value - bottom.value <= _THICKEST_RULE < right.value - left.value
        ):
            yield left.value, right.value, (top.value + bottom.value) / 2


class _Characters:
    """A page's characters and their positions, by offset into `text`."""

    def __init__(self, page: PdfTextPage) -> None:
        self._page = page
        self.text: str = page.get_text_range()
        if len(self.text.encode("utf-16-le")) == 2 * len(self.text) == 2 * page.count_chars():
            self._indexes: range | list[int] = range(len(self.text))
        else:
            self._indexes = self._aligned()

    def reversed_ligatures(self) -> Iterator[tuple[int, int]]:
        """The spans of Arabic ligatures whose letters PDFium gives in reverse order."""
        for word in _ARABIC.finditer(self.text):
            for _, group in groupby(range(*word.span()), self._box) if "ل" in word[0] else ():
                start, *rest = group
                if rest and self.text[start : rest[-1] + 1].endswith(("ل", "هللا")):
                    yield start, rest[-1] + 1

    def superscripts(self) -> Iterator[int]:
        for found in _GLUED_DIGITS.finditer(self.text):
            first, end = found.span()
            base = self._baseline(first)
            if self._baseline(end - 1) > base and self._is_level(first):
                height = self._height(first)
                for at in range(first + 1, end):
                    if 0.15 * height < self._baseline(at) - base < 0.7 * height:
                        yield at

    def under(self, left: float, right: float, height: float) -> range:
        """The characters that a line strikes out: it runs through them, and ends where they do."""
        ends = []
        for x in (left + 1, right - 1):
            index = raw.FPDFText_GetCharIndexAtPos(self._page, x, height, 8, 1)
            if index < 0 or (at := bisect_left(self._indexes, index)) == len(self.text):
                return range(0)
            if not 0.12 < (height - self._baseline(at)) / (self._height(at) or 1) < 0.45:
                return range(0)
            ends.append(at)
        start, last = sorted(ends)
        if "\n" in self.text[start:last] or not self._is_level(start):
            return range(0)
        boxes = self._box(start), self._box(last)
        width = max(box[2] for box in boxes) - min(box[0] for box in boxes)
        if right - left <= 0.8 * width:
            return range(0)
        # A line that ends under a space is nearest to the next word's first letter.
        first_is_out, last_is_out = (not left <= (box[0] + box[2]) / 2 <= right for box in boxes)
        return range(start + first_is_out, last + 1 - last_is_out)

    def _aligned(self) -> list[int]:
        indexes: list[int] = []
        units = 0
        for character in self.text:
            index = raw.FPDFText_GetCharIndexFromTextIndex(self._page, units)
            indexes.append(max(index, indexes[-1] if indexes else 0))
            units += 2 if character > "\uffff" else 1
        return indexes

    def _box(self, at: int) -> tuple[float, ...]:
        return tuple(self._page.get_charbox(self._indexes[at]))

    def _height(self, at: int) -> float:
        _, bottom, _, top = self._page.get_charbox(self._indexes[at], loose=True)
        return float(top - bottom)

    def _baseline(self, at: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._page, self._indexes[at], x, y)
        return y.value

    def _is_level(self, at: int) -> bool:
        return bool(raw.FPDFText_GetCharAngle(self._page, self._indexes[at]) == 0)
