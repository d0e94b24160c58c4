"""A stored file that is cut short, altered or deleted: readers say so, and a build mends it."""

import random
import re
import shutil
from pathlib import Path

import pytest
from sites import NOTES, Site, holding, jsonl, state

from corpusmap_pipeline import CorpusMapError, build, digests, open_map
from corpusmap_pipeline.interfaces.cli import main
from corpusmap_pipeline.storage import integrity
from corpusmap_pipeline.storage.manifest import MapFolder

pytestmark = pytest.mark.slow

SOURCES = '[sources.notes]\npath = "notes"\n[sources.rest]\npath = "rest"\n'
REST = {
    "rest/a.jsonl": jsonl({"_id": "a", "text": "Please ask Mira Osei about it."}),
    "rest/odd.bin": b"\0\1",
    "rest/deal.md": "The deal was signed by Anna Quorvex.",
}
RESTRICTION = 'restrict = { "deal.md" = ["hr"] }'


def cut(path: Path) -> None:
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def alter(path: Path) -> None:
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)


@pytest.fixture(scope="module")
def whole(tmp_path_factory: pytest.TempPathFactory) -> Site:
    site = Site(tmp_path_factory.mktemp("damage") / "home").write(NOTES | REST)
    site.configure(SOURCES)
    site.refresh()
    return site


@pytest.fixture
def site(whole: Site, tmp_path: Path) -> Site:
    return Site(shutil.copytree(whole.home, tmp_path / "home"))


def files(site: Site, entry: str) -> list[Path]:
    return MapFolder(site.map).paths(MapFolder(site.map).manifest(), entry)


def ids(site: Site) -> list[tuple[object, ...]]:
    return open_map(site.map).sql("SELECT anchor, entity_id FROM registry ORDER BY ALL").rows()


def test_a_refresh_mends_every_stored_file(site: Site, whole: Site) -> None:
    chance, expected = random.Random(0), state(whole.map)
    entries = sorted(MapFolder(site.map).manifest().files)
    chance.shuffle(entries)
    for turn in range(6):
        for path in sorted({path for entry in entries[turn::6] for path in files(site, entry)}):
            chance.choice([cut, alter, Path.unlink])(path)
        site.refresh()
        assert state(site.map) == expected, entries[turn::6]
        assert ids(site) == ids(whole)


def test_only_the_lost_work_is_done_again(site: Site) -> None:
    cut(files(site, "mentions:rest")[-1])
    report = site.refresh()
    assert (report["documents extracted"], report["documents indexed"]) == (2, 0)


@pytest.mark.parametrize("lost", ["registry", "names"])
def test_either_table_keeps_an_id_that_a_fresh_build_would_not_give(site: Site, lost: str) -> None:
    before = {entity for _, entity in ids(site)}
    site.write({f"notes/{n}.md": f"Order {n} was approved by Priya Lund." for n in range(4)})
    site.configure(f'{SOURCES}[corrections]\nmerge = [["Priya Lund", "Priya Raman"]]')
    site.refresh()
    inherited = dict(ids(site))["priyalund"]
    assert inherited in before
    files(site, lost)[0].unlink()
    site.refresh()
    assert dict(ids(site))["priyalund"] == inherited


def test_a_build_of_one_source_mends_another(site: Site, whole: Site) -> None:
    cut(files(site, "contents:rest")[0])
    site.build(sources=["notes"])
    assert state(site.map) == state(whole.map)


def test_without_the_list_of_written_files_old_pages_go_and_yours_stay(site: Site) -> None:
    (own := site.map / "entities/mine.md").write_text("Mine.")
    files(site, "written")[0].unlink()
    (site.corpus / "notes/loan.md").unlink()
    site.refresh()
    own.unlink()
    assert state(site.map) == state(site.rebuilt())


def test_a_map_without_any_table_still_loses_a_revoked_document(site: Site) -> None:
    site.write({"rest/b.jsonl": jsonl({"_id": "b", "text": "Ask Zelbrin."})}).refresh()
    shutil.rmtree(MapFolder(site.map).data)
    site.write({"rest/b.jsonl": jsonl({"_id": "b", "text": "Ask Zelbrin.", "readers": ["hr"]})})
    site.refresh()
    assert holding(site.map, "zelbrin") == []


@pytest.mark.parametrize("harm", [cut, Path.unlink])
def test_a_lost_manifest_loses_no_restriction(
    site: Site, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, harm
) -> None:
    site.config = site.config.rename(tmp_path / "home" / "elsewhere.toml")
    site.configure(SOURCES + RESTRICTION)
    site.refresh()
    monkeypatch.chdir(tmp_path)
    folder = MapFolder(site.map)
    harm(folder.published)
    summary = build(site.corpus, site.map)
    assert holding(site.map, "quorvex") == []
    assert summary.changes["documents added"] == 0

    for path in folder.published, folder.backup:
        harm(path)
    with pytest.raises(CorpusMapError, match="lost its manifest and the backup"):
        build(site.corpus, site.map)


def test_damaged_replies_are_dropped(site: Site) -> None:
    (replies := site.map / ".corpusmap/replies.sqlite").write_bytes(b"not a database" * 99)
    site.refresh()
    assert not replies.exists()


@pytest.mark.parametrize("harm", [cut, Path.unlink])
@pytest.mark.parametrize(
    ("entry", "command"),
    [
        ("links", ["sql", "FROM links"]),
        ("contents:rest", ["sql", "SELECT text FROM documents"]),
        ("search_graph", ["search", "loan"]),
        ("search_segments", ["search", "loan"]),
        ("", ["status"]),
    ],
)
def test_a_reader_says_in_one_line_what_to_run(
    site: Site, capsys: pytest.CaptureFixture[str], harm, entry: str, command: list[str]
) -> None:
    harm(files(site, entry)[0] if entry else MapFolder(site.map).published)
    assert main([*command, "--map", str(site.map)]) == 1
    assert re.fullmatch(r".*(damaged|missing).*run corpusmap build.*\n", capsys.readouterr().err)


def test_untouched_files_are_read_only_when_forced_or_after_a_week(
    site: Site, whole: Site, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(digests, "SETTLING_NS", 0)
    site.refresh()
    read = []
    monkeypatch.setattr(
        integrity, "of_file", lambda path: read.append(path) or digests.of_file(path)
    )
    site.refresh()
    assert read == []
    alter(altered := files(site, "links")[-1])
    site.refresh()
    assert (read, state(site.map)) == ([altered], state(whole.map))
    site.refresh(force=True)
    assert (forced := len(read)) > 20
    monkeypatch.setattr(integrity, "RECHECK_SECONDS", 0)
    site.refresh()
    assert len(read) > forced + 20
