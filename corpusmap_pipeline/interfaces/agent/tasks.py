"""Questions as the comparison needs them: with their evidence as doc_ids, and their answers."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.evaluation import questions, scoring


class Task(NamedTuple):
    question: str
    evidence: Collection[str]  # may be empty
    reference: str  # the right answer; may be empty


def read(
    opened: Map, path: Path, qrels: Path | None, named: Mapping[str, str | None]
) -> list[Task]:
    index = opened.index
    return [
        Task(
            each.text,
            [d if isinstance(d, str) else index.doc_id[d] for d in scoring.gold_of(index, each)],
            each.answer,
        )
        for each in questions.labelled(path, qrels, named)
    ]
