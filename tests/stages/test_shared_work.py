"""Audiences share the reading and extraction of a document, and nothing else reaches their maps."""

import pytest
from readers.samples import zipped
from sites import NOTES, holding, jsonl, state

from corpusmap_pipeline import open_map
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, open_run
from corpusmap_pipeline.stages.documents import intake
from corpusmap_pipeline.stages.documents import stage as documents
from corpusmap_pipeline.storage.manifest import MapFolder

pytestmark = pytest.mark.slow

SECRET = "The deal with Mira Osei was signed by Anna Quorvex of Quorvex Holdings."
OPEN = "The yard was swept by Tomas Novak, and the gate has been painted since then."
SETTINGS = """
[sources.all]
path = "."
restrict = { "deals/" = ["hr"] }
[audiences.hr]
groups = ["hr"]
[audiences.ops]
groups = ["ops"]
"""
FILES = {
    "deals/quorvex.md": SECRET,
    "front.md": f"---\nreaders: [hr]\n---\n{SECRET}",
    "mixed.jsonl": jsonl(
        {"_id": "open", "text": OPEN},
        {"_id": "closed", "text": SECRET, "readers": ["hr"]},
        {"_id": "theirs", "text": f"{OPEN} Ask Zelbrin.", "readers": ["ops"]},
    ),
    "notices.jsonl": jsonl({"_id": "n", "text": OPEN}) + '{"readers": ["hr"], "Quorvex": \n',
    "export.zip": zipped({"deals/a.md": SECRET.encode(), "open.md": OPEN.encode()}),
}


@pytest.fixture
def site(site, monkeypatch):
    monkeypatch.setattr(intake, "needs_own_process", lambda file: False)  # workers start slowly
    site.write(FILES).configure(SETTINGS)
    return site


def folder(site, audience):
    return site.home / f"corpus-map-{audience}"


def parsed(site, audience):
    project = locate(None, None, site.config, audience=audience)
    with open_run(project, Options()) as run:
        documents.refresh(run, project.sources)
        return run.processed["documents", "all"]


def alone(site, audience):
    """The audience's map, built with no other to copy from."""
    site.refresh(audience=audience, force=True)
    return state(folder(site, audience))


def test_a_second_audience_reads_and_extracts_only_what_is_its_own(site):
    site.refresh(audience="hr")
    assert parsed(site, "ops") == 2  # its own record, and the open member of a mixed archive
    report = site.refresh(audience="ops")
    assert (report["documents extracted"], report["documents linked"]) == (1, 1)
    assert site.refresh()["documents extracted"] == 0
    assert holding(folder(site, "ops"), "quorvex") == holding(site.map, "quorvex") == []
    assert holding(folder(site, "hr"), "zelbrin") == holding(site.map, "zelbrin") == []
    assert state(folder(site, "ops")) == alone(site, "ops")


def test_a_wider_audience_gets_what_the_lender_may_not_hold(site):
    site.refresh()
    site.refresh(audience="hr")
    assert state(folder(site, "hr")) == alone(site, "hr")


def test_a_name_that_only_the_lender_knows_is_not_found_in_a_shared_text(site):
    site.write({"notes/aside.md": "we never spoke of quorvex holdings."}).refresh(audience="hr")
    query = "SELECT surface FROM occurrences WHERE doc_id = 'notes/aside.md' AND entity_id NOT NULL"
    assert open_map(folder(site, "hr")).sql(query).rows() == [("quorvex holdings",)]
    site.refresh(audience="ops")
    assert open_map(folder(site, "ops")).sql(query).rows() == []


def test_an_edit_is_extracted_once_and_an_outdated_reading_is_not_copied(site):
    site.refresh(audience="hr")
    site.write({"notes/loan.md": "The loan was refused by Priya Raman."})
    assert site.refresh(audience="ops")["documents extracted"] == 2
    assert site.refresh(audience="hr")["documents extracted"] == 0
    assert "refused" in str(state(folder(site, "hr")))


def test_a_record_restricted_since_the_lender_read_it_stays_out(site):
    site.write({"late.jsonl": jsonl({"_id": "late", "text": f"{OPEN} Ask Vintral."})})
    site.refresh(audience="hr")
    closed = {"_id": "late", "text": f"{OPEN} Ask Vintral.", "readers": ["hr"]}
    site.write({"late.jsonl": jsonl(closed)}).refresh(audience="ops")
    assert holding(folder(site, "ops"), "vintral") == []


def test_an_audience_whose_groups_change_reads_its_restricted_files_again(site):
    site.refresh(audience="hr")
    site.configure(SETTINGS.replace('groups = ["hr"]', 'groups = ["sales"]'))
    site.refresh(audience="hr")
    assert holding(folder(site, "hr"), "quorvex") == []


@pytest.mark.parametrize("table", ["contents", "mentions", "links"])
def test_a_damaged_lender_changes_nothing(site, table):
    site.refresh(audience="hr")
    lender = MapFolder(folder(site, "hr"))
    for path in lender.paths(lender.manifest(), table):
        path.write_bytes(path.read_bytes().replace(b"Osei", b"Lund")[:-1])
    site.refresh(audience="ops")
    borrowed = state(folder(site, "ops"))
    assert borrowed == alone(site, "ops")
    assert all(name in str(borrowed) for name in NOTES)
