"""Draws evidence found against words read, as SVG."""

import math
from collections.abc import Iterator, Mapping
from itertools import cycle

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 640, 400, 64, 600, 48, 344
COLOURS = ("#0072b2", "#d55e00", "#555555")  # told apart with any colour vision
Curves = Mapping[str, list[tuple[float, float]]]


def svg(curves: Curves) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
            'font-family="sans-serif" font-size="13">',
            f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
            *_shapes(curves),
            "</svg>\n",
        ]
    )


def _shapes(curves: Curves) -> Iterator[str]:
    most = max(5, *(words for curve in curves.values() for words, _ in curve))
    power = 10 ** math.floor(math.log10(most / 5))
    step = next(power * each for each in (1, 2, 5, 10) if power * each * 5 >= most)
    end: int = step * math.ceil(most / step)

    def x(words: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * words / end, 1)

    def y(recall: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * recall / 100, 1)

    yield _text(
        LEFT, TOP - 20, "Evidence found, reading down the ranking; a dot is a document", "start"
    )
    yield _text((LEFT + RIGHT) / 2, BOTTOM + 42, "words read, mean per question", "middle")
    for recall in range(0, 101, 20):
        yield f'<path d="M{LEFT} {y(recall)}H{RIGHT}" stroke="#dddddd"/>'
        yield _text(LEFT - 8, y(recall) + 4, f"{recall}%", "end")
    for words in range(0, end + 1, step):
        yield _text(x(words), BOTTOM + 20, f"{words:,}", "middle")
    for nth, ((strategy, curve), colour) in enumerate(zip(curves.items(), cycle(COLOURS))):
        points = " ".join(f"{x(words)},{y(recall)}" for words, recall in [(0, 0), *curve])
        yield f'<g fill="{colour}">'
        yield f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        yield from (
            f'<circle cx="{x(words)}" cy="{y(recall)}" r="2.5"/>' for words, recall in curve
        )
        yield _text(RIGHT - 8, BOTTOM - 18 * (len(curves) - nth), f"● {strategy}", "end") + "</g>"


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'
