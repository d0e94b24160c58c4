"""`init`, `build`, `status` and `sql`, and the one line that each mistake gets."""

import asyncio
import gc
import json
import re
import shlex
import warnings
from collections.abc import Callable

import pytest
from sites import NOTES, Site

from corpusmap_pipeline import settings
from corpusmap_pipeline.interfaces.cli import main

Command = Callable[[str], str]


@pytest.fixture
def command(capsys: pytest.CaptureFixture[str]) -> Command:
    def run(line: str) -> str:
        assert main(shlex.split(line)) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("line", "toml", "said"),
    [
        ("build nowhere", None, "nowhere: no such folder"),
        ("build", None, "no corpus named"),
        ("build empty", None, "no readable document"),
        ("build corpus --map corpus/notes", None, "is not empty and is not a map"),
        ("build corpus --map corpus/notes/loan.md", None, "is not empty and is not a map"),
        ("build corpus --map .", None, "give --map a folder of its own"),
        ("build corpus --config none.toml", None, "cannot read the settings"),
        ("build", "[sources", "corpusmap.toml: "),
        ("build", '[sources.a]\npath = "."\nreader = []', 'did you mean "readers"?'),
        ("build", "grace_hours = -1", "grace_hours"),
        ("build", '[sources.a]\npath = "nowhere"', "no such folder"),
        ("build", '[sources.a]\npath = "."\nexclude = ["!"]', "pattern"),
        ("build --catalog none.yaml", "", "none.yaml"),
        ("build --source corpsu", "", 'did you mean "corpus"?'),
        ("build --audience hr", "", "no [audiences.hr]"),
        ("build --extractor rule", "", 'did you mean "rules"?'),
        ("build --force --since yesterday", "", "is not a date"),
        ("build --since 2026-01-01", "", "add --force"),
        ("build --force --since 2026-03-02 --until 2026-03-01", "", "is after until"),
        ("ui", '[schedule]\ncron = "nightly"', "[schedule]"),
        ("ui", '[schedule]\ntimezone = "Mars/Olympus"', "[schedule]"),
        ("ui --port 99999", "", "--port"),
        ("status", "", "no map has been built"),
        ("search x", "", "no map has been built"),
        ("sql 'FROM documents'", "", "no map has been built"),
        ("init nowhere", None, "no such folder"),
        ("init corpus", "", "exists already"),
    ],
)
def test_a_mistake_gets_one_clear_line(
    site: Site, capsys: pytest.CaptureFixture[str], line: str, toml: str | None, said: str
) -> None:
    (site.home / "empty").mkdir()
    site.config.unlink()
    if toml is not None:
        site.configure(toml)
    assert main(shlex.split(line)) == 1
    (error,) = capsys.readouterr().err.splitlines()
    assert said in error


def test_init_then_build_then_status(site: Site, command: Command) -> None:
    site.config.unlink()
    site.write({"Büro & Co/a.md": "Ask Mira Osei.", "loose.md": "Loose.", "a.bin": "?"})
    assert "buro-co, notes, other" in command("init corpus")
    assert "8 documents added" in command("build")
    (site.corpus / "loose.md").write_text("Edited.")
    (site.corpus / "notes/loan.md").unlink()
    site.refresh()
    status = command("status")
    assert "format 2" in status
    assert "1 document changed, 1 document removed, 2 pages removed" in status
    assert "1 skipped" in status


def test_every_example_in_the_first_settings_is_valid(site: Site, command: Command) -> None:
    site.config.unlink()
    command("init corpus")
    site.config.write_text(re.sub(r"(?m)^# (?=\[|\w+ = )", "", site.config.read_text()))
    assert settings.load(site.config).audiences["hr"].groups == ["hr"]


def test_sql_only_reads_the_map_and_writes_no_formula(site: Site, command: Command) -> None:
    site.refresh()
    count = command("sql --format jsonl 'SELECT count(*) AS n FROM documents'")
    assert json.loads(count) == {"n": len(NOTES)}
    assert command("sql --format csv \"SELECT '=1+1' AS a, -1 AS b\"") == "a,b\n'=1+1,-1\n"
    for query in "DROP VIEW documents", "FROM read_text('corpusmap.toml')", "SELEC":
        assert main(["sql", query]) == 1


def test_build_gives_no_warning_inside_a_running_event_loop(site: Site) -> None:
    async def cell() -> int:
        return site.build().counts["documents"]

    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        assert asyncio.run(cell()) == len(NOTES)
        gc.collect()
    assert [str(each.message) for each in raised] == []
