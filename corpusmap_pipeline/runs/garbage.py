"""A setting for the processes that CorpusMap owns: the command and its workers."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Makes Python's collector run rarely: a build has many objects and few cycles."""
    gc.set_threshold(1_000_000, 4, 20)
    atexit.register(gc.freeze)
