"""Times `corpusmap mcp` through the SDK's own client."""

import asyncio
import sys
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter

import numpy as np
from mcp import Client, StdioServerParameters

from corpusmap_pipeline import open_map


def timings(map_dir: str | Path, questions: Sequence[str]) -> dict[str, float]:
    """Wall-clock seconds: `startup`, `first_search`, and `search_` and `read_` + `median`, `p95`.

    Start-up runs from launch to the list of tools. The first search also loads the index, so it is
    left out of the other figures. Reads are of one document for each question, spread over the map.
    """
    sample = f"SELECT DISTINCT path FROM documents ORDER BY hash(path) LIMIT {len(questions)}"
    return asyncio.run(_timed(map_dir, questions, open_map(map_dir).sql(sample)["path"].to_list()))


async def _timed(
    map_dir: str | Path, questions: Sequence[str], paths: list[str]
) -> dict[str, float]:
    arguments = ["-m", "corpusmap_pipeline", "mcp", "--map", str(map_dir)]
    launched = perf_counter()
    async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
        await client.list_tools()
        figures = {"startup": perf_counter() - launched}
        figures["first_search"] = await _call(client, "search", question=questions[0])
        calls = {
            "search": [await _call(client, "search", question=each) for each in questions],
            "read": [await _call(client, "read", names=[each]) for each in paths],
        }
    for tool, seconds in calls.items():
        figures[f"{tool}_median"] = float(np.median(seconds))
        figures[f"{tool}_p95"] = float(np.percentile(seconds, 95))
    return figures


async def _call(client: Client, tool: str, **arguments: object) -> float:
    started = perf_counter()
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise RuntimeError(f"{tool}({arguments}) failed: {result.content}")
    return perf_counter() - started
