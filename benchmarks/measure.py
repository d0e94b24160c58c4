"""Runs a command and measures all its processes together. Linux only."""

import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass
class Measure:
    wall: float
    cpu: float
    megabytes: float  # the peak of the sum over the process and its workers
    output: str

    def __str__(self):
        return f"{self.wall:.1f} s, {self.cpu:.1f} CPU s, {self.megabytes:.0f} MB"

    def against(self, other):
        return f"{self.wall / other.wall:.0%} of the time, {self.cpu / other.cpu:.0%} of the CPU"


def measured(*command):
    peak, ended = 0, threading.Event()

    def watch(process):
        nonlocal peak
        while not ended.wait(0.2):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))

    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, used = time.perf_counter(), cpu()
    child = subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True)
    threading.Thread(target=watch, args=[psutil.Process(child.pid)], daemon=True).start()
    output, _ = child.communicate()
    ended.set()
    if child.returncode:
        sys.exit(f"{command[:2]} exited with {child.returncode}")
    return Measure(time.perf_counter() - started, cpu() - used, peak / 2**20, output)


def corpusmap(*arguments):
    return measured(Path(sys.executable).with_name("corpusmap"), *arguments)


def python(program, *arguments):
    return measured(sys.executable, "-c", program, *arguments)
