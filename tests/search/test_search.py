import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from maps import Built

from corpusmap_pipeline import CorpusMapError, Map

Command = Callable[..., tuple[int, str, str]]
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
DIRECTOR = "Where was the director of the film Harbour Lights born?"


def found(opened: Map, question: str, k: int = 10, **how: Any) -> list[str]:
    return [hit.doc_ids[0] for hit in opened.search(question, k, **how).hits]


def test_a_second_hop_is_found_though_it_shares_no_word_with_the_question(oddments: Map) -> None:
    first, *others = oddments.doc_ids(DIRECTOR, 3)  # "Lights Out" has every word, and may be second
    assert first == "Harbour Lights" and "Odile Varenne" in others
    (second,) = [hit for hit in oddments.search(DIRECTOR).hits[:3] if hit.title == "Odile Varenne"]
    assert "Nantes" in second.snippet and "via Odile Varenne" in str(second)
    assert "Odile Varenne" in second.via
    assert "Odile Varenne" not in found(oddments, DIRECTOR, 100, strategy="bm25")


def test_a_look_up_brings_only_what_matches(oddments: Map) -> None:
    assert found(oddments, "Nantes") == ["Odile Varenne"]


def test_the_papers_strategy_keeps_to_documents_that_pages_link_to(oddments: Map) -> None:
    assert found(oddments, "Varenne marmoset", strategy="paper") == [
        "Odile Varenne",
        "Harbour Lights",
    ]
    assert "long report.md" in found(oddments, "Varenne marmoset", strategy="bm25")


def test_a_code_name_finds_what_was_written_under_the_later_name(company: Map) -> None:
    results = company.search("Why did the Kestrel launch slip?", 3)
    assert str(results).startswith("Kestrel = Frostline")
    assert ["notes/meetings/2026-08-20-launch-review.md"] in [hit.doc_ids for hit in results.hits]


def test_namesakes_are_all_shown(company: Map) -> None:
    (name,) = company.search("What did Daniel Okafor agree?").names
    assert name.count == len({each.page for each in name.entities}) == 2
    assert "may be any of 2" in str(name)


@pytest.mark.parametrize(
    "spelling", ["marlowe pharmacies", "Marlow Pharmacies", "Marlowe Pharamcies"]
)
def test_a_name_is_known_in_lower_case_and_misspelt(company: Map, spelling: str) -> None:
    (name,) = company.search(f"problems at {spelling}").names
    assert name.entities[0].name == "Marlowe Pharmacies"


def test_a_word_that_the_map_holds_is_never_respelt(company: Map) -> None:
    assert not company.search("Frostgate").notes
    assert company.search("Frostgaet").notes == ['Read "Frostgaet" as "Frostgate".']


def test_a_role_in_a_directory_stands_for_those_who_have_it(company: Map) -> None:
    results = company.search("What did the Procurement Analyst negotiate?", 3)
    assert [name.is_attribute for name in results.names] == [True]
    assert "tickets/FIN-19.md" in found(company, "", 50, entity="Procurement Analyst")


@pytest.mark.parametrize(
    ("question", "doc_id"),
    [
        ("传感器什么时候发布？", "zh.md"),
        ("出荷の延期", "ja.md"),
        ("猫", "ja.md"),
        ("quarantined", "tagged"),
        ("invoice totals", "code.md"),
        ("parseinvoicetotals", "code.md"),
        ("CAFE", "code.md"),
        ("VM", "code.md"),
        ("disorder", "disorder.txt"),
    ],
)
def test_any_script_spelling_or_field_is_searchable(
    oddments: Map, question: str, doc_id: str
) -> None:
    assert found(oddments, question)[0] == doc_id


def test_a_quoted_phrase_must_match_except_within_a_real_question(oddments: Map) -> None:
    assert found(oddments, '"Amber gate" opens') == ["order.txt"]
    assert found(oddments, 'What opens the "amber gate"?') == ["order.txt", "disorder.txt"]
    assert found(oddments, '"is amber, and a"') == ["disorder.txt"]
    assert found(oddments, "「推迟到十月」") == ["zh.md"]


def test_a_phrase_that_nothing_has_is_reported(oddments: Map) -> None:
    assert "No document has" in str(oddments.search('"mber gate"'))


def test_a_hit_in_a_long_document_points_at_its_passage(oddments: Map) -> None:
    (hit,) = oddments.search("marmoset").hits
    first, last = hit.lines
    assert first <= 400 <= last < first + 40
    assert "A marmoset chewed the cable." in hit.snippet


def test_filters_keep_to_an_entity_and_to_dates(company: Map) -> None:
    hits = company.search("launch", 50, entity="Priya Raman", since="2026-06", until="2026-08").hits
    assert 0 < len(hits) < company.search("launch").total
    for hit in hits:
        assert "2026-05" < hit.date < "2026-09"
        assert "Priya Raman" in [each.name for each in company.entities_of(hit.path)]
    assert found(company, "launch", source=hits[0].source)


def test_filters_alone_list_the_newest_first(company: Map) -> None:
    hits = company.search("", 100, entity="Frostline").hits
    dates = [hit.date for hit in hits if len(hit.doc_ids) == 1]
    assert len(dates) > 5
    assert dates == sorted(dates, reverse=True)


