"""Reads files of questions."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Question:
    id: str
    text: str


def read(path: Path) -> list[Question]:
    rows = [json.loads(line) for line in path.read_text("utf-8-sig").split("\n") if line.strip()]
    return [Question(str(row["_id"]), row["text"]) for row in rows]
