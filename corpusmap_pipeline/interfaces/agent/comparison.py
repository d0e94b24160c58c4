"""The paper's experiment: one agent answers from the raw corpus, and from the map."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import fmean
from typing import NamedTuple

import msgspec

from corpusmap_pipeline.interfaces import terminal
from corpusmap_pipeline.interfaces.agent import answering
from corpusmap_pipeline.interfaces.agent.tasks import Task
from corpusmap_pipeline.interfaces.agent.tools import Tools
from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.models.llm.endpoint import Endpoint, Failed, Unusable
from corpusmap_pipeline.models.llm.prompts import Request, instructions
from corpusmap_pipeline.settings import Llm

ARMS = {"raw corpus": True, "map": False}


class Score(msgspec.Struct):
    """Means over the questions. One that failed has found nothing and is wrong."""

    arm: str
    questions: int
    failed: int
    recall: float | None
    judged: int
    correct: float | None
    input_tokens: float | None


class _Judgement(msgspec.Struct):
    reason: str
    correct: bool


class _Trial(NamedTuple):
    answer: answering.Answer
    recall: float | None
    correct: bool | None
    tokens: int  # with the judge's


def compare(opened: Map, settings: Llm, tasks: Sequence[Task]) -> list[Score]:
    """Both arms get the same questions: it stops between two if the budget might not hold both."""
    trials: list[list[_Trial]] = []
    left = settings.budget_tokens
    each = min(answering.BUDGET_TOKENS, left // (len(ARMS) + 1))  # the last share is the judge's
    arms = [Tools(opened, raw) for raw in ARMS.values()]
    with Endpoint(settings) as endpoint, ThreadPoolExecutor(settings.concurrency) as threads:
        _tell(f"{len(tasks):,} questions, each answered twice within {each:,} tokens")
        for task in tasks:
            if left < each * (len(ARMS) + 1):
                _tell(f"stopped after {len(trials):,} questions; raise budget_tokens in [llm]")
                break
            trials.append(list(threads.map(partial(_trial, endpoint, task, each), arms)))
            left -= sum(trial.tokens for trial in trials[-1])
    for failure in {str(t.answer.failure) for pair in trials for t in pair if t.answer.failure}:
        _tell(f"warning: some answers failed: {failure}")
    _tell(f"{settings.budget_tokens - left:,} tokens used, with the judge's")
    return [_score(arm, [pair[at] for pair in trials]) for at, arm in enumerate(ARMS)]


def table(scores: list[Score]) -> str:
    def share(value: float | None) -> str:
        return "-" if value is None else f"{value:.1%}"

    rows = [
        (
            s.arm,
            s.questions,
            s.failed,
            share(s.recall),
            s.judged,
            share(s.correct),
            f"{s.input_tokens or 0:,.0f}",
        )
        for s in scores
    ]
    header = ("", "questions", "failed", "recall", "judged", "correct", "input tokens")
    return terminal.table(header, rows)


def _trial(endpoint: Endpoint, task: Task, budget: int, tools: Tools) -> _Trial:
    answer = answering.answer(endpoint, tools, task.question, budget)
    if isinstance(answer.failure, Unusable):
        raise answer.failure
    wanted = set(task.evidence)
    recall = len(wanted.intersection(answer.doc_ids)) / len(wanted) if wanted else None
    if answer.failure or not task.reference:
        return _Trial(answer, recall, False if task.reference else None, answer.tokens)
    material = {"question": task.question, "reference": task.reference, "candidate": answer.text}
    verdict, usage = Request(instructions("judge"), material, _Judgement).send(endpoint)
    correct = None if isinstance(verdict, Failed) else verdict.correct
    tokens = answer.tokens + usage.prompt_tokens + usage.output_tokens
    return _Trial(answer, recall, correct, tokens)


def _score(arm: str, trials: list[_Trial]) -> Score:
    recalls = [each.recall for each in trials if each.recall is not None]
    verdicts = [each.correct for each in trials if each.correct is not None]
    failed = sum(each.answer.failure is not None for each in trials)
    tokens = _mean([each.answer.input_tokens for each in trials])
    return Score(arm, len(trials), failed, _mean(recalls), len(verdicts), _mean(verdicts), tokens)


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
