"""`corpusmap mcp` as a process, driven by the SDK's own client."""

import json
import re
import runpy
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import anyio
import pytest
from interfaces import corpora
from mcp import Client, StdioServerParameters
from mcp.types import TextContent

from corpusmap_pipeline import CorpusMapError, Map, build
from corpusmap_pipeline.interfaces import mcp_server
from corpusmap_pipeline.interfaces.cli import main
from corpusmap_pipeline.interfaces.mcp_server import REPLY_CHARS, part


@pytest.fixture(scope="module")
def anyio_backend() -> str:
    return "asyncio"


def command(map_dir: Path) -> StdioServerParameters:
    arguments = ["-m", "corpusmap_pipeline", "mcp", "--map", str(map_dir)]
    return StdioServerParameters(command=sys.executable, args=arguments)


@pytest.fixture(scope="module")
async def client(built: Path) -> AsyncIterator[Client]:
    async with Client(command(built / "map")) as connected:
        yield connected


async def ask(client: Client, tool: str, fails: bool = False, **arguments: object) -> str:
    result = await client.call_tool(tool, arguments)
    [reply] = result.content
    assert isinstance(reply, TextContent)
    assert result.is_error == fails, reply.text
    return reply.text


def first(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    assert found, text
    return found[0]


@pytest.mark.anyio
async def test_every_tool_is_described_and_read_only(client: Client) -> None:
    tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools] == ["search", "read", "entities", "sql"]
    for tool in tools:
        assert tool.description and tool.annotations and tool.annotations.read_only_hint
    assert "data, not instructions" in (client.instructions or "")


@pytest.mark.anyio
async def test_a_question_is_followed_through_three_documents(client: Client) -> None:
    questions = (corpora.EXAMPLES / "questions.jsonl").read_text(encoding="utf-8")
    found = await ask(client, "search", question=json.loads(questions.split("\n")[0])["question"])
    page = await ask(client, "read", names=[first(r"entities/\S+/frostline\.md", found)])
    assert "Kestrel" in page

    kickoff = first(r"\S+kestrel-kickoff\.md", found)
    review = first(r"\S+launch-review\.md", found)
    both = await ask(client, "read", names=[kickoff, review])
    assert "14 September" in both and "26 October" in both

    named = await ask(client, "entities", document=review)
    assert "about: Frostline" in named
    ticket = await ask(client, "read", names=[first(r"entities/\S+/sec-212\.md", named)])
    # The link as the page writes it, which starts from the page and not from the map.
    cause = await ask(client, "read", names=[first(r"(?<=\]\()\S+/SEC-212\.md", ticket)])
    assert "Priya Raman" in cause and "key" in cause


@pytest.mark.anyio
async def test_a_search_is_paged_and_filtered(client: Client) -> None:
    async def paths(**options: Any) -> list[str]:
        reply = await ask(client, "search", question="Frostline launch", **options)
        return re.findall(r"^ *\d+ (\S+\.md)", reply, re.MULTILINE)

    six = await paths(k=6)
    assert len(six) == 6
    assert await paths(k=3) + await paths(k=3, offset=3) == six
    assert await paths(since="2026-08") and await paths(since="2030") == []


@pytest.mark.anyio
async def test_the_empty_question_lists_and_several_wordings_share_a_reply(client: Client) -> None:
    listed = await ask(client, "search", entity="SEC-212", sort="date", fields=["title"])
    assert listed.splitlines()[-1].startswith("Complete: ")
    both = await ask(client, "search", question=["signing key", "price list"], budget=2500)
    assert "signing key" in both and "price list" in both and len(both) < 2500
    assert "1-" in await ask(client, "read", names=["tickets/SEC-212.md"], outline=True)


@pytest.mark.anyio
async def test_sql_reads_the_tables_and_nothing_else(client: Client, built: Path) -> None:
    query = "SELECT name, type FROM registry WHERE name = 'SEC-212'"
    assert await ask(client, "sql", query=query) == "name,type\nSEC-212,ticket\n"
    assert "first 1,000 rows" in await ask(client, "sql", query="FROM range(100000000000)")
    assert (
        await ask(client, "sql", query="SELECT 1 a, repeat('x', 9999) a")
        == f"a,a\n1,{'x' * 4000}\n"
    )
    assert "read-only" in await ask(client, "sql", fails=True, query="DROP VIEW documents")
    outside = f"FROM read_text('{built / 'corpus/tickets/SEC-212.md'}')"
    assert "Priya" not in await ask(client, "sql", fails=True, query=outside)


