"""Who waits for whom under load."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import anyio
import pytest
from interfaces.serving import bearer, served
from mcp import Client

from corpusmap_pipeline import open_map
from corpusmap_pipeline.interfaces import mcp_server
from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.queues import FairQueue

PATIENCE = 60  # seconds; only a failing test waits so long


def test_callers_take_turns_and_each_keeps_its_order():
    queue, done, go = FairQueue(1), [], threading.Event()

    def work(label):
        go.wait(PATIENCE)
        done.append(label)

    async def load():
        async with anyio.create_task_group() as tasks:
            for label in "a1", "a2", "a3", "a4", "b1", "b2", "c1":
                tasks.start_soon(queue.run, label[0], partial(work, label))
                await anyio.wait_all_tasks_blocked()
            go.set()

    anyio.run(load)
    assert done == ["a1", "b1", "c1", "a2", "b2", "a3", "a4"]


def test_work_that_fails_frees_its_turn():
    async def load():
        queue = FairQueue(1)
        with pytest.raises(ZeroDivisionError):
            await queue.run("a", lambda: 1 / 0)
        with anyio.fail_after(PATIENCE):
            return await queue.run("a", lambda: "next")

    assert anyio.run(load) == "next"


def test_a_backlog_of_sql_holds_up_no_search(built, monkeypatch):
    searched = threading.Event()
    monkeypatch.setattr(mcp_server, "as_csv", lambda *_: str(searched.wait(PATIENCE)))

    async def load():
        server = mcp_server.serving(open_map(built / "map"))
        async with Client(server) as client, anyio.create_task_group() as tasks:
            for _ in range(50):  # more than anyio has threads by default
                tasks.start_soon(client.call_tool, "sql", {"query": "SELECT 1"})
            await anyio.wait_all_tasks_blocked()
            try:
                with anyio.fail_after(PATIENCE / 2):
                    return await client.call_tool("search", {"question": "Kestrel launch"})
            finally:
                searched.set()

    assert "Kestrel" in anyio.run(load).content[0].text


def test_one_tokens_backlog_does_not_stand_before_another_token(site, monkeypatch):
    site.write({"note.md": "The heron nests by the weir."}).refresh()
    asked, queued, go = [], threading.Semaphore(0), threading.Event()
    search, run = Map.search, FairQueue.run

    def held(self, question, *args, **kwargs):
        go.wait(PATIENCE)
        asked.append(str(question))
        return search(self, question, *args, **kwargs)

    async def counted(*args):
        queued.release()
        return await run(*args)

    with served(site.map) as server, ThreadPoolExecutor(7) as pool:
        agent, person = server.tokens.make("agent"), server.tokens.make("person")
        monkeypatch.setattr(Map, "search", held)
        monkeypatch.setattr(FairQueue, "run", counted)
        call = {"name": "search", "arguments": {"question": "heron"}}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        headers = bearer(agent) | {"accept": "application/json, text/event-stream"}
        requests = [partial(server.http.post, "/mcp", json=body, headers=headers)] * 6
        replies = []
        for request in [*requests, partial(server.get, "/search?q=weir", person)]:
            replies.append(pool.submit(request))
            assert queued.acquire(timeout=PATIENCE)
        assert server.get("/", person).status_code == 200  # a page waits for no search
        go.set()
        assert all("nests" in each.result().text for each in replies)
    assert ["weir" in each for each in asked] == [False, True, *[False] * 5]
