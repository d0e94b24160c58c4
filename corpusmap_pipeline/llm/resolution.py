"""Asks which of its namesakes a passage means."""

from typing import Literal

import msgspec

from corpusmap_pipeline.advisers import ADD, Doubt
from corpusmap_pipeline.llm.asking import consult
from corpusmap_pipeline.llm.prompts import Request, instructions
from corpusmap_pipeline.run import Run


class Verdict(msgspec.Struct):
    decision: Literal["LINK", "ADD", "UNRESOLVED"]
    candidate: int  # counted from 1; 0 for none

    def __post_init__(self) -> None:
        if self.decision == "LINK" and not self.candidate:
            raise ValueError("a link needs a candidate")


def choose(run: Run, doubts: list[Doubt]) -> list[int | None]:
    prompt = instructions("resolution")
    requests = [
        Request(
            prompt,
            {"name": name, "passage": passage, "candidates": dict(enumerate(candidates, 1))},
            Verdict,
            [doc],
            {"candidate": [*range(len(candidates) + 1)]},
        )
        for doc, name, passage, candidates in doubts
    ]
    return [
        verdict and {"LINK": verdict.candidate - 1, "ADD": ADD}.get(verdict.decision)
        for verdict in consult(run, "resolution", requests)
    ]
