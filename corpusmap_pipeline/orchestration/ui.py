"""Starts Dagster's UI and daemon on the instance that `corpusmap build` records its runs in."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import dagster as dg
import psutil
from dagster_shared.ipc import interrupt_ipc_subprocess, open_ipc_subprocess

from corpusmap_pipeline import definitions
from corpusmap_pipeline.assets import liveness
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.orchestration.instance import instance_home, open_instance, shipped
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.storage.staging import claim

HOST = "127.0.0.1"
STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # no system has them all
IN_PROGRESS = (
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
)


def serve(project: Project, port: int) -> None:
    """Runs the UI and the daemon until interrupted."""
    definitions.definitions(project)  # a mistake in the settings shows here, not in a browser
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError):
        raise CorpusMapError(f"port {port} is not free; choose another with --port") from None
    claim(project.folder)
    named = {"CORPUS": project.corpus, "MAP": project.folder.root, "CONFIG": project.config}
    environment = {f"CORPUSMAP_{name}": str(path or "") for name, path in named.items()}
    with instance_home(project) as home:
        Path(home, "workspace.yaml").write_bytes(shipped("workspace.yaml"))
        _cancel_dead_runs(project)
        print(f"Dagster's UI is starting at http://{HOST}:{port}; stop it with Ctrl-C", flush=True)
        status = _dagster_dev(port, home, {**os.environ, **environment, "DAGSTER_HOME": home})
        _cancel_dead_runs(project)
    if status > 0:
        raise CorpusMapError(f"Dagster stopped with status {status}")


def _cancel_dead_runs(project: Project) -> None:
    """Cancels the runs whose process is gone. Call it only while the daemon is stopped."""
    folders = [each.folder for each in project.with_audiences()]
    with open_instance(project) as instance:
        for found in instance.get_runs(dg.RunsFilter(statuses=IN_PROGRESS)):
            if any(liveness.is_alive(folder, found.run_id) for folder in folders):
                continue
            # A build may have ended since it was listed.
            if (run := instance.get_run_by_id(found.run_id)) and not run.is_finished:
                instance.report_run_canceled(run, "Its process was stopped. Run it again.")


def _dagster_dev(port: int, home: str, environment: dict[str, str]) -> int:
    command = ["dev", "-h", HOST, "-p", str(port), "-w", "workspace.yaml", "--log-level", "warning"]
    # Dagster stops cleanly only on an interrupt. A shell's background job ignores those, and so
    # would its children, unless it has a handler when they start.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    dagster = open_ipc_subprocess(
        [sys.executable, "-W", "ignore", "-m", "dagster", *command],
        env=environment,
        cwd=home,  # where no .env of another project can redirect it
        start_new_session=True,  # so that Ctrl-C reaches it once, from here
    )
    for name in filter(vars(signal).__contains__, STOP_SIGNALS):
        signal.signal(getattr(signal, name), lambda *_: interrupt_ipc_subprocess(dagster))
    # Its code server and runs would outlive it. The next run takes up the work of these.
    left = _wait(dagster)
    for process in left:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(left, timeout=5)
    return int(dagster.returncode)


def _wait(child: "subprocess.Popen[bytes]") -> list[psutil.Process]:
    """Wait for the child to end, and return its descendants that still run."""
    family = {psutil.Process(child.pid)}
    while True:
        with suppress(subprocess.TimeoutExpired):
            child.wait(timeout=1)
        known, family = sorted(family, key=lambda process: process.pid), set()
        for process in known:
            with suppress(psutil.NoSuchProcess):
                if process not in family and process.is_running():
                    family |= {process, *process.children(recursive=True)}
        if child.returncode is not None:
            return list(family)
