"""Cuts work into batches, and runs it on threads."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

QUICK_SECONDS = 2e-4  # for one item; a file on a local disk takes far less
SPARE_ITEMS = 1000  # so that one slow item, or a pause, does not decide


def batched(items: Iterable[Item], size: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Groups items in order. A batch ends once its sizes add up to `limit`."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def on_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = 4
) -> list[Result]:
    """Maps `work` over the items on threads. It helps where work waits, or frees the GIL."""
    listed = list(items)
    size = -(-len(listed) // (threads * 8)) or 1
    chunks = [listed[at : at + size] for at in range(0, len(listed), size)]
    with ThreadPoolExecutor(threads) as executor:
        others = executor.map(lambda chunk: [*map(work, chunk)], chunks[1:])
        # The first chunk runs here, where an interrupt can stop it.
        return [*map(work, listed[:size]), *(result for results in others for result in results)]


def on_threads_if_slow(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Like `on_threads`, but quick items run here, as threads would only contend for the GIL."""
    listed, results = list(items), list[Result]()
    started = time.monotonic()
    for item in listed:
        results.append(work(item))
        if time.monotonic() - started > (len(results) + SPARE_ITEMS) * QUICK_SECONDS:
            return results + on_threads(work, listed[len(results) :])
    return results


def streamed(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = 2
) -> Iterator[Result]:
    """Like `on_threads`, for results too large to hold together. They come in order."""
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as executor:
        for item in items:
            waiting.append(executor.submit(work, item))
            if len(waiting) == threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
