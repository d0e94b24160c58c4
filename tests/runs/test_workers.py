"""This machine's workers."""

import os
from contextlib import ExitStack

import psutil

from corpusmap_pipeline.runs.workers import Pool
from corpusmap_pipeline.settings import Workers


def test_released_workers_exit_and_the_next_task_starts_others():
    with ExitStack() as stack:
        pool = Pool(Workers(processes=1), stack)
        (first,) = pool.map(lambda _: os.getpid(), [[1]])
        pool.release()
        assert not psutil.pid_exists(first)
        assert [*pool.map(sum, [[1, 2], [3]])] == [3, 3]