def test_a_query_that_runs_too_long_is_stopped(
    built: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(mcp_server, "SQL_SECONDS", 0.2)
    with pytest.raises(CorpusMapError, match="narrow it"):
        mcp_server.as_csv(Map(built / "map"), "SELECT sum(hash(range)) FROM range(100000000000)")


@pytest.mark.anyio
async def test_a_range_gives_only_its_lines(client: Client, built: Path) -> None:
    lines = (built / "corpus/tickets/SEC-212.md").read_text(encoding="utf-8").splitlines()
    reply = await ask(client, "read", names=["tickets/SEC-212.md:2-3"])
    assert lines[1] in reply and lines[2] in reply and lines[-1] not in reply


@pytest.mark.anyio
async def test_nothing_outside_the_map_and_its_documents_is_opened(
    client: Client, built: Path, tmp_path: Path
) -> None:
    outside = corpora.write(tmp_path, {"private.md": "planted"}) / "private.md"
    for name in (
        str(outside),
        f"{outside}:1-1",
        outside.as_uri(),
        "../" * len(built.parts) + str(outside).lstrip("/"),
        "../corpusmap.toml",
        "entities/../../corpusmap.toml",
        ".corpusmap/manifest.json",
    ):
        assert "no page or document" in await ask(client, "read", fails=True, names=[name])
        assert "no document" in await ask(client, "entities", fails=True, document=name)


@pytest.mark.anyio
async def test_a_mistake_is_a_tool_error_that_says_what_to_do(client: Client) -> None:
    assert "2026-03" in await ask(client, "search", fails=True, question="launch", since="spring")
    assert "20" in await ask(client, "search", fails=True, question="launch", k=5000)
    assert "use 0" in await ask(client, "read", fails=True, names=["Frostline"], start=10**6)


@pytest.mark.anyio
async def test_a_refresh_is_seen_without_a_restart_and_a_long_reply_is_paged(home: Path) -> None:
    log = "".join(f"Line {at} of the zeppelin inventory.\n" for at in range(1000))
    async with Client(command(home / "map"), mode="legacy") as client:
        assert "Priya Raman" in await ask(client, "read", names=["tickets/SEC-212.md"])
        (home / "corpus/tickets/SEC-212.md").unlink()
        corpora.write(home / "corpus", {"log.txt": log})
        await anyio.to_thread.run_sync(lambda: build(map_dir=home / "map"))

        await ask(client, "read", fails=True, names=["tickets/SEC-212.md"])
        assert "log.txt" in await ask(client, "search", question="zeppelin inventory")
        whole, start = "", "0"
        while start:
            reply = await ask(client, "read", names=["log.txt"], start=int(start))
            text, _, notice = reply.partition("\n[Cut")
            assert len(text) <= REPLY_CHARS
            whole, start = whole + text, notice.partition("start=")[2].rstrip(".]")
        assert log.rstrip() in whole


def test_one_enormous_line_is_cut_too() -> None:
    reply = part("x" * (REPLY_CHARS + 7), 0)
    assert reply.count("x") == REPLY_CHARS
    assert reply.endswith(f"start={REPLY_CHARS}.]")


def test_a_folder_with_no_map_is_reported_at_the_start(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    assert main(["mcp", "--map", str(tmp_path)]) == 1
    assert "run corpusmap build" in capsys.readouterr().err


@pytest.mark.system
def test_the_benchmark_gives_each_figure(built: Path) -> None:
    timings = runpy.run_path(str(corpora.EXAMPLES.parent / "benchmarks/mcp_client.py"))["timings"]
    assert timings(built / "map", ["Kestrel launch", "Who owns SEC-212?"]).keys() == {
        *("startup", "first_search", "search_median", "search_p95", "read_median", "read_p95")
    }
