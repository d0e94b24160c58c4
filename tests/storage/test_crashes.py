"""A build that is killed, runs out of disk or meets another leaves a map that the next mends."""

import random
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import dagster as dg
import pytest
from sites import NOTES, QUESTIONS, TABLES, Site, holding, jsonl, plain_files, state

from corpusmap_pipeline import CorpusMapError, open_map
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, open_run
from corpusmap_pipeline.storage import sql
from corpusmap_pipeline.storage.manifest import MapFolder

# The real command, which kills itself as it is about to put a chosen file in place.
KILLED_BUILD = """
import os, signal, sys
from corpusmap_pipeline.interfaces.cli import main

def watch(event, arguments):
    if event == "os.rename" and sys.argv[1] in str(arguments[1]):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
main(["build"])
"""
ADDED = {"a.jsonl": jsonl(*({"_id": n, "text": f"Ask Anna Lund about {n}."} for n in "abcdef"))}
# By the file that a stage writes: how many documents the next run must still extract.
KILLED_AT = {
    "data/contents-": 6,
    "data/extracted-": 6,
    "data/types-": 0,
    "data/registry-": 0,
    "data/links-": 0,
    "data/graph-": 0,
    "entities/person/anna-lund.md": 0,
    "manifest.json": 0,
}


@pytest.fixture(scope="module")
def last_night(tmp_path_factory: pytest.TempPathFactory) -> tuple[Site, object]:
    """A built map whose corpus has since changed, and what a refresh must make of it."""
    site = Site(tmp_path_factory.mktemp("crashes") / "home").write(NOTES)
    site.build()
    site.write(ADDED)
    (site.corpus / "notes/loan.md").unlink()
    unharmed = Site(shutil.copytree(site.home, site.home.with_name("unharmed")))
    unharmed.refresh()
    return site, state(unharmed.map)


@pytest.fixture
def changed(last_night: tuple[Site, object], tmp_path: Path) -> Site:
    return Site(shutil.copytree(last_night[0].home, tmp_path / "home"))


def replies(site: Site) -> list[object]:
    whole = state(site.map)
    return [whole[each] for each in (*TABLES, *QUESTIONS)]


def kill_build(site: Site, at: str) -> None:
    killed = subprocess.run([sys.executable, "-c", KILLED_BUILD, at], cwd=site.home)
    assert killed.returncode == -signal.SIGKILL


@pytest.mark.system
@pytest.mark.parametrize("at", KILLED_AT)
def test_a_build_killed_in_any_stage_is_finished_by_the_next(
    changed: Site, last_night: tuple[Site, dict[str, object]], at: str
) -> None:
    before, old = replies(changed), state(changed.map)
    kill_build(changed, at)
    assert replies(changed) == before
    for name, path in plain_files(changed.map).items():
        assert path.read_text(encoding="utf-8") in (old.get(name), last_night[1].get(name))
    assert changed.refresh()["documents extracted"] == KILLED_AT[at]
    assert state(changed.map) == last_night[1]


@pytest.mark.system
def test_a_revocation_outlives_a_kill_at_the_last_moment(changed: Site) -> None:
    changed.configure('[sources.corpus]\npath = "."\nrestrict = { "audit.md" = ["hr"] }')
    kill_build(changed, "manifest.json")
    changed.build()
    assert holding(changed.map, "An audit of") == []


def test_a_killed_first_build_is_finished_and_its_run_marked_as_failed(site: Site) -> None:
    site.write(ADDED)
    kill_build(site, "entities/person/mira-osei.md")
    (site.corpus / "a.jsonl").unlink()
    site.build()
    assert state(site.map) == state(site.rebuilt())
    with dg.DagsterInstance.from_config(str(site.map / ".corpusmap/dagster")) as instance:
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS", "FAILURE"]


@pytest.mark.system
@pytest.mark.parametrize("room", [4_000, 1_000_000], ids=["for Dagster", "for a table"])
def test_a_full_disk_gives_one_line_and_leaves_the_map_readable(changed: Site, room: int) -> None:
    changed.write({"large.txt": random.Random(0).randbytes(700_000).hex(" ", 40)})
    before = replies(changed)
    full = changed.command(
        "build", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert (full.returncode, len(full.stderr.splitlines())) == (1, 1), full.stderr
    assert replies(changed) == before
    changed.build()
    assert state(changed.map) == state(changed.rebuilt())


def test_a_second_writer_stops_and_readers_go_on(changed: Site) -> None:
    with open_run(locate(None, changed.map), Options()):
        with pytest.raises(CorpusMapError, match="another build is writing"):
            changed.build()
        assert changed.doc_ids() == set(NOTES)


def test_a_reader_neither_blocks_a_build_nor_sees_mixed_tables(changed: Site) -> None:
    query = (
        "SELECT doc_id, count(entity_id) FROM documents LEFT JOIN links USING (doc_id) GROUP BY 1"
    )
    seen = []

    def look(*_: object) -> None:
        seen.append(dict(open_map(changed.map).sql(query).rows()))

    with sql.connect(MapFolder(changed.map)) as open_shell:
        look()
        changed.build(progress=look)
        assert dict(open_shell.sql(query).iter_rows()) == seen[0]
    assert len(seen) > 3
    assert all(each == seen[0] for each in seen)
    assert "a" in changed.doc_ids()
