"""Limits a worker's time and memory while it reads."""

import faulthandler
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from corpusmap_pipeline.settings import Workers

# Restarting the timer starts a thread, so it is done only once this share of the limit has passed.
SLACK = 0.01
_ONE_READER_AT_A_TIME = threading.Lock()


@contextmanager
def limited(limits: Workers) -> Iterator[Callable[[], None]]:
    """End this process if the reader hangs, even in native code, and cap its memory.

    It gives a function that starts the time limit anew. Call it before each file.
    """
    seconds, started = limits.seconds_per_file, float("-inf")

    def restart() -> None:
        nonlocal started
        if time.monotonic() - started > SLACK * seconds:
            faulthandler.dump_traceback_later((1 + SLACK) * seconds, exit=True, file=nowhere)
            started = time.monotonic()

    with _ONE_READER_AT_A_TIME, open(os.devnull, "w") as nowhere, _memory_cap(limits.memory_gb):
        try:
            yield restart
        finally:
            faulthandler.cancel_dump_traceback_later()


@contextmanager
def _memory_cap(gigabytes: float) -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_DATA)
    caps = [int(gigabytes * 2**30), *(each for each in before if each != resource.RLIM_INFINITY)]
    resource.setrlimit(resource.RLIMIT_DATA, (min(caps), before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
