"""Asks for a page's overview and facts, and keeps those whose quotation is real."""

import re
from collections.abc import Iterator

import msgspec

from corpusmap_pipeline.models.advisers import Brief, Statement, Written
from corpusmap_pipeline.models.llm.asking import consult
from corpusmap_pipeline.models.llm.prompts import Request, instructions
from corpusmap_pipeline.runs.run import Run

MOST_FACTS = 6
SHORTEST_QUOTATION = 12  # characters; a shorter one supports nothing


class Supported(msgspec.Struct):
    quotation: str  # first, so that the model states what it has just quoted
    statement: str


class Draft(msgspec.Struct):
    overview: Supported
    facts: list[Supported]


def summarise(run: Run, pages: list[Brief]) -> list[Written | None]:
    prompt, room = instructions("page", most=MOST_FACTS), run.project.settings.llm.window_chars
    requests = []
    for page in pages:
        offered = list(_within(page.passages, room))
        material = {"name": page.name, "type": page.type, "passages": [text for _, text in offered]}
        requests.append(Request(prompt, material, Draft, [doc for doc, _ in offered]))
    return [
        _checked(run, draft, page) if draft else None
        for draft, page in zip(consult(run, "pages", requests), pages, strict=True)
    ]


def _within(passages: list[tuple[int, str]], room: int) -> Iterator[tuple[int, str]]:
    for doc, text in passages:
        if room > 0:
            yield doc, text[:room]
        room -= len(text)


def _checked(run: Run, draft: Draft, page: Brief) -> Written:
    overview, *facts = statements = [
        _sourced(each, page) for each in (draft.overview, *draft.facts)
    ]
    run.ledger.use["statements without a true quotation"] += statements.count(None)
    distinct = {fact.text: fact for fact in facts if fact and fact != overview}
    if not (overview or distinct):  # the best passages then speak for themselves
        distinct = {text: Statement("", at, text) for at, (_, text) in enumerate(page.passages)}
    return Written(overview, list(distinct.values())[:MOST_FACTS])


def _sourced(claim: Supported, page: Brief) -> Statement | None:
    """The quotation comes from the passage itself, as a model rewraps lines."""
    if len(claim.quotation.strip()) < SHORTEST_QUOTATION or not claim.statement.strip():
        return None
    pattern = re.compile(r"\s+".join(map(re.escape, claim.quotation.split())))
    for index, (_, passage) in enumerate(page.passages):
        if found := pattern.search(passage):
            return Statement(" ".join(claim.statement.split()), index, found[0])
    return None
