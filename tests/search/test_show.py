from pathlib import Path

import pytest
from maps import Built

from corpusmap_pipeline import CorpusMapError, Map


def test_the_stored_text_is_each_file_line_for_line(company: Map) -> None:
    texts = list(company.texts())
    for path, _, text in texts:
        assert text.rstrip("\n") == (company.folder.root / path).read_text("utf-8").rstrip("\n")
    every = sorted(doc_id for each in texts for doc_id in each.doc_ids)
    assert every == sorted(company.table("documents")["doc_id"])


def test_whatever_a_search_prints_opens(company: Map) -> None:
    results = company.search("What did Daniel Okafor say about Kestrel?", 30)
    for hit in results.hits:
        place = str(hit).partition("\n")[0].partition(" ")[2].partition("  ")[0]
        assert company.show(place).startswith(f"==> {hit.path}:{hit.excerpts[0].lines[0]}-")
        assert company.show(hit.doc_ids[-1]) == company.show(hit.path)
    for entity in (each for name in results.names for each in name.entities):
        assert f"\n# {entity.name}" in company.show(entity.page or "")


def test_a_page_opens_by_any_name_id_or_path(company: Map) -> None:
    entity_id, page = company.sql(
        "SELECT entity_id, page FROM registry WHERE name = 'Frostline'"
    ).row(0)
    names = "Kestrel", "frostline", "Frostlien", entity_id, page, str(company.folder.root / page)
    (shown,) = {company.show(name) for name in names}
    assert (company.folder.root / page).read_text("utf-8").rstrip() in shown


def test_namesakes_are_offered_and_none_is_chosen(company: Map) -> None:
    heading, *choices = company.show("Daniel Okafor").splitlines()
    assert "any of 2" in heading
    assert [choice.endswith(".md") for choice in choices] == [True, True]


def test_a_range_gives_just_those_lines(oddments: Map) -> None:
    lines = oddments.show("long report.md:399-400").splitlines()
    assert lines[1:] == ["Routine entry 399 was filed.", "A marmoset chewed the cable."]
    with pytest.raises(CorpusMapError, match="choose from 1-600"):
        oddments.show("long report.md:700-800")


def test_a_document_lists_the_pages_that_link_to_it(company: Map) -> None:
    entities = company.entities_of("tickets/SEC-212.md")
    assert (entities[0].name, entities[0].role) == ("SEC-212", "subject")
    assert (
        company.show("tickets/SEC-212.md").splitlines()[-1].startswith(f"Pages: {entities[0].page}")
    )


def test_an_id_is_followed_by_the_name_that_it_stands_for(company: Map) -> None:
    shown = company.show(*(each.path for each in company.texts()))
    assert "CUST-31 [Helen Marsh, Marlowe Pharmacies]" in shown


def test_a_secret_is_shown_masked(oddments: Map) -> None:
    for text in oddments.show("secret.txt"), str(oddments.search("zeppelin")):
        assert "zeppelin" in text
        assert "REALKEY" not in text


def test_a_file_that_changed_after_the_build_is_said_to_have(tmp_path: Path) -> None:
    built = Built(tmp_path, {"a.md": "The tide\r\nis out.\n", "b.md": "Calm.\n"})
    assert "since the build" not in built.map.show("a.md", "b.md")
    (built.corpus / "a.md").write_text("The tide\nis in.\n")
    (built.corpus / "b.md").unlink()
    assert "has changed since the build" in built.map.show("a.md:2")
    assert "has been removed since the build" in built.map.show("b.md")


def test_nothing_outside_the_map_is_reached(oddments: Map, tmp_path: Path) -> None:
    outside = tmp_path / "outside.md"
    outside.write_text("private")
    for name in (
        str(outside),
        "../corpus/secret.txt",
        ".corpusmap/manifest.json",
        "entities/..",
        "",
        "\0",
    ):
        with pytest.raises(CorpusMapError, match="no page or document"):
            oddments.show(name)


def test_a_result_with_two_columns_of_one_name_is_explained(company: Map) -> None:
    with pytest.raises(CorpusMapError, match="rename one"):
        company.sql("SELECT 1 a, 2 a")


def test_an_entity_opens_by_the_name_that_a_correction_gives_it(tmp_path: Path) -> None:
    texts = ["We met Greyfield Labs today.", "The report from Greyfield Labs came."]
    built = Built(tmp_path, texts, '[corrections]\nrename = {"Greyfield Labs" = "Grey Testers"}\n')
    assert "# Grey Testers" in built.map.show("grey testers")
