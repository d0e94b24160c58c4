"""Fair queues for the blocking work behind a server's requests."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import anyio

T = TypeVar("T")


class FairQueue:
    """Runs work in threads. Callers take turns, and each caller's work starts in its order."""

    def __init__(self, at_once: int) -> None:
        self._threads = anyio.CapacityLimiter(at_once)
        # A caller's backlog waits here, so that it does not stand in front of other callers.
        self._admitted: dict[str, anyio.Semaphore] = defaultdict(partial(anyio.Semaphore, at_once))

    async def run(self, caller: str, work: Callable[[], T]) -> T:
        async with self._admitted[caller]:
            return await anyio.to_thread.run_sync(work, limiter=self._threads)


class Queues:
    """One queue for each kind of work, so that slow work does not hold up quick work."""

    def __init__(self) -> None:
        # A search is Python's work, so more at once would only make each of them slower.
        self.searches = FairQueue(1)
        self.reads = FairQueue(4)
        self.sql = FairQueue(1)  # each query may take much of the memory
