"""Sources as they really come: missing, shrunken, oddly named, or with files that do not open."""

import builtins
import errno
import io
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pytest
from sites import NOTES, Site, jsonl, state

from corpusmap_pipeline import CorpusMapError, build, open_map


@contextmanager
def failing(path: Path) -> Iterator[None]:
    """Permissions would not stop a test that runs as root."""

    def guarded(real: Any) -> Any:
        def call(target: Any = ".", *arguments: Any, **options: Any) -> Any:
            if str(target) == str(path):
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            return real(target, *arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for module, name in (builtins, "open"), (io, "open"), (os, "scandir"):
            patch.setattr(module, name, guarded(getattr(module, name)))
        yield


def skipped(site: Site) -> dict[str, str]:
    return dict(open_map(site.map).sql("SELECT path, reason FROM skipped").rows())


@pytest.mark.parametrize(("left", "complaint"), [(0, "is missing"), (2, "has lost 4 of its 6")])
def test_a_great_loss_stops_the_run_until_it_is_confirmed(
    site: Site, left: int, complaint: str
) -> None:
    site.refresh()
    before = state(site.map)
    shutil.rmtree(site.corpus)
    site.write(kept := dict(list(NOTES.items())[:left]))
    with pytest.raises(CorpusMapError, match=f"{complaint}.*--allow-deletions"):
        site.refresh()
    assert state(site.map) == before
    site.refresh(allow_deletions=True)
    assert site.doc_ids() == set(kept)


@pytest.mark.parametrize("name", ["notes/loan.md", "notes"])
def test_what_does_not_open_tonight_keeps_last_nights_text(site: Site, name: str) -> None:
    site.refresh()
    before = state(site.map)
    with failing(site.corpus / name):
        site.refresh()
        site.refresh()
    assert site.doc_ids() == set(NOTES)
    assert [path.rstrip("/") for path in skipped(site)] == [name]
    site.refresh()
    assert state(site.map) == before


def test_it_is_left_out_instead_where_the_source_carries_restrictions(site: Site) -> None:
    mixed = jsonl({"_id": "a", "text": "Open."}, {"_id": "b", "text": "Shut.", "readers": ["hr"]})
    site.write({"mixed.jsonl": mixed}).refresh()
    with failing(site.corpus / "mixed.jsonl"):
        site.refresh()
    assert (site.doc_ids(), list(skipped(site))) == (set(NOTES), ["mixed.jsonl"])


def test_a_reader_that_hangs_or_crashes_costs_only_its_file(
    site: Site, monkeypatch: pytest.MonkeyPatch
) -> None:
    (libraries := site.home / "libraries").mkdir()
    (libraries / "pypdfium2.py").write_text("import os; os._exit(9)")
    (libraries / "olefile.py").write_text("import threading; threading.Event().wait()")
    monkeypatch.syspath_prepend(libraries)
    site.configure("[workers]\nprocesses = 1\nseconds_per_file = 2")
    site.write({"crashes.pdf": "%PDF-1.4", "hangs.msg": "mail"}).refresh()
    assert site.doc_ids() == set(NOTES)
    reason = "its reader crashed or ran out of time"
    assert skipped(site) == {"crashes.pdf": reason, "hangs.msg": reason}


def test_strict_fails_on_a_skipped_record_and_leaves_the_map_alone(site: Site) -> None:
    site.refresh(strict=True)
    site.write({"a.jsonl": '{"_id": "a", "text": "Fine."}\n{"_id": \n{"_id": "b", "text": "Too."}'})
    with pytest.raises(CorpusMapError, match=r"1 skipped.*a\.jsonl"):
        site.refresh(strict=True)
    assert site.doc_ids() == set(NOTES)
    site.refresh()
    assert (site.doc_ids(), len(skipped(site))) == ({*NOTES, "a", "b"}, 1)


def test_patterns_hidden_files_and_links_decide_what_is_read(site: Site) -> None:
    passed_over = [".git/a.md", "notes/~$a.md", "notes/drafts/a.md", "notes/a.txt"]
    site.write(dict.fromkeys(passed_over, "Text."))
    (site.home / "outside.md").write_text("Text.")
    (site.corpus / "out.md").symlink_to(site.home / "outside.md")
    (site.corpus / "in.md").symlink_to(site.corpus / "notes/loan.md")
    os.mkfifo(site.corpus / "pipe.md")
    site.configure('[sources.all]\npath = "."\ninclude = ["*.MD"]\nexclude = ["drafts/"]')
    site.refresh()
    assert (site.doc_ids(), set(skipped(site))) == (set(NOTES), {"out.md", "pipe.md"})


def test_a_corpus_may_be_one_file(site: Site) -> None:
    site.write({"all.jsonl": jsonl(*({"_id": name, "text": text} for name, text in NOTES.items()))})
    build(site.corpus / "all.jsonl")
    assert site.doc_ids() == set(NOTES)


def test_a_map_inside_its_corpus_is_not_read(site: Site) -> None:
    site.map = site.corpus / "notes" / "map"
    site.refresh()
    assert site.refresh()["documents added"] == 0
    assert site.doc_ids() == set(NOTES)


def test_any_file_name_works_under_a_locale_that_is_not_utf8(tmp_path: Path) -> None:
    names = ["é 日本.md", "a\nb.md", "a\\b.md", "[x]*?#%.md", "-'\".md", os.fsdecode(b"\xe9.md")]
    site = Site(tmp_path / "dé [x]? %41 's")
    site.write(
        {f"ü/{name}": f"We asked Łucja Weißmüller {n} times." for n, name in enumerate(names)}
    )
    site.configure('[sources.u]\npath = "ü"')
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    built = site.command("build", env=ascii_only)
    assert (built.returncode, built.stderr) == (0, "")
    assert "Łucja Weißmüller" in site.command("search", "Łucja", env=ascii_only).stdout
    (page,) = site.map.glob("entities/*/*weissmuller.md")
    links = set(re.findall(r"\]\(([^)]+)\)", page.read_text(encoding="utf-8")))
    assert len(links) == len(names)
    assert all((page.parent / unquote(link)).is_file() for link in links)


def test_a_build_neither_removes_nor_replaces_a_file_that_it_did_not_write(site: Site) -> None:
    site.refresh()
    mine = [site.map / "entities/person" / name for name in ("mine.md", "anna-lund.md")]
    for path in mine:
        path.write_text("Mine.")
    (lost := site.map / "entities/person/mira-osei.md").unlink()
    site.refresh()
    assert lost.exists()
    site.write({f"{n}.md": f"Ask Anna Lund about {n}." for n in "ab"})
    with pytest.raises(CorpusMapError, match=r"anna-lund\.md was not written by a build"):
        site.refresh()
    assert [path.read_text() for path in mine] == ["Mine.", "Mine."]


def test_a_wrong_corpus_or_catalog_leaves_the_map_as_it_was(tmp_path: Path) -> None:
    for name in "right", "wrong":
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.md").write_text("A note.")
    build(tmp_path / "right", tmp_path / "map")
    with pytest.raises(CorpusMapError, match="not the corpus that this map was built from"):
        build(tmp_path / "wrong", tmp_path / "map")
    with pytest.raises(CorpusMapError, match="cannot read the catalog"):
        build(None, tmp_path / "map", catalog=tmp_path / "none.yaml")
    build(None, tmp_path / "map")
    assert open_map(tmp_path / "map").table("documents")["doc_id"].to_list() == ["right.md"]
