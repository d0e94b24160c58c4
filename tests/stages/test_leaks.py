"""The mistakes and mishaps by which a restricted document could reach the wrong map."""

import gzip
import shutil
import stat
from pathlib import Path

import pytest
from readers.samples import zipped
from sites import NOTES, Site, holding, jsonl, state

from corpusmap_pipeline import CorpusMapError, build, open_map

SECRET = "The deal with Mira Osei was signed by Anna Quorvex of Quorvex Holdings."
DEALS = {f"deals/quorvex-{n}.md": f"{SECRET} {n}" for n in range(3)}
TWO_SOURCES = '[sources.notes]\npath = "notes"\n[sources.rest]\npath = "."\n'


def closing(pattern: str) -> str:
    return f'{TWO_SOURCES}restrict = {{ "{pattern}" = ["hr"] }}\n'


@pytest.mark.parametrize("pattern", ["deal/", "!deals/", "", "#deals/", "/corpus/deals"])
def test_a_restriction_that_matches_nothing_stops_the_build(site: Site, pattern: str) -> None:
    site.write(DEALS).configure(closing(pattern))
    with pytest.raises(CorpusMapError, match="matches no file"):
        site.refresh()
    assert holding(site.map, "quorvex") == []


@pytest.mark.parametrize("pattern", ["DEALS", "./deals/", "deals\\\\", "deals/**", "quorvex-*"])
def test_a_pattern_works_however_it_is_spelled(site: Site, pattern: str) -> None:
    site.write(DEALS).configure(closing(pattern))
    site.refresh()
    assert holding(site.map, "quorvex") == []


@pytest.mark.parametrize(
    "settings", [closing("deals/"), f'{TWO_SOURCES}[sources.d]\npath = "deals"\nreaders = ["hr"]']
)
def test_a_restricted_folder_that_is_renamed_stays_out(site: Site, settings: str) -> None:
    site.write({**DEALS, "a.jsonl": jsonl({"_id": "a", "text": "Ask Zelbrin."})})
    site.configure(settings)
    site.refresh()
    site.move("deals", "contracts")
    site.write({"a.jsonl": jsonl({"_id": "a", "text": "Ask Zelbrin.", "readers": ["hr"]})})
    with pytest.raises(CorpusMapError, match=r"revoked documents were removed.*fix or remove it"):
        site.refresh(allow_deletions=True)
    assert holding(site.map, "quorvex") == holding(site.map, "zelbrin") == []


@pytest.mark.parametrize(
    "rule",
    [
        'restrict = { "deals/" = ["hr"] }',
        'restrict = { "/deals/*.md" = ["hr"] }',
        'exclude = ["deals/"]',
    ],
)
def test_patterns_reach_into_archives(site: Site, rule: str) -> None:
    packed = {"deals/a.md": SECRET.encode(), "deals/b.md.gz": gzip.compress(SECRET.encode())}
    site.write({"export.zip": zipped({**packed, "open.md": b"Ask Mira Osei."})}).refresh()
    site.configure(f'grace_hours = 0\n[sources.corpus]\npath = "."\n{rule}')
    site.refresh()
    assert site.doc_ids() == {*NOTES, "export.zip#open.md"}
    assert holding(site.map, "quorvex") == []


def test_a_revocation_goes_through_while_the_guard_keeps_a_missing_source(site: Site) -> None:
    site.write(DEALS).configure(TWO_SOURCES)
    site.build()
    shutil.rmtree(site.corpus / "notes")
    site.configure(closing("deals/"))
    with pytest.raises(CorpusMapError, match=r"revoked documents were removed.*notes.* is missing"):
        site.build()
    assert site.doc_ids() == set(NOTES)
    assert holding(site.map, "quorvex") == []


@pytest.mark.parametrize("how", ["renamed", "edited", "as records"])
def test_the_guard_does_not_keep_what_moved_behind_a_restriction(site: Site, how: str) -> None:
    site.write({**DEALS, "closed/.keep": "", "closed/a.md": "x"}).configure(closing("closed/"))
    site.refresh()
    shutil.rmtree(site.corpus / "deals")
    for n, (name, text) in enumerate(DEALS.items()):
        moved = {
            "renamed": {f"closed/{n}.md": text},
            "edited": {f"closed/{name}": f"{text} More."},
            "as records": {f"{n}.jsonl": jsonl({"_id": n, "text": text, "readers": ["hr"]})},
        }
        site.write(moved[how])
    site.refresh()
    assert holding(site.map, "quorvex") == []


