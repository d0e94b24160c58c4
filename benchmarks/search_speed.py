"""Time searches of a built map: whole processes, and warm queries.

    python benchmarks/search_speed.py MAP [QUESTIONS]

With no file of questions, runs of words from the map's own documents are asked.
"""

import argparse
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.evaluation import questions

PROCESSES = 20
QUERIES = 200


def sampled(opened: Map) -> list[str]:
    index, chance, asked = opened.index, random.Random(0), []
    for _ in range(QUERIES):
        words = index.stored(chance.randrange(len(index.doc_id))).split()
        start = chance.randrange(len(words) or 1)
        asked.append(" ".join(words[start : start + chance.randint(3, 25)]) + "?")
    return asked


def cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def report(label: str, search: Callable[[str], object], asked: list[str]) -> None:
    times = []
    for question in asked:
        before = time.perf_counter(), cpu()
        search(question)
        times.append(np.subtract((time.perf_counter(), cpu()), before))
    (wall, used), (slow_wall, slow_used) = 1000 * np.percentile(times, [50, 95], axis=0)
    print(
        f"{label}: median {wall:.0f} ms (CPU {used:.0f}), "
        f"95th percentile {slow_wall:.0f} ms (CPU {slow_used:.0f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("map", type=Path)
    parser.add_argument("questions", type=Path, nargs="?")
    args = parser.parse_args()
    opened = Map(args.map)
    asked = (
        [each.text for each in questions.read(args.questions)]
        if args.questions
        else sampled(opened)
    )
    command = [sys.executable, "-m", "corpusmap_pipeline", "search", "--map", str(args.map), "--"]
    report(
        "whole process",
        lambda question: subprocess.run([*command, question], check=True, capture_output=True),
        asked[:PROCESSES],
    )
    report("warm query", lambda question: str(opened.search(question)), asked)


if __name__ == "__main__":
    main()
