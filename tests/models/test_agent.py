import json
from pathlib import Path

import pytest
from models.scripted import Json, Raw, Scripted, calls, material, reasons, says
from models.sites import Site

from corpusmap_pipeline import open_map
from corpusmap_pipeline.interfaces.agent import answering
from corpusmap_pipeline.interfaces.agent.tools import Tools
from corpusmap_pipeline.interfaces.cli import main
from corpusmap_pipeline.models.llm.endpoint import Endpoint, tokens_in
from corpusmap_pipeline.settings import Llm

LOAN, CONTRACT = "../corpus/loan.md", "../corpus/contract.md"


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> Site:
    site = Site(tmp_path_factory.mktemp("agent"))
    site.write({"logs/long one.txt": "".join(f"{n} {'a' * 200}!\n" for n in range(1, 300))})
    site.build()
    (site.home / "private.txt").write_text("not a document")
    return site


@pytest.fixture
def site(built: Site) -> Site:
    return built


def use(site: Site, tool: str, raw: bool = False, **arguments: object) -> str:
    return Tools(open_map(site.map), raw).call(tool, json.dumps(arguments))


def ask(site: Site, *more: str) -> int:
    return main(["ask", "What did Mira Osei approve?", "--map", str(site.map), *more])


def test_an_answer_comes_with_its_documents_and_its_use(
    site: Site, server: Scripted, capsys: pytest.CaptureFixture[str]
) -> None:
    server.first = [
        calls("read", path="entities/person/mira-osei.md"),
        calls("ls", folder="entities"),
        calls("grep", pattern="REPORT was"),
        calls("search", query="Northwind"),
        calls("read", path=f"{CONTRACT}:1"),
        says(f"The report.\x1b[2J\n\n**Sources:**\n- `{CONTRACT}:1`\n- made-up.md"),
    ]
    assert ask(site) == 0
    assert capsys.readouterr().out == (
        f"The report. [2J\n\nDocuments:\n  {CONTRACT}\n"
        "600 input and 60 output tokens, 5 tool calls\n"
    )
    start, page, listing, matches, hits, lines = map(material, server.requests)
    assert "entities/person/mira-osei.md" in start and CONTRACT in start
    assert "# Mira Osei" in page
    assert "entities/person/" in listing
    assert matches.startswith(f"{CONTRACT}:1: The report was")
    assert "invoice.md" in hits
    assert "The report was approved" in lines


def test_a_document_is_cited_as_a_list_shows_it(
    site: Site, server: Scripted, capsys: pytest.CaptureFixture[str]
) -> None:
    server.first = [calls("search", fields="title"), says("A loan.\nSources:\n- loan.md:1")]
    assert main(["ask", "Northwind", "--map", str(site.map)]) == 0
    assert "\nloan.md:1" in material(server.requests[-1])
    assert f"Documents:\n  {LOAN}\n" in capsys.readouterr().out


def test_the_tools_give_what_the_map_gives(site: Site) -> None:
    opened = open_map(site.map)
    both = opened.search(["loan", "invoice"])
    assert use(site, "search", query="loan", wordings="invoice", by=None, since="") == str(both)
    listed = opened.search(entity="Mira Osei", sort="date", offset=1)
    assert use(site, "search", entity="Mira Osei", sort="date", offset="1") == str(listed)
    assert use(site, "outline", path=LOAN) == opened.outline(LOAN)
    assert use(site, "search", offset="many").startswith("error: bad arguments")


def test_a_reasoning_model_gets_its_own_fields_back(
    site: Site, server: Scripted, capsys: pytest.CaptureFixture[str]
) -> None:
    call = {
        "id": "c",
        "type": "function",
        "function": {"name": "ls", "arguments": "{}"},
        "extra_content": {"google": {"thought_signature": "abc"}},
    }
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    turn = {
        "role": "assistant",
        "content": [thinking],
        "reasoning_content": "",
        "tool_calls": [call],
    }
    final = {"content": [thinking, {"type": "text", "text": "The report."}]}
    replies = [turn | {"refusal": None}, final]
    server.script = reasons(
        lambda _: Raw(200, json.dumps({"choices": [{"message": replies.pop(0)}]}))
    )
    assert ask(site) == 0
    assert capsys.readouterr().out.startswith("The report.\n")
    assert server.requests[-1]["messages"][2] == turn


