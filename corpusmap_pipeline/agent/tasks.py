"""Questions as the comparison needs them: with their evidence as doc_ids, and their answers."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from corpusmap_pipeline.api import Map
from corpusmap_pipeline.evaluation import questions, scoring

ANSWER_FIELDS = ("goldanswer", "answer", "groundtruth", "reference")


class Task(NamedTuple):
    question: str
    evidence: Collection[str]  # may be empty
    reference: str  # the right answer; may be empty


def read(
    opened: Map, path: Path, qrels: Path | None, named: Mapping[str, str | None]
) -> list[Task]:
    index, asked = opened.index, questions.labelled(path, qrels, named)
    heading = questions._plain(named.get("question") or ""), *questions.USUAL["question"]
    file = path / "queries.jsonl" if path.is_dir() else path
    rows = questions._rows(file, tuple(filter(None, heading)))
    return [
        Task(
            each.text,
            [d if isinstance(d, str) else index.doc_id[d] for d in scoring._gold(index, each)],
            str(questions._value(row, ANSWER_FIELDS) or ""),
        )
        for each, (_, row) in zip(asked, rows, strict=True)
    ]
