"""Asks which of its namesakes a passage means."""

import msgspec

from corpusmap_pipeline.models.advisers import ADD, AmbiguousMention
from corpusmap_pipeline.models.llm.asking import consult
from corpusmap_pipeline.models.llm.prompts import Request, instructions
from corpusmap_pipeline.runs.run import Run


class Verdict(msgspec.Struct):
    decision: str  # one field of listed values, so that structured output cannot link to nobody


def choose(run: Run, mentions: list[AmbiguousMention]) -> list[int | None]:
    verdicts = consult(run, "resolution", [_request(mention) for mention in mentions])
    return [
        _decisions(mention)[verdict.decision] if verdict else None
        for mention, verdict in zip(mentions, verdicts, strict=True)
    ]


def _decisions(mention: AmbiguousMention) -> dict[str, int | None]:
    links = {f"LINK {index + 1}": index for index in range(len(mention.candidates))}
    return {**links, "ADD": ADD, "UNRESOLVED": None}


def _request(mention: AmbiguousMention) -> Request[Verdict]:
    candidates = dict(enumerate(mention.candidates, 1))
    material = {"name": mention.name, "passage": mention.passage, "candidates": candidates}
    choices = {"decision": list(_decisions(mention))}
    return Request(instructions("resolution"), material, Verdict, [mention.doc], choices)
