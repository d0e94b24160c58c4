"""Tables for a terminal or a pipe."""

import io
import re
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], widest: int | None = None
) -> str:
    """Plain text with one line to a row. No cell is read as markup, and none moves the cursor."""
    columns = (Column(_cell(name), max_width=widest, no_wrap=True) for name in header)
    shown = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        shown.add_row(*map(_cell, row))
    output = io.StringIO()
    Console(file=output, width=1 << 20, color_system=None, force_jupyter=False).print(shown)
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines())


def _cell(value: object) -> Text:
    return Text(_SPACE_OR_CONTROL.sub(" ", "" if value is None else str(value)[:999]))
