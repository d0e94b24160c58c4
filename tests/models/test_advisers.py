import json
import sys

import pytest
from models.scripted import Json, Raw, Scripted, lists_the_cast, material, says
from models.sites import DOCUMENTS, Site

from corpusmap_pipeline import CorpusMapError
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.models.advisers import ADD, AmbiguousMention, Brief, Statement, Written
from corpusmap_pipeline.resolution.catalog.types import usual
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.documents import stage as documents
from corpusmap_pipeline.storage.manifest import Revocation
from corpusmap_pipeline.storage.tables import DOCUMENTS as TABLE

SAMPLES = [list(DOCUMENTS.values())[:2], list(DOCUMENTS.values())[2:]]


def read(run: Run) -> dict[str, int]:
    documents.refresh(run, run.project.sources)
    return dict(run.staging.read(TABLE).select("doc_id", "doc").rows())


def kind(name: str, *replaces: str) -> Json:
    described = {"definition": f"A {name}.", "identity": "The same name."}
    return {"name": name, **described, "head_words": ["Lender"], "replaces": replaces}


def makes_a_catalog(request: Json) -> Raw:
    if "things" in request["response_format"]["json_schema"]["schema"]["properties"]:
        return lists_the_cast(request)
    if "names_found" in material(request):
        return says({"types": [kind("person"), kind("../Customer", "organisation"), kind("mood")]})
    return says({"types": [kind("person"), kind("organisation"), kind("mood")]})


def quotes_the_first_passage(request: Json) -> Raw:
    passage = json.loads(material(request))["passages"][0]
    return says({"overview": {"quotation": passage, "statement": "It is so."}, "facts": []})


def test_each_stage_uses_the_llm_only_if_it_is_listed(site: Site, server: Scripted) -> None:
    site.name_llm(server.url, 'stages = ["catalog"]')
    with site.run() as run:
        assert advisers.version(run, "catalog") is not None
        assert advisers.version(run, "resolution") is advisers.version(run, "pages") is None


def test_a_catalog_keeps_the_types_that_the_samples_bear_out(
    site: Site, server: Scripted, capsys: pytest.CaptureFixture[str]
) -> None:
    server.script, induced = makes_a_catalog, [*map(usual, ("organisation", "ticket", "event"))]
    induced[2].examples = ["Monday"]
    with site.run() as run:
        catalog = {each.name: each for each in advisers.catalog(run, SAMPLES, induced) or ()}
    assert list(catalog) == ["ticket", "person", "customer"]
    assert catalog["customer"].examples == ["Northwind Logistics", "Halden Bank"]
    assert {"kind organisation", "head lender"} <= set(catalog["customer"].cues)
    steps = [line.partition(":")[0] for line in capsys.readouterr().err.splitlines()]
    assert steps == [f"catalog, {step}" for step in ("propose", "merge", "verify", "revise")]


def test_a_failed_catalog_resumes_where_it_stopped(site: Site, server: Scripted) -> None:
    server.script = lambda r: says("{") if "names_found" in material(r) else makes_a_catalog(r)
    with site.run() as run:
        read(run)
        assert advisers.catalog(run, SAMPLES, []) is None
        assert "catalog, revise" in run.warnings[0]
        advisers.prune(run)
    server.script, before = makes_a_catalog, len(server.requests)
    with site.run() as run:
        assert advisers.catalog(run, SAMPLES, [])
    assert len(server.requests) == before + 1


def test_resolution_links_only_to_a_candidate_that_was_offered(
    site: Site, server: Scripted
) -> None:
    site.name_llm(server.url, 'stages = ["resolution"]\nconcurrency = 1')
    verdicts = "LINK 1", "LINK 2", "ADD", "UNRESOLVED", "LINK 3", "LINK"
    server.first = [says({"decision": each}) for each in verdicts]
    doubts = [
        AmbiguousMention(n, "Sam", f"Sam paid {n}.", ["in sales", "in legal"]) for n in range(6)
    ]
    with site.run() as run:
        assert advisers.choose(run, doubts) == [0, 1, ADD, None, None, None]
        assert advisers.report(run)["model requests failed"] == 2


