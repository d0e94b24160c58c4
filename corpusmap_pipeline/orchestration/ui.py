"""Starts Dagster's UI and daemon on the instance that `corpusmap build` records its runs in."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from corpusmap_pipeline import definitions
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.storage.staging import claim

HOST = "127.0.0.1"


def serve(project: Project, port: int) -> None:
    """Until interrupted."""
    definitions.definitions(project)  # a mistake in the settings shows here, not in a browser
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError):
        raise CorpusMapError(f"port {port} is not free; choose another with --port") from None
    claim(project.folder)
    named = {"CORPUS": project.corpus, "MAP": project.folder.root, "CONFIG": project.config}
    environment = {f"CORPUSMAP_{name}": str(path or "") for name, path in named.items()}
    with definitions.instance_home(project) as home:
        Path(home, "workspace.yaml").write_bytes(definitions.shipped("workspace.yaml"))
        print(f"Dagster's UI is starting at http://{HOST}:{port}; stop it with Ctrl-C", flush=True)
        status = _dagster_dev(port, home, {**os.environ, **environment, "DAGSTER_HOME": home})
    if status > 0:
        raise CorpusMapError(f"Dagster stopped with status {status}")


def _dagster_dev(port: int, home: str, environment: dict[str, str]) -> int:
    command = ["dev", "-h", HOST, "-p", str(port), "-w", "workspace.yaml", "--log-level", "warning"]
    with subprocess.Popen(
        [sys.executable, "-W", "ignore", "-m", "dagster", *command],
        env=environment,
        cwd=home,  # where no .env of another project can redirect it
        start_new_session=True,
        # A shell's background job ignores interrupts, and Dagster stops cleanly only on one.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as dagster:
        for stop in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(stop, lambda *_: dagster.send_signal(signal.SIGINT))
    # Its code server outlives it otherwise. The next run finishes one that this cuts short.
    with suppress(ProcessLookupError):
        os.killpg(dagster.pid, signal.SIGKILL)
    return dagster.returncode
