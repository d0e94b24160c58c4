"""Starts Dagster's UI and daemon on the instance that `corpusmap build` records its runs in."""

import os
import signal
import socket
import subprocess
import sys

from corpusmap_pipeline import definitions
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.project import Project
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
    named = {
        "CORPUSMAP_CORPUS": project.corpus,
        "CORPUSMAP_MAP": project.folder.root,
        "CORPUSMAP_CONFIG": project.config,
        "DAGSTER_HOME": definitions.prepare_instance(project),
    }
    workspace = project.instance / "workspace.yaml"
    workspace.write_bytes(definitions.shipped("workspace.yaml"))
    print(f"Dagster's UI is starting at http://{HOST}:{port}; stop it with Ctrl-C", flush=True)
    command = [
        "dev",
        "--host",
        HOST,
        "--port",
        str(port),
        "-w",
        str(workspace),
        "--log-level",
        "warning",
    ]
    with subprocess.Popen(
        [sys.executable, "-W", "ignore", "-m", "dagster", *command],
        env=os.environ | {name: str(value or "") for name, value in named.items()},
        cwd=project.instance,  # where no .env of another project can redirect it
        start_new_session=True,
        # A shell's background job ignores interrupts, and Dagster stops cleanly only on one.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as dagster:
        for stop in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(stop, lambda *_: dagster.send_signal(signal.SIGINT))
    if dagster.returncode > 0:
        raise CorpusMapError(f"Dagster stopped with status {dagster.returncode}")
