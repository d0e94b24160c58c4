"""The Dagster instance in which `build` and `ui` record a project's runs."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import dagster as dg
from dagster._core.instance import InstanceRef
from sqlalchemy.exc import DBAPIError

from corpusmap_pipeline.assets import history
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.orchestration.connections import PooledEventLog
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.storage.manifest import write_durably

_KEY = re.compile(r"^(\w+):", re.MULTILINE)


@contextmanager
def instance_home(project: Project) -> Iterator[str]:
    """The folder of the project's instance, set up, under a name that Dagster can use."""
    project.instance.mkdir(mode=0o700, exist_ok=True)
    history.drop_old_events(project.instance)
    _add_missing_settings(project.instance / "dagster.yaml")
    if not set("[?%") & set(str(project.instance)):
        yield str(project.instance)
        return
    # Dagster reads the path as a glob and as a URL. It would miss that telemetry is off.
    with TemporaryDirectory() as folder:
        (link := Path(folder, "dagster")).symlink_to(project.instance, target_is_directory=True)
        yield str(link)


@contextmanager
def open_instance(project: Project) -> Iterator[dg.DagsterInstance]:
    try:
        with instance_home(project) as home, dg.DagsterInstance.from_ref(_ref(home)) as instance:
            yield instance
    except (DBAPIError, sqlite3.Error) as error:
        raise CorpusMapError(
            f"{project.instance}: cannot record the run ({getattr(error, 'orig', error)}); "
            "free some disk space, or delete this folder to start a new history of runs"
        ) from None


def _ref(home: str) -> InstanceRef:
    """The instance's settings, with the faster event log unless they name another storage."""
    if {"storage", "event_log_storage"} & {
        *_KEY.findall(Path(home, "dagster.yaml").read_text("utf-8"))
    }:
        return InstanceRef.from_dir(home)
    log = {"module": PooledEventLog.__module__, "class": PooledEventLog.__name__}
    config = {"base_dir": str(Path(home, "history", "runs"))}
    return InstanceRef.from_dir(home, overrides={"event_log_storage": {**log, "config": config}})


def shipped(name: str) -> bytes:
    return (files("corpusmap_pipeline.templates") / name).read_bytes()


def _add_missing_settings(settings: Path) -> None:
    """Add each paragraph of the shipped settings whose key the file lacks. The rest is kept."""
    own = settings.read_text("utf-8") if settings.exists() else ""
    paragraphs = re.split(r"(?:\r?\n){2}", shipped("dagster.yaml").decode().strip())
    keys = set(_KEY.findall(own))
    if missing := [each for each in paragraphs if keys.isdisjoint(_KEY.findall(each))]:
        write_durably(settings, "\n\n".join([own.strip(), *missing]).lstrip().encode() + b"\n")
