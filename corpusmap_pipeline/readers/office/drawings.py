"""The text of DrawingML, which Word and PowerPoint share: paragraphs, charts and SmartArt."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from corpusmap_pipeline.readers.dates import SERIAL_ZERO
from corpusmap_pipeline.readers.office import marks
from corpusmap_pipeline.readers.office.numerals import numeral
from corpusmap_pipeline.readers.office.package import (
    Element,
    Package,
    Relationship,
    attribute,
    local_name,
)

_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_LAST_DAY = 2_958_465  # 9999-12-31, as a spreadsheet counts


def paragraphs(body: Element) -> Iterator[str]:
    counts: dict[int, int] = {}
    for paragraph in body.iter("{*}p"):
        text = marks.resolve("".join(map(_run, paragraph))).strip()
        if not text:
            continue
        level = int(attribute(paragraph.find("{*}pPr"), "lvl") or 0)
        numbering = paragraph.find("{*}pPr/{*}buAutoNum")
        before = counts.get(level)
        counts = {above: count for above, count in counts.items() if above < level}
        if numbering is not None:
            counts[level] = int(numbering.get("startAt", 1)) if before is None else before + 1
            scheme = numbering.get("type", "")
            number = numeral(counts[level], _NUMERALS.get(scheme[:7], "1"))
            text = f"{number}{')' if 'Paren' in scheme else '.'} {text}"
        yield text


def graphic(frame: Element, package: Package, links: dict[str, Relationship]) -> list[str]:
    """The lines of the chart or SmartArt that a `graphicData` element refers to."""
    for reference in frame.iterchildren("{*}chart", "{*}relIds"):
        if link := links.get(attribute(reference, "id") or attribute(reference, "dm")):
            root = package.xml(link.part)
            return [*paragraphs(root), *_series(root), *_levels(root)]
    return []


def _run(run: Element) -> str:
    if local_name(run) == "br":
        return "\n"
    text: str = run.findtext("{*}t") or ""
    style = run.find("{*}rPr")
    if style is None or not text:
        return text
    if shift := float(style.get("baseline", "0").rstrip("%")):
        text = marks.raised(text) if shift > 0 else marks.lowered(text)
    return text if style.get("strike", "noStrike") == "noStrike" else marks.struck(text)


def _series(chart: Element) -> Iterator[str]:
    """A line for each series, in which each value stands beside its category."""
    for series in chart.iter("{*}ser"):
        name = " ".join(each.text or "" for each in series.iterfind("{*}tx//{*}v"))
        labels = _points(series, "cat") or _points(series, "xVal")
        values = _points(series, "val") or _points(series, "yVal")
        cells = [
            f"{labels[at]}: {value}" if at in labels else value for at, value in values.items()
        ]
        yield " | ".join(filter(None, [name, *cells]))


def _levels(chart: Element) -> Iterator[str]:
    """A line for each row of data in a waterfall, funnel or other newer chart."""
    for level in chart.iterfind("{*}chartData//{*}lvl"):
        yield " | ".join(point.text or "" for point in level)


def _points(series: Element, axis: str) -> dict[str, str]:
    pattern = series.findtext(f"{{*}}{axis}//{{*}}formatCode") or ""
    points = defaultdict(list)
    for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"):
        points[point.get("idx")].append(_shown(point.findtext("{*}v") or "", pattern))
    return {at: " ".join(reversed(levels)) for at, levels in points.items()}


def _shown(value: str, pattern: str) -> str:
    if not pattern:
        return value
    try:
        number = float(value)
    except ValueError:
        return value
    if "%" in pattern and '%"' not in pattern and "\\%" not in pattern:
        return f"{number * 100:.12g}%"
    if ("yy" in pattern or "mmm" in pattern) and 0 < number < _LAST_DAY:
        return str(SERIAL_ZERO.date() + timedelta(number))
    return f"{number:.15g}"
