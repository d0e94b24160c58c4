"""Jupyter notebooks: their prose, their code, and the text that the code printed."""

from collections.abc import Iterator
from typing import Any

from corpusmap_pipeline.readers.content import Content, Unreadable, unix_lines
from corpusmap_pipeline.readers.record import Record
from corpusmap_pipeline.readers.records.jsonl import loads


def read(content: Content) -> Iterator[Record]:
    cells = loads(content.text())["cells"]
    text = unix_lines("\n\n".join(block for cell in cells for block in _blocks(cell)))
    if not text:
        raise Unreadable("holds no text")
    yield Record(text=text, format="notebook")


def _blocks(cell: dict[str, Any]) -> Iterator[str]:
    if source := "".join(cell.get("source") or "").strip("\n"):
        yield f"```\n{source}\n```" if cell.get("cell_type") == "code" else source
    for output in cell.get("outputs") or ():
        printed = output.get("text") or output.get("data", {}).get("text/plain", "")
        if printed := "".join(printed).strip("\n"):
            yield f"```\n{printed}\n```"