def test_pages_of_results_join_up(company: Map) -> None:
    assert found(company, "probe", 3) + found(company, "probe", 3, offset=3) == found(
        company, "probe", 6
    )
    assert "4 to 6 of " in str(company.search("probe", 3, offset=3))


@pytest.mark.parametrize(
    ("how", "complaint"),
    [
        ({"strategy": "bm52"}, 'did you mean "bm25"'),
        ({"k": 0}, "1 or more"),
        ({"offset": -1}, "0 or more"),
        ({"since": "2026-02-30"}, "not a date"),
        ({"source": "nowhere"}, "unknown source"),
        ({"entity": "Zzyzx Qwop"}, "no entity"),
    ],
)
def test_a_mistake_is_explained(company: Map, how: dict[str, Any], complaint: str) -> None:
    with pytest.raises(CorpusMapError, match=complaint):
        company.search("launch", **how)


PIECES = st.sampled_from(
    ['"', "Kestrel", "the", "?", "SEC-212", "Daniel Okafor", "发布", "C++", "\ud800"]
)


@pytest.mark.filterwarnings("error")
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(PIECES | st.text(), max_size=8).map(" ".join),
    st.sampled_from(["map", "paper", "bm25"]),
)
def test_any_text_is_a_valid_question(company: Map, question: str, strategy: str) -> None:
    results = company.search(question, 3, strategy=strategy)
    assert min(1, results.total) <= len(results.hits) <= min(3, results.total)
    assert not CONTROLS.search(str(results))
    assert json.loads(msgspec.json.encode(results))["total"] == results.total


def test_control_characters_never_reach_the_terminal(oddments: Map) -> None:
    for text in str(oddments.search("rang")), oddments.show("noisy.txt"):
        assert "klaxon" in text
        assert not CONTROLS.search(text)


def test_the_command_prints_text_paths_or_json(company: Map, command: Command) -> None:
    results = company.search("Kestrel launch", 2)
    assert command(company, "search", "Kestrel launch", "-k", 2) == (0, f"{results}\n", "")
    listed = command(company, "search", "Kestrel", "launch", "-k", 2, "--paths")[1].splitlines()
    paths = [results.names[0].entities[0].page, *(hit.path for hit in results.hits)]
    assert [line.partition("  ")[0] for line in listed] == paths
    printed = json.loads(command(company, "search", "Kestrel launch", "-k", 2, "--json")[1])
    assert [hit["path"] for hit in printed["hits"]] == paths[1:]
    assert command(company, "search")[0] == 1


def test_a_run_file_counts_messages_and_encodes_spaces(
    company: Map, oddments: Map, command: Command, tmp_path: Path
) -> None:
    def run(opened: Map, question: str, k: int) -> list[list[str]]:
        queries, out = tmp_path / "queries.jsonl", tmp_path / "run.trec"
        queries.write_text(json.dumps({"_id": "q 1", "text": question}))
        command(opened, "search", "--queries", queries, "--run", out, "-k", k)
        return [line.split() for line in out.read_text().splitlines()]

    assert run(oddments, "marmoset", 5) == [
        ["q%201", "Q0", "long%20report.md", "1", "1", "corpusmap-map"]
    ]
    listed = [row[2] for row in run(company, "restarts in the cold", 4)]
    (thread,) = [each.doc_ids for each in company.texts() if listed[0] in each.doc_ids]
    assert (len(listed), len(thread) > 1) == (4, True)
    assert listed[: len(thread)] == thread[:4]


def test_a_search_loads_nothing_of_the_build(company: Map) -> None:
    script = (
        "import sys; from corpusmap_pipeline.interfaces.cli import main;"
        f"main(['search', 'launch', '--map', {str(company.folder.root)!r}]);"
        "print({'polars', 'duckdb', 'dagster'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).splitlines()[-1] == b"set()"


@pytest.mark.parametrize("wording", ["frostline", '"FROSTLINE"', "@frostline"])
def test_a_wording_that_is_one_name_stands_for_just_its_entity(company: Map, wording: str) -> None:
    (name,) = company.search(wording).names
    assert (name.text, [each.name for each in name.entities]) == (wording, ["Frostline"])


def test_a_chain_follows_a_relation_that_a_third_document_states(tmp_path: Path) -> None:
    records = [
        {"_id": "BELL-7", "title": "BELL-7", "text": "The carillon is out of tune."},
        {"_id": "ROPE-2", "title": "ROPE-2", "text": "New hemp was ordered from Lowestoft."},
        {"_id": "note", "title": "Week 12", "text": "ROPE-2 was replaced by BELL-7."},
        *({"_id": f"log{n}", "text": f"The tower was swept on day {n}."} for n in range(9)),
    ]
    index = Built(tmp_path, {"records.jsonl": records}).map.index
    unit = index.doc_unit[index.doc_by_id["BELL-7"]]
    assert "ROPE-2" not in [index.name[each] for each in index.links(unit).entities]
    assert "ROPE-2" in [index.name[each] for each in index.leads(unit).entities]
