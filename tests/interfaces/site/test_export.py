import stat
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from interfaces import corpora
from selectolax.lexbor import LexborHTMLParser

from corpusmap_pipeline import CorpusMapError, build, open_map
from corpusmap_pipeline.interfaces.cli import main
from corpusmap_pipeline.interfaces.site import export
from corpusmap_pipeline.interfaces.site.export import export_html


def contents(folder: Path) -> dict[Path, bytes]:
    return {each: each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def test_the_command_exports_every_page_and_prints_what_to_open(
    built: Path, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    assert main(["export", "html", str(tmp_path), "--map", str(built / "map")]) == 0
    assert (tmp_path / "index.html").as_uri() in capsys.readouterr().out
    found = open_map(built / "map")
    pages = found.table("registry")["page"].drop_nulls()
    assert all((tmp_path / page).with_suffix(".html").is_file() for page in pages)
    parsed = [LexborHTMLParser(each.read_text("utf-8")) for each in tmp_path.glob("documents/*")]
    exported = ["\n".join(line.text() for line in each.css(".lines li")) for each in parsed]
    assert sorted(exported) == sorted(each.text.rstrip("\n") for each in found.texts())


def test_every_link_stays_in_the_export_and_no_document_adds_an_element(built, tmp_path):
    export_html(built / "map", tmp_path)
    shown = ""
    for file in tmp_path.rglob("*.html"):
        html = LexborHTMLParser(file.read_text("utf-8"))
        assert not html.css("main :is(script, img, iframe, form, [onerror])"), file
        shown += html.css_first("main").text()
        for each in html.css("[href], [src], [action]"):
            given = each.attributes
            url = urlsplit(given.get("href") or given.get("src") or given["action"])
            if url.path and url.geturl() != "data:,":
                target = (file.parent / unquote(url.path)).resolve()
                assert not url.scheme and target.is_relative_to(tmp_path), file
                assert target.is_file(), file
    assert all(markup in shown for markup in corpora.MARKUP)


def test_a_merged_pages_file_leads_to_its_successor_until_that_goes(site):
    out, old = site.home / "site", site.home / "site/entities/person/tomas-novak.html"
    site.refresh()
    export_html(site.map, out)
    site.configure('[corrections]\nmerge = [["Mira Osei", "Tomas Novak"]]')
    site.refresh()
    for _ in range(2):
        export_html(site.map, out)
        assert "url=../../entities/person/mira-osei.html" in old.read_text("utf-8")
    site.configure('[corrections]\nsuppress = ["Mira Osei", "Tomas Novak"]')
    site.refresh()
    export_html(site.map, out)
    assert not old.exists()


def test_only_its_owner_can_read_an_export(built: Path, tmp_path: Path) -> None:
    tmp_path.chmod(0o755)
    index = export_html(built / "map", tmp_path)
    paths = tmp_path, tmp_path / "entities", tmp_path / "entities" / "person", index
    assert [stat.S_IMODE(each.stat().st_mode) for each in paths] == [0o700, 0o700, 0o700, 0o600]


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
    (site / "entities").symlink_to(tmp_path)
    with pytest.raises(CorpusMapError, match="entities was not written by an export"):
        export_html(built / "map", site)


def test_an_edited_ledger_removes_nothing_outside_the_export(built: Path, tmp_path: Path) -> None:
    corpora.write(tmp_path, {"site/.corpusmap": '{"exported": ["../kept"]}', "kept": "mine"})
    export_html(built / "map", tmp_path / "site")
    assert (tmp_path / "kept").exists()


def test_an_export_in_the_corpus_is_not_read_and_is_replaced_cleanly(home: Path) -> None:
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


def test_workers_write_what_one_process_does(built, tmp_path, monkeypatch):
    export_html(built / "map", tmp_path / "alone")
    monkeypatch.setattr(export, "WORTH_WORKERS", 0)
    export_html(built / "map", tmp_path / "shared")
    alone, shared = (sorted(contents(tmp_path / each).items()) for each in ("alone", "shared"))
    assert [data for _, data in alone] == [data for _, data in shared]
