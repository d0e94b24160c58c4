import json
import stat
from pathlib import Path
from typing import Any

import pytest
from interfaces import corpora

from corpusmap_pipeline import CorpusMapError, build, open_map
from corpusmap_pipeline.interfaces.cli import main
from corpusmap_pipeline.interfaces.site import export
from corpusmap_pipeline.interfaces.site.export import export_html


def data(site: Path, name: str) -> Any:
    script = (site / "data" / f"{name}.js").read_text(encoding="utf-8")
    return json.loads(script.partition(",")[2].removesuffix(");\n"))


def contents(folder: Path) -> dict[Path, bytes]:
    return {each: each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def test_the_command_exports_every_page_and_prints_what_to_open(
    built: Path, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    assert main(["export", "html", str(tmp_path), "--map", str(built / "map")]) == 0
    assert (tmp_path / "index.html").as_uri() in capsys.readouterr().out
    expected = open_map(built / "map").sql(
        "SELECT page, count(DISTINCT unit) FROM registry JOIN links USING (entity_id) "
        "JOIN documents USING (doc_id) WHERE page IS NOT NULL GROUP BY page"
    )
    exported = {page: count for page, *_, count, _ in data(tmp_path, "index")["entities"]}
    assert exported == dict(expected.iter_rows())


def test_only_its_owner_can_read_an_export(built: Path, tmp_path: Path) -> None:
    tmp_path.chmod(0o755)
    index = export_html(built / "map", tmp_path)
    modes = [stat.S_IMODE(each.stat().st_mode) for each in (tmp_path, tmp_path / "data", index)]
    assert modes == [0o700, 0o700, 0o600]


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("corpus", "not an earlier export"),
        ("corpusmap.toml", "is a file"),
        ("map", "in the map's folder"),
        ("map/site", "in the map's folder"),
    ],
)
def test_a_place_that_is_in_use_is_refused_and_left_alone(home: Path, out: str, cause: str) -> None:
    before = contents(home)
    with pytest.raises(CorpusMapError, match=cause):
        export_html(home / "map", home / out)
    assert contents(home) == before


def test_another_map_is_not_taken_for_an_earlier_export(built: Path, home: Path) -> None:
    with pytest.raises(CorpusMapError, match="not an earlier export"):
        export_html(built / "map", home / "map")


def test_a_file_or_link_in_the_way_is_not_replaced(built: Path, tmp_path: Path) -> None:
    site = corpora.write(
        tmp_path / "site", {".corpusmap": '{"exported": []}', "index.html": "mine"}
    )
    with pytest.raises(CorpusMapError, match=r"index\.html was not written by an export"):
        export_html(built / "map", site)
    (site / "index.html").unlink()
    (site / "data").symlink_to(tmp_path)
    with pytest.raises(CorpusMapError, match="data was not written by an export"):
        export_html(built / "map", site)


def test_an_edited_ledger_removes_nothing_outside_the_export(built: Path, tmp_path: Path) -> None:
    corpora.write(tmp_path, {"site/.corpusmap": '{"exported": ["../kept"]}', "kept": "mine"})
    export_html(built / "map", tmp_path / "site")
    assert (tmp_path / "kept").exists()


def test_an_export_in_the_corpus_is_not_read_and_is_replaced_cleanly(
    home: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(export, "ENTITIES_IN_A_FILE", 1)
    site = home / "corpus" / "site"
    export_html(home / "map", site)
    before = contents(site)
    assert any(b"Lindqvist" in each for each in before.values())
    corpora.write(site, {"data/mine.js": "// mine", "notes.md": "About Frostline."})
    for note in (home / "corpus" / "extra").iterdir():
        note.unlink()

    build(map_dir=home / "map")
    export_html(home / "map", site)

    found = open_map(home / "map")
    assert not any(file.startswith("site") for file in found.table("documents")["file"])
    assert not any(path.startswith("site") for path in found.table("skipped")["path"])
    after = contents(site)
    assert not any(b"Lindqvist" in each for each in after.values())
    assert before.keys() - after.keys()
    assert after.keys() - before.keys() == {site / "data" / "mine.js", site / "notes.md"}


def test_a_missing_page_is_an_error_that_leaves_no_export(home: Path) -> None:
    next(home.glob("map/entities/*/frostline.md")).unlink()
    with pytest.raises(CorpusMapError, match="run corpusmap build"):
        export_html(home / "map", home / "site")
    assert not (home / "site").exists()


def test_the_review_lists_inferences_and_unresolved_names(built: Path, tmp_path: Path) -> None:
    export_html(built / "map", tmp_path)
    offered = {
        (section, doubt["name"]): [
            (each["setting"], *each["names"]) for each in doubt["corrections"]
        ]
        for section, doubts in data(tmp_path, "review").items()
        for doubt in doubts
    }
    assert next(iter(offered)) == ("merged", "Maria Lindqivst")
    assert offered["merged", "Lindqvist"] == [("keep_apart", "Lindqvist", "Maria Lindqvist")]
    assert offered["merged", "RRB"] == [("keep_apart", "RRB", "Release Review Board")]
    assert offered["shared", "Daniel Okafor"] == [
        ("merge", "Daniel Okafor", "E-103"),
        ("merge", "Daniel Okafor", "E-109"),
        ("merge", "Daniel Okafor", "E-103", "E-109"),
    ]
    assert offered["rejected", "Maria"] == [
        ("merge", "Maria Lindqvist", "Maria"),
        ("entities", "Maria"),
    ]
    assert ("merged", "CUST-31") not in offered, "a directory's ids are no inference"
