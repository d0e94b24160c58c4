"""A real scheduler and workers on loopback give the map that a local build does."""

import os
import signal
import socket
from collections.abc import Iterator
from typing import Any

import pytest
from sites import Site, jsonl, state

from corpusmap_pipeline import CorpusMapError, open_map

pytestmark = pytest.mark.system
distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster() -> Iterator[Any]:
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as started:
        yield started


def test_a_cluster_builds_the_same_map_though_workers_are_killed(site: Site, cluster: Any) -> None:
    text = "The report was approved by Mira Osei. " + "and so it goes on " * 3000
    for file in range(12):
        records = ({"_id": f"{file}-{n}", "text": f"{text} SUP-{n}"} for n in range(20))
        site.write({f"{file}.jsonl": jsonl(*records)})
    site.write({"people.csv": "id,name,role\nE-1,Mira Osei,Buyer\n"})
    site.configure(f'[workers]\nscheduler = "{cluster.scheduler_address}"')
    killed: dict[str, int] = {}

    def kill_a_worker(task: str, done: int, total: int) -> None:
        if task.startswith(("reading", "extracting")) and task not in killed and done < total:
            killed[task] = cluster.workers[len(killed)].pid
            os.kill(killed[task], signal.SIGKILL)

    site.build(progress=kill_a_worker)
    assert len(killed) == 2
    assert cluster.scheduler.n_tasks > 12
    assert open_map(site.map).table("skipped").is_empty()
    site.configure("")
    assert state(site.map) == state(site.rebuilt())


def test_a_scheduler_that_does_not_answer_gives_a_clear_error(site: Site) -> None:
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        site.configure(f'[workers]\nscheduler = "tcp://127.0.0.1:{closed.getsockname()[1]}"')
        with pytest.raises(CorpusMapError, match="no Dask scheduler"):
            site.refresh()