def test_a_document_that_was_never_shown_supports_nothing(site: Site, server: Scripted) -> None:
    odd = "../corpus/logs/long one.txt"
    server.first = [calls("grep", pattern="^7 a"), says(f"It is.\nSources: {LOAN}, x\n1. {odd}")]
    with Endpoint(Llm(url=server.url, model="small")) as endpoint:
        answer = answering.answer(endpoint, Tools(open_map(site.map)), "Lisbon")
    assert (answer.text, answer.doc_ids) == ("It is.", ["logs/long one.txt"])


@pytest.mark.parametrize("budget", [9_000, 40_000, 10_000_000])
def test_an_agent_that_would_read_for_ever_answers_within_its_budget(
    site: Site, server: Scripted, budget: int
) -> None:
    def reads_on(request: dict[str, object]) -> Raw:
        reply = says("Done.") if request["tool_choice"] == "none" else calls("grep", pattern="a+")
        return Raw(200, json.dumps(json.loads(reply.body) | {"usage": None}))

    server.script = reads_on
    assert ask(site, "--budget", str(budget)) == 0
    assert sum(map(tokens_in, server.requests)) <= budget
    assert len(server.requests) <= answering.MOST_TURNS


def test_too_small_a_budget_or_no_endpoint_is_one_line(
    site: Site, server: Scripted, capsys: pytest.CaptureFixture[str]
) -> None:
    assert ask(site, "--budget", "100") == 1
    site.configure("")
    assert ask(site) == 1
    small, unnamed = capsys.readouterr().err.splitlines()
    assert "raise --budget" in small and "give url and model" in unnamed
    assert not server.requests


@pytest.mark.parametrize("raw", [False, True])
def test_the_tools_reach_nothing_outside_the_map_and_its_documents(site: Site, raw: bool) -> None:
    for path in site.home / "private.txt", Path("../private.txt"), Path(".corpusmap/manifest.json"):
        assert use(site, "read", raw, path=str(path)).startswith("error: ")
    assert use(site, "grep", raw, pattern="not a document", folder="..") == "Nothing matches."
    assert use(site, "ls", raw, folder="../") == "../corpus/  5 files"


def test_the_raw_corpus_shows_nothing_of_the_map(site: Site) -> None:
    assert use(site, "ls", True) == "../corpus/  5 files"
    assert use(site, "read", True, path="index.md").startswith("error: ")
    assert use(site, "search", True, query="Mira").startswith("error: unknown tool")
    assert "entities/" not in use(site, "grep", True, pattern="Mira")
    assert "entities/" in use(site, "grep", pattern="Mira")
    assert use(site, "read", True, path="logs/long one.txt:2-3").split()[::2] == ["2", "3"]


def test_a_mistake_goes_back_to_the_model(site: Site) -> None:
    assert use(site, "grep", pattern="^\\d+ (a+)+$") == "Nothing matches."
    for pattern in "(", "((a{999}){999}){999}":
        assert use(site, "grep", pattern=pattern).startswith("error: that pattern")
    assert use(site, "read", file="x").startswith("error: bad arguments")
    assert use(site, "read", path=3).startswith("error: bad arguments")


def does_better_with_the_map(request: Json) -> Raw:
    if "response_format" in request:
        return says(
            {"reason": "", "correct": "report" in json.loads(material(request))["candidate"]}
        )
    if "search" in json.dumps(request["tools"]):
        return says(f"The report.\nSources:\n{CONTRACT}")
    if len(request["messages"]) == 2:
        return calls("grep", pattern="approved")
    return says(f"The loan.\nSources:\n{LOAN}")


def test_the_comparison_asks_both_arms_the_same_questions_within_the_budget(
    site: Site, server: Scripted, capsys: pytest.CaptureFixture[str]
) -> None:
    server.script = does_better_with_the_map
    site.name_llm(server.url, "budget_tokens = 300_600")
    row = {"question": "What did Mira Osei approve?", "expected_doc_ids": [CONTRACT, "kickoff.md"]}
    (site.home / "asked.json").write_text(json.dumps([row | {"gold_answer": "A report"}] * 5))
    assert main(["eval", str(site.home / "asked.json"), "--agent", "--map", str(site.map)]) == 0
    printed = capsys.readouterr()
    assert [" ".join(line.split()) for line in printed.out.splitlines()] == [
        "questions failed recall judged correct input tokens",
        "raw corpus 2 0 0.0% 2 0.0% 200",
        "map 2 0 50.0% 2 100.0% 100",
    ]
    assert "stopped after 2 questions" in printed.err
