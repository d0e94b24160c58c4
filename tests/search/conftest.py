import json
from collections.abc import Callable
from pathlib import Path

import pytest

from corpusmap_pipeline import Map, build
from corpusmap_pipeline.interfaces.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
Command = Callable[..., tuple[int, str, str]]

FILMS = {
    "Harbour Lights": "Harbour Lights is a 1961 drama film directed by Odile Varenne.",
    "Odile Varenne": "Odile Varenne came into the world in Nantes. She married Casimir Brandt.",
    "Casimir Brandt": "Casimir Brandt was a chemist from Graz.",
    "Lights Out": "Lights Out is a film about a harbour. Its director was born at sea.",
    **{
        f"Reel {n}": f"This film had a director who was born in {1900 + n} near a harbour."
        for n in range(12)
    },
}
FILES = {
    "zh.md": "# 预算会议\n\n我们决定把冷链传感器的发布推迟到十月。\n",
    "ja.md": "# 議事録\n\nセンサーの出荷は来月に延期します。猫が会議に来ました。\n",
    "order.txt": "The amber gate opens at noon.\n",
    "disorder.txt": "The gate is amber, and a gate of amber opens.\n",
    "noisy.txt": "The \x1b[31mklaxon\x1b[0m rang\x07 twice \u202eat dawn.\n",
    "secret.txt": "The zeppelin's key is AKIA" + "IOSFODNN7REALKEY" + " for now.\n",
    "long report.md": "".join(
        "A marmoset chewed the cable.\n" if n == 400 else f"Routine entry {n} was filed.\n"
        for n in range(1, 601)
    ),
    "code.md": "Call parseInvoiceTotals on all VMs after the café closes.\n",
}


@pytest.fixture(scope="session")
def company(tmp_path_factory: pytest.TempPathFactory) -> Map:
    return Map(build(EXAMPLES / "company", tmp_path_factory.mktemp("company") / "map").map_dir)


@pytest.fixture(scope="session")
def oddments(tmp_path_factory: pytest.TempPathFactory) -> Map:
    """Short articles that lead to one another, and files that are awkward in one way each."""
    folder = tmp_path_factory.mktemp("oddments")
    records = [{"_id": title, "title": title, "text": text} for title, text in FILMS.items()]
    records.append({"_id": "tagged", "text": "Nothing more.", "status": "quarantined"})
    lines = "".join(json.dumps(record) + "\n" for record in records)
    (folder / "corpus").mkdir()
    for name, text in {**FILES, "films.jsonl": lines}.items():
        (folder / "corpus" / name).write_text(text, encoding="utf-8")
    return Map(build(folder / "corpus", folder / "map").map_dir)


@pytest.fixture
def command(capsys: pytest.CaptureFixture[str]) -> Command:
    """Runs `corpusmap` on a map, and gives its exit status, output and errors."""

    def run(opened: Map, *arguments: object) -> tuple[int, str, str]:
        status = main([*map(str, arguments), "--map", str(opened.folder.root)])
        return status, *capsys.readouterr()

    return run
