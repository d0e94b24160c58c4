"""Asks many things at once: from the cache where it can, and never past the run's budget."""

import sys
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace

import msgspec

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.models.llm.endpoint import (
    CutOff,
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
# After so many requests in a row without a completion, the endpoint is tested before any more.
MOST_UNANSWERED = 20
PROBE = "Hello."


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
    """Answers each request, from the cache if it can. Equal requests are sent once."""
    settings, ledger = run.project.settings.llm, run.ledger
    keys = [key_of(settings.model, settings.options, r.messages, r.choices) for r in requests]
    by_key = dict(zip(keys, requests, strict=True))
    owners = [(key, request.docs) for key, request in zip(keys, requests, strict=True)]
    answers: dict[bytes, Shape | Failed] = {}
    for key, reply in ledger.replies.recall(owners).items():
        with suppress(Failed):  # an older version may have asked for another shape
            answers[key] = by_key[key].parse(reply)
    ledger.use["replies from the cache"] += len(answers)
    unknown = {key: request for key, request in by_key.items() if key not in answers}
    if unknown and task:
        announce(run, task, len(unknown), sum(tokens_in(r.messages) for r in unknown.values()))
    for key, answer in _answers(run, unknown):
        answers[key] = answer
        if not isinstance(answer, Failed):
            ledger.replies.keep([(key, by_key[key].docs, msgspec.json.encode(answer).decode())])
        if task:
            run.progress(task, len(answers), len(by_key))
    if len(by_key) < len(keys):  # a shared reply belongs to each document that led to it
        ledger.replies.recall(owners)
    held_back = by_key.keys() - answers.keys()
    ledger.use["requests held back"] += len(held_back)
    answers |= dict.fromkeys(held_back, Failed(ledger.stopped or OVER_BUDGET))
    ledger.incomplete |= any(isinstance(each, Failed) for each in answers.values())
    # A revoked document leaves the map whatever becomes of the endpoint.
    if ledger.stopped and not run.staging.notes.revoked:
        raise CorpusMapError(ledger.stopped)
    return [answers[key] for key in keys]


def _answers(
    run: Run, requests: dict[bytes, Request[Shape]]
) -> Iterator[tuple[bytes, Shape | Failed]]:
    """Send in rounds. Between two, with nothing in flight, the endpoint is tested or adapted."""
    ledger, waiting = run.ledger, deque(requests)
    with Endpoint(run.project.settings.llm) as endpoint:
        endpoint.reply_limit = ledger.reply_limit or endpoint.reply_limit
        while True:
            cut_off, unanswered = {}, None
            for key, answer in _round(run, endpoint, requests, waiting):
                if isinstance(answer, CutOff):
                    cut_off[key] = answer
                else:
                    unanswered = key if isinstance(answer, Unanswered) else unanswered
                    yield key, answer
            if unanswered and ledger.unanswered and not ledger.stopped:
                _probe(ledger, endpoint, requests[unanswered])
            if not (cut_off or unanswered):
                return
            limit = endpoint.reply_limit
            if cut_off:
                endpoint.make_room()
            if endpoint.reply_limit > limit:
                ledger.reply_limit = endpoint.reply_limit
                ledger.use["requests failed"] -= len(cut_off)
                waiting.extendleft(cut_off)
            else:
                yield from cut_off.items()


def _round(
    run: Run, endpoint: Endpoint, requests: dict[bytes, Request[Shape]], waiting: deque[bytes]
) -> Iterator[tuple[bytes, Shape | Failed]]:
    """Send from `waiting` until a reply is cut off or too many are missing.

    A request is sent only if the budget would hold it, and all in flight, at their longest.
    """
    settings, ledger = run.project.settings.llm, run.ledger
    in_flight: dict[Future[tuple[Shape | Failed, Usage]], bytes] = {}
    is_paused = False

    def fits(key: bytes) -> bool:
        sent = (tokens_in(requests[each].messages) for each in (key, *in_flight.values()))
        longest = ledger.spent + sum(tokens + endpoint.reply_limit for tokens in sent)
        return len(in_flight) < settings.concurrency and longest <= settings.budget_tokens

    with ThreadPoolExecutor(settings.concurrency) as threads:
        while True:
            while waiting and not (is_paused or ledger.stopped) and fits(waiting[0]):
                key = waiting.popleft()
                in_flight[threads.submit(requests[key].send, endpoint)] = key
            if not in_flight:
                return
            for future in wait(in_flight, return_when=FIRST_COMPLETED).done:
                answer, usage = future.result()
                _record(ledger, answer, usage)
                is_paused |= isinstance(answer, CutOff) or ledger.unanswered >= MOST_UNANSWERED
                yield in_flight.pop(future), answer


def _probe(ledger: Ledger, endpoint: Endpoint, failed: Request[Shape]) -> None:
    """Repeats a failed request with a harmless text, and stops the run if that fails too."""
    answer, usage = replace(failed, material=PROBE).send(endpoint)
    _record(ledger, answer, usage)
    if isinstance(answer, Unanswered):
        ledger.stopped = f"{answer}, even to a request with no document in it; check [llm]"


def _record(ledger: Ledger, answer: object, usage: Usage) -> None:
    ledger.use["requests"] += 1
    ledger.use["requests failed"] += isinstance(answer, Failed)
    ledger.use["input tokens"] += usage.prompt_tokens
    ledger.use["output tokens"] += usage.output_tokens
    ledger.spent += usage.prompt_tokens + usage.output_tokens
    ledger.unanswered = ledger.unanswered + 1 if isinstance(answer, Unanswered) else 0
    if isinstance(answer, Unusable):
        ledger.stopped = str(answer)
