"""Nothing is lost without a word, and nothing stale is kept, as files and settings change."""

import os
import random
import time

import pytest
from readers.samples import zipped
from sites import NOTES, Site, jsonl, state

from corpusmap_pipeline import build, digests, open_map
from corpusmap_pipeline.interfaces.reports.status import status
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.stages.documents.walking import Rule
from corpusmap_pipeline.storage.manifest import MapFolder

pytestmark = pytest.mark.slow


def skipped(site):
    return dict(open_map(site.map).sql("SELECT path, reason FROM skipped").rows())


def passed_over(site):
    return MapFolder(site.map).manifest().notes.passed_over


def text_of(site, doc_id):
    return dict(open_map(site.map).sql("SELECT doc_id, text FROM documents").rows())[doc_id]


def sources(**paths):
    return "".join(f'[sources.{name}]\npath = "{path}"\n' for name, path in paths.items())


@pytest.fixture
def hashed(monkeypatch):
    """The names of the files that are hashed."""
    names, of_file = [], digests.of_file
    monkeypatch.setattr(
        digests, "of_file", lambda p: names.append(os.path.basename(p)) or of_file(p)
    )
    return names


def test_every_file_is_read_skipped_or_counted(tmp_path):
    chance, site = random.Random(3), Site(tmp_path)
    folders = ["", "CVS/", "a/", "a/CVS/", "drafts/"]
    names = ["a.md", "b.md", ".c.md", "~$d.md", "e.txt", "f.json", "Thumbs.db", "g.md"]
    files = sorted({chance.choice(folders) + chance.choice(names) for _ in range(60)})
    site.write(dict.fromkeys(files, "Some text."))
    links = {"in": site.corpus / "a", "out": site.home, "broken.md": site.corpus / "none"}
    for name, target in links.items():
        (site.corpus / name).symlink_to(target)
    site.configure(sources(all=".") + 'include = ["*.md", "*.json"]\nexclude = ["drafts/"]')
    site.refresh()
    assert any("CVS/" in name for name in site.doc_ids())
    assert {"out", "broken.md"} <= skipped(site).keys()
    assert passed_over(site).keys() == set(Rule)
    told = len(site.doc_ids()) + len(skipped(site)) + sum(passed_over(site).values())
    assert told == len(files) + len(links)


def test_what_a_reader_passes_over_is_counted_on_every_run_and_does_not_fail_strict(site):
    spam = "From: a@x.example\nSubject: Win\nX-Gmail-Labels: Spam\n\nYou won."
    site.write({"a.eml": spam, "b.eml": spam, "CVS/Entries": "D", "CVS/Root": "x"})
    counts = site.build(strict=True).passed_over
    assert (sorted(counts.values()), counts[Rule.SYSTEM], skipped(site)) == ([1, 2], 1, {})
    site.refresh()
    assert passed_over(site) == counts
    assert any(line.startswith("Passed over: 2 ") for line in status(MapFolder(site.map)))
    (site.corpus / "a.eml").unlink()
    site.refresh()
    assert sum(passed_over(site).values()) == 2


def test_an_include_that_matches_nothing_is_reported(site):
    site.configure(sources(all=".") + 'include = ["*.md", "*.pfd"]')
    site.refresh()
    assert list(skipped(site)) == ["*.pfd"]


def test_a_file_rewritten_between_hashing_and_reading_is_read_again(site, monkeypatch):
    whole, of_file = jsonl(*({"_id": n, "text": "Ask Mira Osei."} for n in "abc")), digests.of_file

    def hash_then_rewrite(path):
        digest = of_file(path)
        site.write({"a.jsonl": whole.splitlines()[0]} if path.endswith(".jsonl") else {})
        return digest

    site.write({"a.jsonl": whole})
    with monkeypatch.context() as patch:
        patch.setattr(digests, "of_file", hash_then_rewrite)
        site.refresh()
    assert skipped(site) == {"a.jsonl": "changed while it was being read"}
    site.write({"a.jsonl": whole}).refresh()
    assert (site.doc_ids(), skipped(site)) == ({*NOTES, *"abc"}, {})


@pytest.mark.parametrize("is_restricted", [False, True])
def test_a_truncated_file_keeps_its_text_unless_restrictions_forbid(site, is_restricted):
    whole = zipped({"a.md": b"Ask Mira Osei."})
    site.configure(sources(all=".") + 'restrict = { "loan.md" = ["hr"] }' * is_restricted)
    site.write({"a.zip": whole}).refresh()
    site.write({"a.zip": whole[:40]}).refresh()
    site.write({"a.zip": b""}).refresh()
    assert ("a.zip#a.md" in site.doc_ids()) != is_restricted
    assert skipped(site)["a.zip"].endswith("its earlier text is kept") != is_restricted
    site.write({"a.zip": zipped({"b.md": b"Ask Tomas Novak."})}).refresh()
    assert state(site.map) == state(site.rebuilt())


