"""Asks which of its namesakes a passage means."""

import msgspec

from corpusmap_pipeline.models.advisers import ADD, AmbiguousMention
from corpusmap_pipeline.models.llm.asking import consult
from corpusmap_pipeline.models.llm.prompts import Request, instructions
from corpusmap_pipeline.runs.run import Run


class Verdict(msgspec.Struct):
    decision: str  # one field of listed values, so that structured output cannot link to nobody


def choose(run: Run, doubts: list[AmbiguousMention]) -> list[int | None]:
    verdicts = consult(run, "resolution", [_request(doubt) for doubt in doubts])
    return [
        _decisions(doubt)[verdict.decision] if verdict else None
        for doubt, verdict in zip(doubts, verdicts, strict=True)
    ]


def _decisions(doubt: AmbiguousMention) -> dict[str, int | None]:
    links = {f"LINK {index + 1}": index for index in range(len(doubt.candidates))}
    return {**links, "ADD": ADD, "UNRESOLVED": None}


def _request(doubt: AmbiguousMention) -> Request[Verdict]:
    candidates = dict(enumerate(doubt.candidates, 1))
    material = {"name": doubt.name, "passage": doubt.passage, "candidates": candidates}
    choices = {"decision": list(_decisions(doubt))}
    return Request(instructions("resolution"), material, Verdict, [doubt.doc], choices)
