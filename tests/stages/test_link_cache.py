"""Links and relations are worked out again only for the documents that a change can affect."""

import pytest
from sites import NOTES, jsonl, state

from corpusmap_pipeline import open_map
from corpusmap_pipeline.resolution.profile import BOILERPLATE_DOCUMENTS
from corpusmap_pipeline.storage import caching, parts

pytestmark = pytest.mark.slow

LISTED = '[[entities]]\nname = "Tarnwick"\ntype = "project"\n'
OPENING = "Item {} is about the yard.\n\n"
FOOTER = (
    "Please do not reply to this note, which the tarnwick mailer has sent to all who signed up."
)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    """A few documents to a batch and to a part, as in a large corpus."""
    monkeypatch.setattr(caching, "PART_BYTES", 2000)
    monkeypatch.setattr(parts, "PART_BYTES", 500)


def linked_to(site, name):
    query = f"SELECT doc_id FROM links JOIN registry USING (entity_id) WHERE name = '{name}'"
    return set(open_map(site.map).sql(query)["doc_id"])


def test_an_edit_that_changes_no_name_links_one_document(site):
    assert site.refresh()["documents linked"] == len(NOTES)
    site.write({"notes/loan.md": "The loan was refused by Priya Raman of Halden Bank."})
    assert site.refresh()["documents linked"] == 1


def test_a_name_that_comes_and_goes_reaches_unchanged_texts_and_titles(site):
    site.write(
        {
            "a.jsonl": jsonl(
                {"_id": "text", "text": "we moved it to tarnwick."},
                {"_id": "title", "title": "on tarnwick", "text": "it moved."},
            )
        }
    )
    site.refresh()
    site.write({"new.md": "Ask about Tarnwick."}).configure(LISTED)
    assert site.refresh()["documents linked"] == 3
    assert linked_to(site, "Tarnwick") == {"new.md", "text", "title"}
    (site.corpus / "new.md").unlink()
    site.configure("")
    site.refresh()
    assert linked_to(site, "Tarnwick") == set()
    assert state(site.map) == state(site.rebuilt())


def test_the_copy_that_makes_a_footer_boilerplate_unlinks_the_others(site):
    site.write({f"{n}.md": OPENING.format(n) + FOOTER for n in range(1, BOILERPLATE_DOCUMENTS)})
    site.write({"new.md": "Ask about Tarnwick."}).configure(LISTED)
    site.refresh()
    assert len(linked_to(site, "Tarnwick")) == BOILERPLATE_DOCUMENTS
    site.write({"0.md": OPENING.format(0) + FOOTER}).refresh()
    assert linked_to(site, "Tarnwick") == {"new.md"}
    (site.corpus / "1.md").unlink()
    site.refresh()
    assert len(linked_to(site, "Tarnwick")) == BOILERPLATE_DOCUMENTS


def test_relations_follow_a_type_a_directory_and_a_line_that_change_elsewhere(site):
    said = {"channel": "ops", "author": "Tomas Novak", "date": "2026-03-02T09:05:00"}
    late = jsonl({**said, "text": "Mira Osei works for Northwind Logistics."})
    person = {"id": "E-1", "name": "Mira Osei", "role": "Buyer"}
    site.write({"chat.jsonl": late, "people.jsonl": jsonl(person)}).refresh()
    before = open_map(site.map).table("relations")
    assert {"sentence", "directory"} <= set(before["evidence"])
    early = jsonl({**said, "date": "2026-03-02T09:00:00", "text": "Good morning."})
    site.write({"chat.jsonl": early + late, "people.jsonl": jsonl(person | {"role": "Clerk"})})
    site.refresh()
    assert state(site.map) == state(site.rebuilt())
    site.configure('[corrections]\nretype = { "Mira Osei" = "product" }')
    site.refresh()
    assert state(site.map) == state(site.rebuilt())
