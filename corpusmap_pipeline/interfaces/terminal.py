"""Tables for a terminal or a pipe."""

import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size

_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_LONGEST_CELL = 999  # characters


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], widest: int | None = None
) -> str:
    """Plain text with one line to a row. No cell can move the cursor.

    Rich's own tables take twenty times as long, so it only measures wide characters here.
    """
    lines = [[_cell(value, widest) for value in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines)


def _cell(value: object, widest: int | None) -> str:
    text = _SPACE_OR_CONTROL.sub(" ", "" if value is None else str(value)[:_LONGEST_CELL])
    return f"{set_cell_size(text, widest - 1)}…" if widest and cell_len(text) > widest else text
