import json
import math
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from corpusmap_pipeline import CorpusMapError, Map
from corpusmap_pipeline.interfaces.evaluation import questions, scoring
from corpusmap_pipeline.interfaces.evaluation.questions import Question

Command = Callable[..., tuple[int, str, str]]
EXAMPLE = Path(__file__).parents[2] / "examples" / "questions.jsonl"
ASKED = Question("q1", "Who ran the café, then?", {"a": 1, "b": 1})


def test_the_measures_are_the_textbooks() -> None:
    figures = scoring.measures([7, 1, 8, 2], {1: 1, 2: 2, "lacking": 1}, lambda doc: doc, [2, 4])
    ideal = 2 + 1 / math.log2(3) + 1 / 2
    assert figures == pytest.approx(
        {
            "recall@2": 100 / 3,
            "recall@4": 200 / 3,
            "R-precision": 100 / 3,
            "nDCG@4": 100 * (1 / math.log2(3) + 2 / math.log2(5)) / ideal,
            "words@2": 8,
            "words@4": 18,
        }
    )


def test_pairing_shows_a_steady_gain_that_the_spread_would_hide() -> None:
    baseline = np.arange(0.0, 100, 5)
    figure = scoring.figure(baseline + 1, baseline)
    assert figure.interval[0] < baseline.mean() < figure.interval[1]
    assert figure.gain_interval == (1, 1)


def test_eval_scores_every_strategy_and_draws_them(
    company: Map, command: Command, tmp_path: Path
) -> None:
    _, output, _ = command(company, "eval", EXAMPLE, "--json", "--plot", tmp_path / "plot.svg")
    figures = json.loads(output)["figures"]
    assert figures["map"]["recall@10"]["mean"] > figures["bm25"]["recall@10"]["mean"]
    assert len(ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}polyline")) == 3
    assert command(company, "eval", EXAMPLE, "-k", 3)[1].splitlines()[2].startswith("recall@3 ")


def test_gold_that_the_map_lacks_is_reported(oddments: Map) -> None:
    asked = [Question("1", "marmoset", {"long report.md": 1, "nope": 1}), Question("2", "x")]
    evaluation = scoring.evaluate(oddments.index, asked, [5], ["map"])
    assert evaluation.figures["map"]["recall@5"].mean == 50
    assert len(evaluation.notes) == 2
    with pytest.raises(CorpusMapError, match="no gold id"):
        scoring.evaluate(oddments.index, [ASKED], [5], ["map"])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            '{"question_id": "q1", "question": "Who ran the café, then?",'
            ' "expected_doc_ids": ["a", "b"]}\r\n\r\n',
            "utf-8-sig",
        ),
        (
            '[\n {"ID": "q1", "Query": "Who ran the café, then?", "article_ids": ["a", "b"]}\n]',
            "utf-16",
        ),
        ("My questions\n\nID;Question;Gold\nq1;Who ran the café, then?;a, b\n;;\n", "cp1252"),
        ('```csv\n# saved today\nid,text,gold\nq1,"Who ran the café, then?",a;b\n```', "utf-8"),
        ("_id,text,doc ids\nq1,\"Who ran the café, then?\",\"['a', 'b']\"\n", "utf-8"),
    ],
)
def test_questions_are_read_as_people_save_them(tmp_path: Path, text: str, encoding: str) -> None:
    (tmp_path / "asked").write_bytes(text.encode(encoding))
    assert questions.read(tmp_path / "asked") == [ASKED]


@pytest.mark.parametrize(
    "text",
    [
        "query-id\tcorpus-id\tscore\nq1\ta\t1\nq1\tb\t1\nq1\tc\t0\n",
        "Score;Corpus ID;Query ID\r\n1,0;a;q1\r\n1;b;q1\r\n",
        "q1 0 a 1\nq1 0 b 1\nq1 0 c -1\n",
        "q1\ta\t1\nq1\tb\t1",
    ],
)
def test_judgements_are_read_in_beirs_and_trecs_forms(tmp_path: Path, text: str) -> None:
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels" / "dev.tsv").write_text(text)
    (tmp_path / "queries.jsonl").write_text(json.dumps({"_id": "q1", "text": ASKED.text}))
    assert questions.labelled(tmp_path) == [ASKED]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[]", "holds no question"),
        ("", "empty file"),
        ('{"ask": "Who?"}', 'no field "question"'),
        ('{"text": "Who?"}\n{"text": ', "asked:2: "),
        ('{"text": "Who?"}\n\n{"id": 2}', "row 2 has no question"),
        ('{"id": 1, "text": "Who?"}\n{"id": 1, "text": "Why?"}', "repeats the id"),
    ],
)
def test_a_bad_file_of_questions_is_explained(tmp_path: Path, text: str, complaint: str) -> None:
    (tmp_path / "asked").write_text(text)
    with pytest.raises(CorpusMapError, match=complaint):
        questions.read(tmp_path / "asked")


def test_fields_can_be_named(tmp_path: Path) -> None:
    (tmp_path / "asked").write_text('{"ask": "Who?", "text": "other", "proof": "a"}')
    named = {"question": "ask", "gold": "proof"}
    assert questions.read(tmp_path / "asked", named) == [Question("1", "Who?", {"a": 1})]


def test_the_fitting_script_ranks_as_search_does(company: Map, tmp_path: Path) -> None:
    asked = questions.read(EXAMPLE)
    labels = tmp_path / company.folder.root.name
    (labels / "qrels").mkdir(parents=True)
    (labels / "queries.jsonl").write_bytes(EXAMPLE.read_bytes())
    judgements = (f"{each.id}\t{doc}\t1\n" for each in asked for doc in each.gold)
    (labels / "qrels" / "dev.tsv").write_text("".join(judgements))
    script = EXAMPLE.parents[1] / "benchmarks" / "search_fit.py"
    arguments: list[str | Path] = [
        sys.executable,
        script,
        company.folder.root.parent,
        tmp_path,
    ]
    _, shipped, fitted = subprocess.check_output(arguments, text=True).splitlines()
    recall = scoring.evaluate(company.index, asked, [5], ["map"]).figures["map"]["recall@5"].mean
    assert shipped.startswith(f"| as shipped | {recall:.1f} |")
    assert float(fitted.split("|")[2]) >= round(recall, 1)
