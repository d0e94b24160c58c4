import stat

import duckdb
import networkx as nx
import pytest
from sites import NOTES, Site, holding, jsonl

from corpusmap_pipeline import CorpusMapError, open_map
from corpusmap_pipeline.interfaces.cli import main
from corpusmap_pipeline.interfaces.graph.export import export_graphml, export_parquet

ODD_TITLE = '</data><node id="x"/> & ]]> é 😀 \x01\x1b\uffff'
FILES = {
    **NOTES,
    "SUP-12.md": "# SUP-12: The launch is late\n\nIt waits for the contract.",
    "tickets.jsonl": jsonl(
        {"_id": "SUP-12", "title": "Late", "text": "It is late.", "assignee": "Tomas Novak"},
        {"_id": "a\x01", "title": ODD_TITLE, "text": "Ask Mira Osei.", "assignee": "Priya Raman"},
        {"_id": "a\x02", "text": "Ask Mira Osei again."},
        {"_id": "deal", "text": "Mira Osei buys Quillfeather.", "readers": "board"},
    ),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    made = Site(tmp_path_factory.mktemp("home")).write(FILES)
    made.refresh()
    return made


def rows(site, query):
    return set(open_map(site.map).sql(query).rows())


def test_networkx_reads_the_entities_links_relations_and_citations(site, tmp_path):
    out = tmp_path / "g.graphml"
    assert main(["export", "graphml", str(out), f"--map={site.map}"]) == 0
    graph = nx.read_graphml(out, force_multigraph=True)

    def edges(kind):
        return {
            (*(graph.nodes[end].get("doc_id", end) for end in ends), data["label"])
            for *ends, data in graph.edges(data=True)
            if data["kind"] == kind
        }

    def stated(query):
        return {
            (a.replace("\x01", "\ufffd").replace("\x02", "\ufffd"), *b)
            for a, *b in rows(site, query)
        }

    entities = {(n, d["label"]) for n, d in graph.nodes(data=True) if d["kind"] == "entity"}
    assert entities == rows(site, "SELECT entity_id, name FROM registry")
    assert len(graph) == len(entities) + len(site.doc_ids())
    relations = "SELECT coalesce(entity_id, doc_id), target_id, relation FROM relations"
    for kind, query in {
        "link": "SELECT doc_id, entity_id, role FROM links",
        "relation": f"{relations} WHERE target_id IS NOT NULL",
        "citation": "SELECT doc_id, target_id, 'cites' FROM citations",
    }.items():
        assert edges(kind) == stated(query) != set()
    mira = next(data for _, data in graph.nodes(data=True) if data["label"] == "Mira Osei")
    assert (mira["type"], mira["documents"]) == ("person", 4)
    assert (site.map / mira["path"]).is_file()


def test_a_title_stays_text_in_graphml(site, tmp_path):
    graph = nx.read_graphml(export_graphml(site.map, tmp_path / "folder"))
    assert ODD_TITLE[:-3] + "\ufffd" * 3 in dict(graph.nodes(data="label")).values()
    assert "x" not in graph


def test_duckdb_joins_the_parquet_files(site, tmp_path, monkeypatch):
    assert main(["export", "parquet", str(tmp_path / "out"), f"--map={site.map}"]) == 0
    monkeypatch.chdir(tmp_path / "out")
    joined = """
        SELECT name, doc_id, title, role FROM {} JOIN {} USING (entity_id) JOIN {} USING (doc_id)
    """
    exported = joined.format("'entities.parquet'", "'links.parquet'", "'documents.parquet'")
    found = set(duckdb.sql(exported).fetchall())
    assert found == rows(site, joined.format("registry", "links", "documents"))
    assert ("Mira Osei", "a\x01", ODD_TITLE, "mention") in found
    for table in "relations", "citations":
        assert set(duckdb.sql(f"FROM '{table}.parquet'").fetchall()) == rows(site, f"FROM {table}")


def test_exports_are_private_repeatable_and_hold_nothing_withheld(site, tmp_path):
    for export, name, mode in (export_graphml, "g.graphml", 0o600), (export_parquet, "p", 0o700):
        assert export(site.map, tmp_path / name) == export(site.map, tmp_path / name)
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == mode
    assert sorted(each.name for each in tmp_path.iterdir()) == ["g.graphml", "p"]
    assert holding(tmp_path, "Mira Osei") and not holding(tmp_path, "Quillfeather")


def test_only_an_earlier_export_of_the_same_format_is_replaced(site, tmp_path):
    edited = export_graphml(site.map, tmp_path / "edited.graphml")
    nx.write_graphml(nx.read_graphml(edited), edited)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/links.parquet").write_text("mine")
    export_parquet(site.map, tmp_path / "tables")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    for export, out, message in (
        (export_graphml, edited, "not an earlier export"),
        (export_parquet, edited, "is a file"),
        (export_parquet, tmp_path / "mine", "not an earlier export"),
        (export_graphml, tmp_path / "tables", "another format"),
        (export_graphml, site.map / "g.graphml", "in the map's folder"),
    ):
        with pytest.raises(CorpusMapError, match=message):
            export(site.map, out)
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


def test_a_map_without_entities_exports_and_no_build_reads_an_export(tmp_path):
    site = Site(tmp_path).write({"a.txt": "nothing much"})
    site.refresh()
    graph = nx.read_graphml(export_graphml(site.map, site.corpus / "g.graphml"))
    assert (len(graph.nodes), len(graph.edges)) == (1, 0)
    export_parquet(site.map, site.corpus / "tables")
    site.refresh()
    assert site.doc_ids() == {"a.txt"}
