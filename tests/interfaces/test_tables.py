"""What `sql` prints."""

import json

import pytest
from sites import Site

from corpusmap_pipeline.interfaces import terminal
from corpusmap_pipeline.interfaces.cli import main


def test_a_cell_stays_text_on_the_line_of_its_row(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "10")
    rows = [("[red]:smile:[/x]", "a\nb\x1b[2J"), ("東京", None), ("word " * 9, 1)]
    assert terminal.table(["[b]name", "n"], rows, widest=20).split("\n") == [
        "[b]name               n",
        "[red]:smile:[/x]      a b [2J",
        "東京",
        "word word word word…  1",
    ]


def test_jsonl_keeps_a_column_whose_name_repeats(
    site: Site, capsys: pytest.CaptureFixture[str]
) -> None:
    site.refresh()
    assert main(["sql", "--format", "jsonl", "SELECT 1 AS a, 2 AS a, 3 AS a_1, 4 AS a"]) == 0
    assert json.loads(capsys.readouterr().out) == {"a": 1, "a_2": 2, "a_1": 3, "a_3": 4}
