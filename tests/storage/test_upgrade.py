"""A map that commit 3ad18d1 wrote, under today's code. make_format_1.py says what it holds."""

import re
import shutil
import sqlite3
import tarfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import dagster as dg
import polars as pl
import pytest
from models.scripted import Scripted
from refreshing import refresh_all
from sites import holding, plain_files

from corpusmap_pipeline import CorpusMapError, build, open_map
from corpusmap_pipeline.interfaces.cli import main
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, open_run
from corpusmap_pipeline.storage import recovery
from corpusmap_pipeline.storage.manifest import FORMAT, MapFolder
from corpusmap_pipeline.storage.tables import Table

MAP, SETTINGS = Path("corpus-map"), Path("settings/map.toml")
HISTORY = MAP / ".corpusmap/dagster"
PEOPLE = ["Ilse Brandt", "Priya Raman", "Tomas Novak"]


@pytest.fixture(autouse=True)
def server(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Scripted]:
    """The old map in the current folder, with settings that name this server."""
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    with Scripted() as server:
        SETTINGS.write_text(re.sub('http://[^"]+', server.url, SETTINGS.read_text()))
        yield server


def ids(root: Path = MAP) -> dict[str, str]:
    return dict(open_map(root).sql("SELECT name, entity_id FROM registry").rows())


def count(query: str) -> int:
    return open_map(MAP).sql(f"SELECT count(*) FROM {query}").item()


def restrict_the_deal() -> None:
    rule = 'path = "notes"\nrestrict = { "deal.md" = ["hr"] }'
    SETTINGS.write_text(SETTINGS.read_text().replace('path = "notes"', rule))


def run_ids() -> set[str]:
    with dg.DagsterInstance.from_config(str(HISTORY.resolve())) as instance:
        return {run.run_id for run in instance.get_runs() if run.is_success}


def cached() -> set[bytes]:
    with closing(sqlite3.connect(MAP / ".corpusmap/replies.sqlite")) as connection:
        return {key for (key,) in connection.execute("SELECT key FROM replies")}


def test_a_build_keeps_ids_catalog_corrections_replies_and_runs(server: Scripted) -> None:
    assert MapFolder(MAP).manifest().format == 1 and holding(HISTORY, "Ilse Varga")
    old_ids, old_runs, old_replies = ids(), run_ids(), cached()
    assert (len(old_runs), len(old_replies)) == (2, 2)
    summary = build(sources=["notes"])

    assert MapFolder(MAP).manifest().format == FORMAT
    assert [ids()[name] for name in PEOPLE] == [old_ids[name] for name in PEOPLE]
    assert "vessel" in open_map(MAP).table("catalog")["name"]
    assert count("names WHERE entity_id = '{}'".format(ids()["Ilse Brandt"])) >= 2
    assert "Ilse Varga" not in ids()
    assert (server.requests, cached()) == ([], old_replies)
    assert old_runs < run_ids() and not holding(HISTORY, "Ilse")
    assert summary.changes["documents added"] == summary.changes["documents removed"] == 0
    assert "loan.md" in str(open_map(MAP).search("who approved the loan"))

    with open_run(locate(None, "fresh", SETTINGS, catalog="types.yaml"), Options()) as run:
        refresh_all(run)
    assert ids(Path("fresh"))["Ilse Brandt"] != old_ids["Ilse Brandt"]
    fresh, upgraded = (
        {name: path.read_bytes() for name, path in plain_files(root).items()}
        for root in (Path("fresh"), MAP)
    )
    assert upgraded == fresh


def test_before_the_build_a_command_works_or_says_what_to_run(
    capsys: pytest.CaptureFixture[str],
) -> None:
    for command, shown in {
        ("sql", "SELECT surface FROM occurrences JOIN registry USING (entity_id)"): "Ilse Varga",
        ("status",): "format 1",
        ("catalog",): "vessel",
    }.items():
        assert main([*command]) == 0
        assert shown in capsys.readouterr().out
    for command in (
        ("sql", "FROM sections"),
        ("search", "loan"),
        ("show", "Ilse Brandt"),
        ("why", "Ilse Varga"),
        ("export", "html", "site"),
    ):
        status, said = main([*command]), capsys.readouterr()
        assert not status or re.fullmatch(r".*run corpusmap build.*\n", said.err), command
        assert status or said.out


def test_the_first_build_stops_at_a_missing_source() -> None:
    shutil.rmtree("corpus/letters")
    with pytest.raises(CorpusMapError, match=r"letters.* is missing"):
        build()
    assert (MapFolder(MAP).manifest().format, count("documents")) == (1, 9)


def test_the_first_build_removes_a_revoked_document_even_if_it_must_fail() -> None:
    assert holding(MAP, "quorvex")
    shutil.rmtree("corpus/letters")
    restrict_the_deal()
    with pytest.raises(CorpusMapError, match="revoked documents were removed"):
        build()
    assert holding(MAP, "quorvex") == []
    assert count("documents") == 8
    assert "loan.md" in str(open_map(MAP).search("who approved the loan"))


def test_a_table_of_any_older_shape_gets_the_declared_columns(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    kinds = {
        "anchor": pl.String,
        "name": pl.List(pl.Struct({"text": pl.String})),
        "note": pl.String,
        "weight": pl.Float32,
        "tags": pl.List(pl.String),
        "digest": pl.UInt64,
    }
    changed = Table("registry", "", (), {name: (kind, "") for name, kind in kinds.items()})
    monkeypatch.setattr(recovery, "CARRIED_OVER", [changed])
    anchors = open_map(MAP).table("registry")["anchor"]
    with open_run(locate(), Options()) as run:
        found = run.staging.read(changed)
    assert found.schema == changed.schema
    assert sorted(found["anchor"]) == sorted(anchors)
    assert found["digest"].is_unique().all()


def test_the_first_build_sees_a_file_that_was_renamed_behind_a_restriction() -> None:
    Path("corpus/letters/loan.md").replace("corpus/notes/deal.md")
    shutil.rmtree("corpus/letters")
    restrict_the_deal()
    with pytest.raises(CorpusMapError, match="revoked documents were removed"):
        build()
    assert holding(MAP, "The loan was approved") == []
