"""What must stay out of a map: restricted names, private files, secrets and live markup."""

import os
import stat
import struct

import pytest
from sites import NOTES, holding, jsonl

from corpusmap_pipeline import CorpusMapError, open_map

SECRET = "The deal with Mira Osei was signed by Anna Quorvex of Quorvex Holdings."
BY_FIELD = '[sources.all]\npath = "."\n[sources.cases]\npath = "cases"\nfields.readers = "acl"\n'


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def test_files_of_a_restricted_source_are_named_only_to_whoever_builds(site):
    files = {"cases/quorvex.png": b"\x89PNG\0", "cases/quorvex.json": "{", "cases/.quorvex": "x"}
    site.write(files).configure(BY_FIELD)
    (site.corpus / "cases/quorvex-link").symlink_to(site.home)
    summary = site.build()
    assert holding(site.map, "quorvex") == []
    assert (summary.counts["skipped"], summary.passed_over) == (0, {})
    assert "cases/quorvex.png" in " ".join(summary.warnings)
    with pytest.raises(CorpusMapError, match="skipped in restricted sources") as raised:
        site.refresh(strict=True)
    assert "quorvex" not in str(raised.value)


def test_a_skipped_name_leaves_the_map_when_its_source_is_restricted(site):
    site.write({"cases/quorvex.png": b"\x89PNG\0"})
    site.configure(BY_FIELD.rpartition("fields")[0])
    site.refresh()
    assert holding(site.map, "quorvex")
    site.configure(BY_FIELD)
    site.refresh()
    assert holding(site.map, "quorvex") == []


@pytest.mark.parametrize(
    ("readable_by", "name", "mode"),
    [
        ("everyone", "deals/q/a.md", 0o640),
        ("everyone", "deals", 0o750),
        ("group", "deals/q/a.md", 0o604),
        ("group", "deals", 0o700),
    ],
)
def test_a_chmod_that_shuts_the_maps_readers_out_is_a_revocation(site, readable_by, name, mode):
    site.write({"deals/q/a.md": SECRET}).configure(f'readable_by = "{readable_by}"')
    site.refresh()
    assert "deals/q/a.md" in site.doc_ids()
    (site.corpus / name).chmod(mode)
    site.refresh()
    assert site.doc_ids() == set(NOTES)
    assert holding(site.map, "quorvex") == []


def test_a_map_is_opened_only_once_its_private_files_are_gone(site):
    site.write({"a.md": SECRET, "bad.json": "{"}).refresh()
    (site.corpus / "a.md").chmod(0o600)
    site.configure('readable_by = "everyone"\ncatalog = "none.yaml"')
    with pytest.raises(CorpusMapError):
        site.refresh()
    assert stat.S_IMODE(site.map.stat().st_mode) == 0o700
    site.configure('readable_by = "everyone"')
    assert "1 files were left out" in " ".join(site.build().warnings)
    assert stat.S_IMODE(site.map.stat().st_mode) == 0o755
    assert holding(site.map, "quorvex") == []


def test_an_access_control_list_that_shuts_one_user_out_keeps_the_file_out(site):
    site.write({"a.md": SECRET}).configure('readable_by = "everyone"')
    entries = [(1, 6, -1), (2, 0, 0), (4, 4, -1), (16, 4, -1), (32, 4, -1)]
    packed = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)
    try:
        os.setxattr(site.corpus / "a.md", "system.posix_acl_access", packed)
    except (OSError, AttributeError):
        pytest.skip("this file system has no access control lists")
    site.refresh()
    assert site.doc_ids() == set(NOTES)


def test_an_audiences_corrections_and_entities_apply_to_its_map_alone(site):
    site.configure(
        '[corrections]\nrename = { "Mira Osei" = "Mira Osei-Lund" }\n'
        '[audiences.hr]\ngroups = ["hr"]\n'
        'corrections.rename = { "Tomas Novak" = "Tomas Quorvex" }\n'
        'entities = [{ name = "Zelbrin", type = "project", aliases = ["Larkspur"] }]\n'
    )
    site.refresh()
    site.refresh(audience="hr")
    names = set(open_map(site.home / "corpus-map-hr").table("registry")["name"])
    assert {"Mira Osei-Lund", "Tomas Quorvex", "Zelbrin"} <= names
    assert holding(site.map, "quorvex") == holding(site.map, "zelbrin") == []


def test_secrets_that_only_a_name_gives_away_are_nowhere_in_the_map(site):
    key = "ghp_" + "Quorvex1" * 5
    files = {
        "keys.csv": "User,Secret access key\nbackup,Quorvex0123Quorvex0123Quorvex0123\n",
        "people.csv": "Name,Email,Password\nMira Osei,mo@a.example,quorvex\nTo Li,t@a.example,x\n",
        "db.yaml": "database:\n  user: shop\n  password: Quorvex-9\n",
        "a.jsonl": jsonl(
            {"_id": "a", "title": "Quorvex77", "text": "Hi.", "password": "Quorvex77"}
        ),
        "heading.md": f'# Keys\n\nText.\n\n## password: "Quorvex-9"\n\nMore.\n\n## {key}\n\nEnd.\n',
    }
    site.write(files).refresh()
    assert holding(site.map, "quorvex") == []
    headings = open_map(site.map).sql("SELECT heading FROM sections")["heading"]
    assert any(each.endswith("*" * len(key)) for each in headings)


def test_a_copy_is_inert_and_keeps_its_lines_and_words(site):
    lines = ["<script>alert(1)</script>", "![logo](https://x.example/a.png) <img src=x>", SECRET]
    site.write({"a.jsonl": jsonl({"_id": "a", "text": "\n".join(lines)})}).refresh()
    path, line = (
        open_map(site.map).sql("SELECT path, line FROM documents WHERE doc_id = 'a'").row(0)
    )
    copy = (site.map / path).read_text(encoding="utf-8")
    assert not any(live in copy for live in ("<script", "<img", "!["))
    assert "alert(1)" in copy.splitlines()[line - 1]
    assert copy.splitlines()[line + 1] == SECRET
