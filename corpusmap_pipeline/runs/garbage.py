"""A setting for the processes that CorpusMap owns: the command and its workers."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """A build makes millions of small objects and few cycles, so frequent passes find nothing."""
    gc.set_threshold(1_000_000, 4, 20)
    atexit.register(gc.freeze)