def test_a_statement_stays_only_with_a_quotation_from_its_source(
    site: Site, server: Scripted
) -> None:
    passages = [(1, "Heron is the billing\nservice."), (2, "Heron moved to January.")]
    quotations = ["the billing service", "moved to January", "moved to February", "Heron"]
    overview, *facts = [{"quotation": each, "statement": each.upper()} for each in quotations]
    server.first = [says({"overview": overview, "facts": facts})]
    with site.run() as run:
        (page,) = advisers.summarise(run, [Brief("Heron", "product", passages)])
    assert page == Written(
        Statement("THE BILLING SERVICE", 0, "the billing\nservice"),
        [Statement("MOVED TO JANUARY", 1, "moved to January")],
    )


def test_a_reply_leaves_the_disk_with_any_document_that_it_drew_on(
    site: Site, server: Scripted
) -> None:
    server.script = quotes_the_first_passage
    with site.run() as run:
        docs = read(run)
        passage = {name: (docs[name], text) for name, text in DOCUMENTS.items()}
        both = Brief("A", "person", [passage["kickoff.md"], passage["loan.md"]])
        advisers.summarise(run, [both, Brief("B", "person", [passage["contract.md"]])])
    cache = site.map / ".corpusmap/replies.sqlite"
    assert cache in site.on_disk("They agreed")
    (site.corpus / "loan.md").unlink()
    with site.run() as run:
        read(run)
        advisers.prune(run)
    assert cache not in site.on_disk("They agreed")
    assert cache in site.on_disk("The report was approved")


def test_a_revocation_leaves_only_the_replies_still_in_use(site: Site, server: Scripted) -> None:
    server.script, cache = quotes_the_first_passage, site.map / ".corpusmap/replies.sqlite"
    with site.run() as run:
        doc = read(run)["loan.md"]
        old, new = (Brief("A", "person", [(doc, f"It was called {n}.")]) for n in ("Wren", "Lark"))
        advisers.summarise(run, [old, new])
    with site.run() as run:
        run.staging.notes.revoked = Revocation.CERTAIN
        advisers.summarise(run, [new])
        advisers.prune(run)
    assert cache not in site.on_disk("Wren")
    assert cache in site.on_disk("Lark")


def test_a_page_with_no_true_quotation_shows_its_passages(site: Site, server: Scripted) -> None:
    invented = {"quotation": "Heron is a kind of bird.", "statement": "It flies."}
    server.first = [says({"overview": invented, "facts": [invented]})]
    with site.run() as run:
        pages = advisers.summarise(run, [Brief("Heron", "product", [(1, "Heron is late.")])])
    assert pages == [Written(None, [Statement("", 0, "Heron is late.")])]


def test_a_build_with_the_llm_at_every_stage_costs_nothing_the_second_time(
    site: Site, server: Scripted
) -> None:
    def any_stage(request: Json) -> Raw:
        is_page = "passages" in material(request)
        return quotes_the_first_passage(request) if is_page else makes_a_catalog(request)

    server.script = any_stage
    site.name_llm(server.url, 'stages = ["catalog", "resolution", "pages"]', pinned=False)
    site.build("llm")
    assert "It is so." in (site.map / "entities/customer/northwind-logistics.md").read_text()
    before = len(server.requests)
    site.build("llm")
    assert len(server.requests) == before


def test_a_missing_extra_says_what_to_install_before_any_work(
    site: Site, monkeypatch: pytest.MonkeyPatch
) -> None:
    for name in "spacy", "gliner":
        monkeypatch.setitem(sys.modules, name, None)
        with pytest.raises(CorpusMapError, match=rf"pip install '.\[{name}\]'"):
            site.build(name)
    assert not site.map.exists()