def test_a_file_that_is_cut_within_a_record_keeps_the_records_after_the_cut(site):
    whole = jsonl(*({"_id": name, "text": "Old."} for name in "abc"))
    site.write({"a.jsonl": whole}).refresh()
    site.write({"a.jsonl": whole.replace("Old", "New")[:40]}).refresh()
    assert [text_of(site, name) for name in "abc"] == ["New.", "Old.", "Old."]
    assert site.doc_ids() == {*NOTES, *"abc"}


def test_a_link_to_the_corpus_is_followed_anew(tmp_path):
    for name in "monday", "tuesday":
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.md").write_text(f"Written on {name}.")
    (link := tmp_path / "current").symlink_to("monday")
    build(link, tmp_path / "map")
    link.unlink()
    link.symlink_to("tuesday")
    assert build(None, tmp_path / "map").changes["documents changed"] == 1


@pytest.mark.parametrize(
    ("before", "after", "chosen"),
    [
        (sources(all="."), sources(all=".", notes="notes"), "notes"),
        (sources(all="."), sources(all=".", notes="notes"), "all"),
        (sources(all=".", notes="notes"), sources(all=".", memos="notes"), "all"),
        (sources(a="notes", b="other"), sources(a="other", b="notes"), "a"),
    ],
    ids=["split, new one", "split, old one", "renamed", "swapped"],
)
def test_one_partition_of_rearranged_sources_gives_each_document_once(site, before, after, chosen):
    site.write({"other/a.md": "Ask Mira Osei."}).configure(before)
    site.refresh()
    site.configure(after)
    site.refresh(chosen)
    assert site.doc_ids() == {*NOTES, "other/a.md"}
    assert state(site.map) == state(site.rebuilt())


def test_a_sources_name_changes_no_digest(site):
    site.write({"a.jsonl": jsonl(*({"_id": "a", "text": text} for text in ("One.", "Two.")))})
    seen = []
    for name in "first", "second":
        site.configure(sources(**{name: "."}))
        site.refresh()
        seen.append(open_map(site.map).sql("SELECT doc_id, doc, path FROM documents ORDER BY 1"))
    assert seen[0].equals(seen[1])


def test_two_sources_with_one_path_may_share_a_file(site):
    site.configure(sources(a="notes", b="notes"))
    assert site.build().counts["documents"] == 2 * len(NOTES)


def test_an_oversized_file_is_refused_unhashed(site, hashed):
    with (site.corpus / "huge.txt").open("wb") as file:
        file.truncate(LIMITS.file_bytes + 1)
    site.refresh()
    assert "too large" in skipped(site)["huge.txt"]
    assert "huge.txt" not in hashed


def test_identical_records_cost_one_digest_each(site, monkeypatch):
    calls, hash64, line = [], digests.hash64, jsonl({"_id": "a", "text": "Fine."})
    monkeypatch.setattr(digests, "hash64", lambda *values: calls.append(1) or hash64(*values))
    site.write({"a.jsonl": line * 400}).refresh()
    assert len(calls) < 4000
    site.write({"a.jsonl": line * 401})
    assert site.refresh()["documents added"] == 1


@pytest.mark.parametrize(
    ("setting", "column", "value"),
    [('language = "de"', "language", "de"), ('format = "jsonl"', "doc_id", "a")],
)
def test_a_reading_depends_on_the_sources_language_and_format(site, setting, column, value):
    site.write({"b/a.txt": jsonl({"_id": "a", "text": "Fine."})}).configure(sources(b="b"))
    site.refresh()
    site.configure(sources(b="b") + setting)
    site.refresh()
    assert open_map(site.map).table("documents")[column].to_list() == [value]


def test_a_settled_file_is_hashed_only_when_it_changes(site, hashed, monkeypatch):
    monkeypatch.setattr(digests, "SETTLING_NS", 0)
    time.sleep(0.02)  # a tick of the disk's clock
    site.refresh()
    hashed.clear()
    site.refresh()
    assert hashed == []
    before = (path := site.corpus / "notes/loan.md").stat()
    path.write_text(path.read_text().replace("approved", "rejected"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    site.refresh()
    assert set(hashed) == {"loan.md"}
    assert "rejected" in text_of(site, "notes/loan.md")


def test_an_edit_within_one_tick_of_the_clock_is_seen(site, monkeypatch):
    path, real = site.corpus / "notes/loan.md", os.stat
    frozen = path.stat()
    monkeypatch.setattr(digests, "SETTLING_NS", 3600 * 10**9)
    monkeypatch.setattr(os, "stat", lambda p, **more: frozen if p == str(path) else real(p, **more))
    site.refresh()
    path.write_text(path.read_text().replace("approved", "rejected"))
    site.refresh()
    assert "rejected" in text_of(site, "notes/loan.md")
