"""TREC run files."""

import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote


def _field(value: str) -> str:
    return re.sub(r"\s", lambda space: quote(space[0]), value)


def write(path: Path, found: Mapping[str, list[str]], strategy: str) -> None:
    """Writes a run.

    Scores are reversed ranks, since other tools sort by score and real ones tie.
    """
    with path.open("w", encoding="utf-8") as file:
        for question, doc_ids in found.items():
            start = f"{_field(question)} Q0"
            for rank, doc_id in enumerate(doc_ids, 1):
                score = len(doc_ids) + 1 - rank
                file.write(f"{start} {_field(doc_id)} {rank} {score} corpusmap-{strategy}\n")
