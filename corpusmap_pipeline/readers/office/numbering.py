"""Works out the numbers that Word shows before paragraphs, which the file does not hold."""

import re
from collections import defaultdict
from typing import NamedTuple

from corpusmap_pipeline.readers.office.numerals import numeral
from corpusmap_pipeline.readers.office.package import Element, attribute

_STYLES = {"lowerRoman": "i", "upperRoman": "I", "lowerLetter": "a", "upperLetter": "A"}
_LONGEST_LABEL = 100
_DEEPEST_STYLE = 20


class _Level(NamedTuple):
    start: int
    format: str
    label: str  # such as "%1.%2"
    style: str  # the paragraph style that it numbers
    legal: bool  # every part of the label is in digits
    restarts_after: int  # the deepest level that restarts it, counted from 1


def _value(parent: Element, path: str) -> str:
    return attribute(parent.find(path), "val")


def _levels(parent: Element) -> dict[int, _Level]:
    return {
        int(attribute(each, "ilvl") or 0): _Level(
            int(_value(each, "{*}start") or 0),
            _value(each, ".//{*}numFmt"),
            _value(each, "{*}lvlText")[:_LONGEST_LABEL],
            _value(each, "{*}pStyle"),
            each.find("{*}isLgl") is not None,
            int(_value(each, "{*}lvlRestart") or 9),
        )
        for each in parent.iter("{*}lvl")
    }


class Numbering:
    """Counts the paragraphs that it is shown, in the document's order."""

    def __init__(self, numbering: Element, styles: Element) -> None:
        self._styles = {attribute(each, "styleId"): each for each in styles.iterfind("{*}style")}
        self._lists = {attribute(each, "numId"): each for each in numbering.iterfind("{*}num")}
        self._definitions = {
            attribute(each, "abstractNumId"): each for each in numbering.iterfind("{*}abstractNum")
        }
        self._begun: dict[str, tuple[str, dict[int, _Level], dict[int, int]]] = {}
        # Lists of one definition continue each other, unless one overrides the start.
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)

    def label(self, paragraph: Element) -> str | None:
        """The paragraph's number, "-" for a bullet, or None if it is in no list."""
        list_id, depth, style = self._membership(paragraph)
        if list_id not in self._lists:
            return None
        if list_id not in self._begun:
            self._begun[list_id] = self._begin(self._lists[list_id])
        definition, levels, restarts = self._begun[list_id]
        styled = (at for at, each in levels.items() if style and each.style == style)
        at = int(depth) if depth else next(styled, 0)
        if (level := levels.get(at)) is None:
            return None
        counts = self._counts[definition]
        counts[at] = restarts.pop(at, counts[at] + 1 if at in counts else level.start)
        for other, each in levels.items():
            if other > at and at < each.restarts_after:
                counts.pop(other, None)
            elif other < at:
                counts.setdefault(other, each.start)
        if level.format == "bullet":
            return "-"

        def part(found: re.Match[str]) -> str:
            index = int(found[1]) - 1
            if index not in levels or index not in counts:
                return ""
            return _written(counts[index], "decimal" if level.legal else levels[index].format)

        return re.sub(r"%(\d)", part, level.label)

    def _membership(self, paragraph: Element) -> tuple[str, str, str]:
        """The list and level, from the paragraph or its styles, and the style that set them."""
        owner, depth, style = paragraph, "", ""
        for _ in range(_DEEPEST_STYLE):
            depth = depth or _value(owner, "{*}pPr/{*}numPr/{*}ilvl")
            if list_id := _value(owner, "{*}pPr/{*}numPr/{*}numId"):
                return list_id, depth, style
            style = _value(owner, "{*}pPr/{*}pStyle") or _value(owner, "{*}basedOn")
            if (owner := self._styles.get(style)) is None:
                break
        return "", "", ""

    def _begin(self, instance: Element) -> tuple[str, dict[int, _Level], dict[int, int]]:
        """A list's definition, its levels, and the numbers at which it restarts them."""
        name = _value(instance, "{*}abstractNumId")
        definition = self._definitions.get(name, instance)
        if (style := self._styles.get(_value(definition, "{*}numStyleLink"))) is not None:
            linked = self._lists.get(_value(style, "{*}pPr/{*}numPr/{*}numId"), instance)
            name = _value(linked, "{*}abstractNumId")
            definition = self._definitions.get(name, instance)
        restarts = {
            int(attribute(each, "ilvl") or 0): int(start)
            for each in instance.iterfind("{*}lvlOverride")
            if (start := _value(each, "{*}startOverride"))
        }
        return name, _levels(definition) | _levels(instance), restarts


def _written(number: int, format: str) -> str:
    if format == "none":
        return ""
    if format == "decimalZero":
        return f"{number:02}"
    if format.endswith("Letter") and 26 < number < 780:  # Word goes on with aa, bb, cc
        times, letter = divmod(number - 1, 26)
        return numeral(letter + 1, _STYLES[format]) * (times + 1)
    return numeral(number, _STYLES.get(format, "1"))
