"""Runs batches of work on every core, or on a Dask cluster, with few batches in memory."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack
from typing import Any, TypeVar

from corpusmap_pipeline.errors import CorpusMapError, missing_extra
from corpusmap_pipeline.runs.process import collect_garbage_rarely
from corpusmap_pipeline.settings import Workers

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each worker takes over a second to load its dictionaries, so a run needs this much text to gain.
WORTH_PROCESSES_BYTES = 32 << 20
# loky replaces a worker that has grown by 300 MB, as one does when it loads a model.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"}
_DROPPED = "the Dask scheduler dropped the work; build again"


class Pool:
    """Workers, started on first use and stopped with `stack`."""

    def __init__(self, settings: Workers, stack: ExitStack) -> None:
        self.settings, self.stack = settings, stack
        self._executor: Executor | None = None
        self._width = 1
        self._offered = 0  # bytes, in all tasks so far
        self._crashes: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def worth_it(self, size: int) -> bool:
        """Whether to use workers for a task of this many bytes. Several large tasks add up."""
        self._offered += size
        is_large = min(self._offered, 4 * size) >= WORTH_PROCESSES_BYTES
        return is_large or bool(self.settings.scheduler)

    def map(
        self,
        work: Callable[[list[Item]], Result],
        batches: Iterable[list[Item]],
        on_crash: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        """Results in order. The first batches start at once, before any result is asked for.

        After a worker dies, items go one by one to find which kills it.
        """
        waiting: deque[tuple[list[Item], Future[Result]]] = deque()
        remaining = iter(batches)

        def fill() -> bool:
            while len(waiting) < 2 * self._width and (batch := next(remaining, None)):
                waiting.append((batch, self._submit(work, batch)))
            return bool(waiting)

        def results() -> Iterator[Result]:
            while fill():
                try:
                    yield waiting[0][1].result()
                    waiting.popleft()
                except CancelledError:
                    raise CorpusMapError(_DROPPED) from None
                except self._crashes:
                    suspects = [item for batch, _ in waiting for item in batch]
                    waiting.clear()
                    yield from (self._alone(work, item, on_crash) for item in suspects)

        fill()
        return results()

    def release(self) -> None:
        """Stop this machine's workers, which frees their memory. The next task starts new ones."""
        if self._executor and not self.settings.scheduler:
            self._executor.shutdown(kill_workers=True)  # type: ignore[call-arg]
            self._executor = None

    def _alone(
        self,
        work: Callable[[list[Item]], Result],
        item: Item,
        on_crash: Callable[[Item], Result] | None,
    ) -> Result:
        try:
            return self._submit(work, [item]).result()
        except self._crashes:
            if on_crash is None:
                raise CorpusMapError("a worker process keeps dying; is memory short?") from None
            return on_crash(item)

    def _submit(self, work: Callable[[list[Item]], Result], batch: list[Item]) -> Future[Result]:
        self._executor = self._executor or self._start()
        try:
            return self._executor.submit(work, batch)
        except BrokenExecutor:
            self._executor = self._start()
            return self._executor.submit(work, batch)

    def _start(self) -> Executor:
        if self.settings.scheduler:
            return self._connect(self.settings.scheduler)
        import loky

        self._width = self.settings.processes or loky.cpu_count()
        executor: Executor = loky.ProcessPoolExecutor(
            self._width,
            initializer=_start_worker,
            env={name: os.environ.get(name, usual) for name, usual in _ENVIRONMENT.items()},
        )
        self.stack.callback(executor.shutdown, kill_workers=True)  # type: ignore[call-arg]
        return executor

    def _connect(self, address: str) -> Executor:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise missing_extra("dask") from None
        try:
            connect: Callable[..., Any] = Client  # it has no types, and may not be installed
            client = self.stack.enter_context(connect(address, set_as_default=False, timeout=10))
            client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError):
            raise CorpusMapError(f"no Dask scheduler with workers answers at {address}") from None
        self._width = len(client.nthreads())
        self._crashes = (KilledWorker,)
        executor: Executor = client.get_executor(pure=False)
        return executor


def _start_worker() -> None:
    """Set up a worker process, which exits when its parent has been killed."""
    import psutil

    collect_garbage_rarely()
    parent = psutil.Process(os.getppid())

    def watch() -> None:
        # POSIX gives an orphan a new parent. Windows does not.
        while os.getppid() == parent.pid and parent.is_running():
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
