"""Time searches by many clients of one `corpusmap serve`, before and during a refresh.

    python benchmarks/serve_load.py CORPUS QUESTIONS [--clients 20] [--pause 0] [--site] [--nice]

It maps a copy of the corpus. Each client sends its next question as soon as it has the last reply,
unless --pause is given. The refresh adds one document for each hundred. It fails on any error.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

from corpusmap_pipeline import open_map
from corpusmap_pipeline.interfaces.evaluation import questions

COMMAND = [sys.executable, "-m", "corpusmap_pipeline"]
SETTLED_SECONDS = 10  # of searches before the refresh
AFTER_SECONDS = 2  # of searches after it, in which the server opens the new index
NEW_WORD = "quillwort"


class Timed(NamedTuple):
    ended: float
    seconds: float
    failed: bool


class Client:
    """Plain HTTP, so that the clients leave the cores to the server and the build."""

    def __init__(self, address: str, token: str, is_site: bool) -> None:
        self.connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
        self.is_site = is_site
        self.headers = {
            "authorization": f"Bearer {token}",
            "content-type": "application/json",
            "accept": "application/json, text/event-stream",
        }

    def search(self, question: str) -> str | None:
        """The reply, or None for an error."""
        call = {"name": "search", "arguments": {"question": question}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
        page = "GET", f"/search?{urlencode({'q': question})}", None
        try:
            self.connection.request(
                *(page if self.is_site else ("POST", "/mcp", body)), self.headers
            )
            reply = self.connection.getresponse()
            text = reply.read().decode()
        except (OSError, HTTPException):
            self.connection.close()
            return None
        if reply.status != 200:
            return None
        if self.is_site:
            return text if 'class="hits"' in text else None
        return None if json.loads(text).get("result", {"isError": True}).get("isError") else text

    def keep_asking(self, asked: list[str], seed: int, pause: float, stop: Event) -> list[Timed]:
        chance, timed = random.Random(seed), []
        while not stop.wait(chance.uniform(0, 2 * pause)):
            started = time.perf_counter()
            failed = self.search(chance.choice(asked)) is None
            timed.append(Timed(ended := time.perf_counter(), ended - started, failed))
        return timed


def add_documents(home: Path) -> None:
    texts = open_map(home / "corpus-map").table("documents")["text"]
    sample = texts.sample(len(texts) // 100 + 1, seed=0)
    records = (
        {"_id": f"added-{n}", "text": f"The {NEW_WORD} report {n} is ready. {text}"}
        for n, text in enumerate(sample)
    )
    (home / "corpus" / "added.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")


def report(label: str, timed: list[Timed]) -> None:
    median, p95, worst = np.percentile([each.seconds * 1000 for each in timed], [50, 95, 100])
    print(
        f"{label}: {len(timed):,} searches, {sum(each.failed for each in timed)} errors, "
        f"median {median:.0f} ms, 95th percentile {p95:.0f} ms, longest {worst:.0f} ms"
    )


def measure(home: Path, asked: list[str], args: argparse.Namespace) -> bool:
    def run(*arguments: str) -> str:
        return subprocess.check_output([*COMMAND, *arguments], cwd=home, text=True)

    run("build", "corpus")
    token = run("token", "load").split()[-1]
    add_documents(home)
    serve, stop = [*COMMAND, "serve", "--port", "0"], Event()
    with (
        psutil.Popen(serve, cwd=home, stdout=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor(args.clients) as pool,
    ):
        try:
            address = server.stdout.readline().split()[1]
            Client(address, token, args.site).search(asked[0])
            cpu = sum(server.cpu_times()[:2])
            clients = [Client(address, token, args.site) for _ in range(args.clients)]
            running = [
                pool.submit(each.keep_asking, asked, seed, args.pause, stop)
                for seed, each in enumerate(clients)
            ]
            time.sleep(SETTLED_SECONDS)
            began = time.perf_counter()
            nice = ["nice"] * args.nice
            subprocess.run([*nice, *COMMAND, "build"], cwd=home, check=True, capture_output=True)
            took = time.perf_counter() - began
            time.sleep(AFTER_SECONDS)
            stop.set()
            timed = [one for each in running for one in each.result()]
            cpu = sum(server.cpu_times()[:2]) - cpu
            is_fresh = "is ready" in (Client(address, token, args.site).search(NEW_WORD) or "")
        finally:
            stop.set()
            server.terminate()
    report("before the refresh", [each for each in timed if each.ended < began])
    report(f"through the refresh of {took:.0f} s", [each for each in timed if each.ended >= began])
    print(f"server CPU: {cpu / len(timed) * 1000:.1f} ms a search")
    print(f"the added documents are {'found' if is_fresh else 'NOT found'}")
    return is_fresh and not any(each.failed for each in timed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--pause", type=float, default=0, help="mean seconds between questions")
    parser.add_argument("--site", action="store_true", help="ask /search in place of MCP")
    parser.add_argument("--nice", action="store_true", help="refresh at a low priority")
    args = parser.parse_args()
    asked = [each.text for each in questions.read(args.questions)]
    with TemporaryDirectory() as home:
        shutil.copytree(args.corpus, Path(home, "corpus"))
        sys.exit(not measure(Path(home), asked, args))


if __name__ == "__main__":
    main()