def test_a_source_that_was_not_chosen_loses_what_is_revoked_and_nothing_else(site: Site) -> None:
    record = {"_id": "a", "text": SECRET}
    site.write({"a.jsonl": jsonl(record), "old.md": "Old."}).configure(TWO_SOURCES)
    site.refresh()
    site.write({"a.jsonl": jsonl({**record, "readers": ["hr"]}), "new.md": "New."})
    site.refresh("notes")
    assert site.doc_ids() == {*NOTES, "old.md"}
    assert holding(site.map, "quorvex") == []
    site.refresh()
    assert state(site.map) == state(site.rebuilt())


def test_a_run_that_fails_after_a_revocation_withdraws_the_map(site: Site) -> None:
    site.write(DEALS).configure(TWO_SOURCES)
    site.build()
    (site.home / "bad.yaml").write_text("types: 3")
    site.configure(f'catalog = "bad.yaml"\n{closing("deals/")}')
    with pytest.raises(CorpusMapError, match="withdrawn"):
        site.build()
    assert holding(site.map, "quorvex") == []
    site.configure(closing("deals/"))
    assert site.refresh()["documents extracted"] == 0
    assert state(site.map) == state(site.rebuilt())


def test_an_instance_from_before_the_audiences_forgets_a_revoked_document(site: Site) -> None:
    site.write({**DEALS, "deals/quorvex.bin": "skipped"})
    with pytest.raises(CorpusMapError, match="quorvex"):
        site.build(strict=True)
    site.build()
    site.configure(f'{closing("deals/")}[audiences.hr]\ngroups = ["hr"]')
    assert site.build().withheld == 4
    assert holding(site.map, "quorvex") == holding(site.map, 'IntMetadataValue", "value": 9') == []
    assert stat.S_IMODE((site.home / ".corpusmap-dagster").stat().st_mode) == 0o700


def test_an_edit_beside_restricted_documents_keeps_the_catalog_frozen(site: Site) -> None:
    site.write(DEALS).configure(closing("deals/"))
    site.refresh()
    site.write({"notes/loan.md": "The loan was refused."})
    assert site.refresh()["catalog"] == "frozen"


def test_names_in_a_pinned_catalog_and_in_corrections_stay_out(site: Site) -> None:
    (site.home / "all.yaml").write_text(
        "types: [{name: person, examples: [Anna Quorvex, Mira Osei]}]"
    )
    corrections = '[corrections]\nmerge = [["Mira Osei", "Anna Quorvex"]]'
    site.write(DEALS).configure(f'catalog = "all.yaml"\n{closing("deals/")}{corrections}')
    site.build()
    assert open_map(site.map).table("catalog")["examples"].to_list() == [["Mira Osei"]]
    assert holding(site.map, "quorvex") == []


def test_a_refresh_from_another_folder_keeps_the_restrictions(
    site: Site, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    site.write(DEALS).configure(closing("deals/"))
    site.refresh()
    monkeypatch.chdir(Site(tmp_path / "other").home)
    assert build(map_dir=site.map).withheld == len(DEALS)
    for corpus in site.corpus, site.corpus / "deals":
        with pytest.raises(CorpusMapError, match=f"settings at {site.config}"):
            build(corpus, tmp_path / "new")


def test_a_map_is_its_owners_alone_unless_the_settings_say_otherwise(site: Site) -> None:
    site.map.mkdir(mode=0o755)
    site.refresh()
    assert stat.S_IMODE(site.map.stat().st_mode) == 0o700
    site.configure('readable_by = "everyone"\n[audiences.hr]\ngroups = ["hr"]')
    site.refresh()
    site.refresh(audience="hr")
    assert stat.S_IMODE(site.map.stat().st_mode) == 0o755
    assert stat.S_IMODE((site.home / "corpus-map-hr").stat().st_mode) == 0o700


def test_an_audience_cannot_be_built_into_or_inside_another_map(site: Site) -> None:
    site.configure('[audiences.hr]\ngroups = ["hr"]')
    site.refresh()
    with pytest.raises(CorpusMapError, match="is the map for everybody"):
        build(map_dir=site.map, audience="hr")
    site.configure('[audiences.hr]\ngroups = ["hr"]\nmap = "corpus-map/hr"')
    for audience in None, "hr":
        with pytest.raises(CorpusMapError, match="a folder of its own"):
            site.build(audience=audience)


def test_keys_are_masked_in_every_table_page_and_reply(site: Site) -> None:
    key = "AKIA" + "QUORVEXQUORVEX77"
    text = f"Mira Osei set the key of the Larkspur service to {key} today."
    record = {"_id": key, "title": key, "text": text, "url": f"https://x.example/{key}", key: key}
    said = {"channel": key, "thread": key, "author": key, "date": "2026-03-02", "text": text}
    site.write({"notes/key.md": text, "a.jsonl": jsonl(record, said)}).build()
    shown = open_map(site.map).show("notes/key.md")
    assert "set the key" in shown
    assert key not in shown + str(state(site.map))
    assert holding(site.map, key) == []
