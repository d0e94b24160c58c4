"""Asks many things at once: from the cache where it can, and never past the run's budget."""

import sys
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

import msgspec

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.models.llm.endpoint import (
    Endpoint,
    Failed,
    Unanswered,
    Unusable,
    Usage,
    tokens_in,
)
from corpusmap_pipeline.models.llm.prompts import Request, Shape
from corpusmap_pipeline.runs.ledger import Ledger
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.storage.replies import key_of

OVER_BUDGET = "the run's budget of tokens is spent; build again, or raise budget_tokens in [llm]"
# After so many requests in a row that bring no reply at all, the endpoint counts as down.
MOST_UNANSWERED = 20


def announce(run: Run, task: str, requests: int, tokens: int) -> None:
    settings = run.project.settings.llm
    left = max(0, settings.budget_tokens - run.ledger.spent)
    print(
        f"{task}: about {requests:,} requests to {settings.model} and {tokens:,} input tokens; "
        f"{left:,} tokens of the budget are left",
        file=sys.stderr,
    )


def consult(run: Run, task: str, requests: Sequence[Request[Shape]]) -> list[Shape | None]:
    """Like `ask`, with an estimate before and a warning after."""
    answers = ask(run, requests, task)
    reasons = Counter(str(each) for each in answers if isinstance(each, Failed))
    run.warnings += [
        f"{task}: {count:,} requests will be made again next run: {reason}"
        for reason, count in reasons.items()
    ]
    return [None if isinstance(each, Failed) else each for each in answers]


def ask(run: Run, requests: Sequence[Request[Shape]], task: str = "") -> list[Shape | Failed]:
    """Only whole, well-formed replies are cached. Equal requests are sent once."""
    settings, book = run.project.settings.llm, run.ledger
    keys = [key_of(settings.model, settings.options, r.messages, r.choices) for r in requests]
    by_key = dict(zip(keys, requests, strict=True))
    owners = [(key, request.docs) for key, request in zip(keys, requests, strict=True)]
    answers: dict[bytes, Shape | Failed] = {
        key: by_key[key].parse(reply) for key, reply in book.replies.recall(owners).items()
    }
    book.use["replies from the cache"] += len(answers)
    unknown = {key: request for key, request in by_key.items() if key not in answers}
    if unknown and task:
        announce(run, task, len(unknown), sum(tokens_in(r.messages) for r in unknown.values()))
    for key, answer in _answers(run, unknown):
        answers[key] = answer
        if not isinstance(answer, Failed):
            book.replies.keep([(key, by_key[key].docs, msgspec.json.encode(answer).decode())])
        if task:
            run.progress(task, len(answers), len(by_key))
    if len(by_key) < len(keys):  # a shared reply belongs to each document that led to it
        book.replies.recall(owners)
    held_back = by_key.keys() - answers.keys()
    book.use["requests held back"] += len(held_back)
    answers |= dict.fromkeys(held_back, Failed(book.stopped or OVER_BUDGET))
    book.incomplete |= any(isinstance(each, Failed) for each in answers.values())
    # A revoked document leaves the map whatever becomes of the endpoint.
    if book.stopped and not run.staging.notes.revoked:
        raise CorpusMapError(book.stopped)
    return [answers[key] for key in keys]


def _answers(
    run: Run, requests: dict[bytes, Request[Shape]]
) -> Iterator[tuple[bytes, Shape | Failed]]:
    """A request is sent only if the budget would hold it, and all in flight, at their longest."""
    settings, book = run.project.settings.llm, run.ledger
    waiting = deque(requests)
    flying: dict[Future[tuple[Shape | Failed, Usage]], bytes] = {}

    def fits(key: bytes) -> bool:
        sent = (tokens_in(requests[each].messages) for each in (key, *flying.values()))
        longest = sum(tokens + settings.reply_tokens for tokens in sent)
        return len(flying) < settings.concurrency and book.spent + longest <= settings.budget_tokens

    with Endpoint(settings) as endpoint, ThreadPoolExecutor(settings.concurrency) as threads:
        while True:
            while waiting and not book.stopped and fits(waiting[0]):
                key = waiting.popleft()
                flying[threads.submit(requests[key].send, endpoint)] = key
            if not flying:
                return
            for future in wait(flying, return_when=FIRST_COMPLETED).done:
                answer, usage = future.result()
                _enter(book, answer, usage)
                yield flying.pop(future), answer


def _enter(book: Ledger, answer: object, usage: Usage) -> None:
    book.use["requests"] += 1
    book.use["requests failed"] += isinstance(answer, Failed)
    book.use["input tokens"] += usage.prompt_tokens
    book.use["output tokens"] += usage.completion_tokens
    book.unanswered = book.unanswered + 1 if isinstance(answer, Unanswered) else 0
    if isinstance(answer, Unusable) or book.unanswered >= MOST_UNANSWERED:
        book.stopped = str(answer)
