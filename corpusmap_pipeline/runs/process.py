"""Settings for the processes that CorpusMap owns: the command and its workers."""

import atexit
import gc
import os

_BUILD_ENVIRONMENT = {
    "OPENBLAS_THREAD_TIMEOUT": "4",  # or NumPy's idle threads spin at first
    # Polars keeps freed memory for its next step, where it would fault each page in again.
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:5000,muzzy_decay_ms:0,narenas:1",
}


def collect_garbage_rarely(objects: int = 1_000_000) -> None:
    """Python's collector waits for so many new objects, as few of them are in cycles."""
    gc.set_threshold(objects, 4, 20)
    atexit.register(gc.freeze)


def tune_for_building() -> None:
    """For the process that runs the stages. It must not have imported Polars or NumPy yet."""
    collect_garbage_rarely(5_000_000)
    for name, value in _BUILD_ENVIRONMENT.items():
        os.environ.setdefault(name, value)
