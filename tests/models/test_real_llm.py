"""So small a model is often wrong. These tests ask that what it gets wrong stays out of the map."""

import json
from collections.abc import Iterator

import pytest
from models import llama
from models.sites import DOCUMENTS, ENDING, Site

from corpusmap_pipeline import open_map
from corpusmap_pipeline.interfaces.cli import main
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.models.advisers import ADD, AmbiguousMention, Brief

pytestmark = pytest.mark.models
# Without a penalty it lists the same name until it is cut off.
SETTINGS = "reply_tokens = 300\nconcurrency = 1\noptions = {temperature = 0, repeat_penalty = 1.1}"


@pytest.fixture(scope="module")
def url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with llama.serve(llama.convert(tmp_path_factory.mktemp("llm") / "model.gguf")) as url:
        yield url


@pytest.fixture
def site(site: Site, url: str) -> Site:
    site.name_llm(url, SETTINGS)
    return site


def test_a_build_holds_exact_spans_of_what_the_model_named(site: Site) -> None:
    site.build("llm")
    spans = open_map(site.map).sql(
        "SELECT doc_id, char_start, char_end, surface FROM occurrences WHERE field = 'text'"
    )
    assert {"Mira Osei", "Tomas Novak", "Priya Raman"} & {*spans["surface"]}
    assert all(DOCUMENTS[doc][start:end] == text for doc, start, end, text in spans.rows())


def test_a_choice_follows_the_schema_and_is_paid_for_once(site: Site, url: str) -> None:
    site.name_llm(url, f'{SETTINGS}\nstages = ["resolution"]')
    doubts = [
        AmbiguousMention(1, "Mira Osei", ENDING, ["at Northwind Logistics", "at Halden Bank"])
    ]
    with site.run() as run:
        (choice,) = advisers.choose(run, doubts)
        assert choice in (0, 1, ADD, None)
        assert not advisers.incomplete(run)
        assert int(advisers.report(run)["model input tokens"]) > 100
    with site.run() as run:
        assert advisers.choose(run, doubts) == [choice]
        assert "model requests" not in advisers.report(run)


def test_a_page_quotes_only_its_passages(site: Site) -> None:
    passages = list(enumerate(list(DOCUMENTS.values())[:2]))
    with site.run() as run:
        (page,) = advisers.summarise(run, [Brief("Mira Osei", "person", passages)])
    assert page
    statements = [each for each in (page.overview, *page.facts) if each]
    assert statements
    assert all(each.quotation in passages[each.passage][1] for each in statements)


def test_ask_gets_an_answer_and_counts_its_tokens(
    site: Site, capsys: pytest.CaptureFixture[str]
) -> None:
    site.build()
    assert main(["ask", "Who approved the loan?", "--json", "--map", str(site.map)]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["text"]
    assert answer["input_tokens"] > 100
    assert {*answer["doc_ids"]} <= DOCUMENTS.keys()
