"""Histories and lists, and the filters that they share with the default reply."""

import json
import re
import shlex

import pytest
from maps import Built

from corpusmap_pipeline import CorpusMapError

PEOPLE = "Ilse Brandvold", "Tomaso Quill"


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    jobs = [
        {
            "_id": f"job{n}",
            "title": f"Row {n}",
            "text": f"The {'pears' if n % 3 else 'quinces'} in row {n} were pruned hard.",
            "date": f"20{39 - n}-04-01",
            "author": PEOPLE[n % 2],
            "status": "Done" if n < 20 else "Open",
            "tools": ["saw", "ladder"] if n == 4 else ["shears"],
            "plan": {"season": f"v1.{n}"},
        }
        for n in range(30)
    ]
    files = {"jobs.jsonl": jobs, "lore.md": "# Lore\n\nOld quinces sulk when pruned.\n"}
    return Built(tmp_path_factory.mktemp("orchard"), files).map


def ids(results):
    return [hit.doc_ids[0] for hit in results.hits]


def test_a_history_has_a_line_for_each_match_and_undated_ones_last(orchard):
    results = orchard.search("quinces pruned", sort="date")
    assert ids(results) == [*(f"job{n}" for n in range(27, -1, -3)), "lore.md"]
    lines = str(results).splitlines()
    assert lines[-1] == "Complete: 11 sections with every word."
    assert "2012-04-01" in lines[0] and "Tomaso Quill: The quinces in row 27" in lines[0]
    assert ids(orchard.search("quinces", sort="newest"))[::10] == ["job0", "lore.md"]


def test_a_list_that_does_not_fit_says_so_and_its_pages_join_up(orchard):
    seen = []
    while len(seen) < 20:
        results = orchard.search("pears", sort="date", budget=900, offset=len(seen))
        assert results.hits and not results.is_complete and results.total == 20
        seen += ids(results)
        assert (f"--offset {len(seen)}" in results.advice) == (len(seen) < 20)
    assert len(set(seen)) == 20


def test_a_list_is_never_called_complete_when_nothing_has_every_word(orchard):
    for wording in "pears quinces", "pears blighted":
        results = orchard.search(wording, sort="date")
        assert results.hits and not results.is_complete
    assert orchard.search(["pears", "quinces"], sort="date").total == 31


def test_a_date_among_a_lists_words_stands_for_its_period(orchard):
    assert ids(orchard.search("quinces April 2036", sort="date")) == ["job3"]
    assert ids(orchard.search("quinces since 2033", sort="date")) == ["job6", "job3", "job0"]


def test_by_keeps_to_one_author(orchard):
    assert sorted(ids(orchard.search("quinces", by="tomaso quill"))) == [
        *("job15", "job21", "job27", "job3", "job9")
    ]
    with pytest.raises(CorpusMapError, match="nothing is written or said by"):
        orchard.search("quinces", by="Nobody Atall")


@pytest.mark.parametrize(
    ("where", "count"),
    [
        (["status=open"], 10),
        (["Status != Open"], 21),
        (["tools=ladder"], 1),
        (["tools~ad"], 1),
        (["tools~s", "tools~ad"], 1),
        (["season=1.2"], 1),
        (["season=1.2", "season=1.21"], 2),
        ({"status": "open"}, 10),
        ({"season": [1.2, "1.21"], "status": "Done"}, 1),
        (["status=Open", "author=Ilse Brandvold"], 5),
    ],
)
def test_where_tests_a_field(orchard, where, count):
    results = orchard.search(where=where, fields="title")
    assert (len(results.hits), results.is_complete) == (count, True)


def test_fields_are_printed_in_place_of_a_quotation(orchard, command):
    reply = command(orchard, "search", "--where", "tools=saw", "--fields", "title,tools")[1]
    assert reply.splitlines()[0].endswith("2035-04-01  Row 4; tools: saw, ladder")


def test_a_wrong_field_or_value_is_explained(orchard):
    assert "Values of status include: Done, Open." in str(orchard.search(where="status=Closed"))
    for how, complaint in [
        ({"where": "staus=Open"}, 'did you mean "status"'),
        ({"fields": "tols"}, 'did you mean "tools"'),
        ({"where": "status"}, "FIELD=VALUE"),
        ({"sort": "dates"}, 'did you mean "date"'),
    ]:
        with pytest.raises(CorpusMapError, match=complaint):
            orchard.search("", **how)


def test_a_date_filter_says_how_many_undated_documents_it_hid(orchard):
    assert orchard.search("quinces", since="2030").notes == [
        "The date filter hid 1 undated document."
    ]
    assert not orchard.search("quinces", since="2030", by=PEOPLE[0]).notes


def test_a_question_that_wants_all_gets_a_count_and_a_command_that_lists_them(orchard, command):
    advice = orchard.search("How many quinces were pruned?", 2).advice
    assert "all 11 sections" in advice
    listed = command(orchard, *shlex.split(advice.partition(": corpusmap ")[2]))[1]
    assert listed.splitlines()[-1].startswith("Complete: 11 sections")
    assert "corpusmap" not in orchard.search("Were quinces pruned?").advice


def test_the_guide_is_short_and_its_examples_run(orchard, command):
    guide = (orchard.folder.root / "AGENTS.md").read_text("utf-8")
    assert len(guide.split()) < 350
    assert '--where "status=Done"' in guide and "plan.season" in guide
    examples = [line for line in guide.splitlines() if line.startswith("    corpusmap ")]
    assert [command(orchard, *shlex.split(each)[1:])[0] for each in examples] == [0] * 4


def test_a_long_list_names_its_folder_and_fields_once_and_its_paths_can_be_shown(orchard):
    lines = str(orchard.search(where="status=Open", fields="date,title")).splitlines()
    assert lines[:2] == ["Paths are in documents/jobs/", "Fields: date | title"]
    place, values = lines[2].split("  ")
    assert values == "2019-04-01 | Row 20"
    assert "pears in row 20" in orchard.show(place)


@pytest.fixture(scope="module")
def plans(tmp_path_factory):
    rambling = "After a long morning in which much else was talked over at some length, " * 2
    files = {
        "plans/weir/README.md": "# A new weir\n\nThe otters need a ramp beside it.\n",
        "plans/weir/plan.yaml": "title: A new weir\nphase: drawn\n",
        "plans/sluice.md": "# Sluice\n\nIt stands below the weir.\n",
        **{
            f"log/{n}.md": f"---\ndate: 20{n}-01-01\n---\n{rambling}heron {n} left, {rambling}.\n"
            for n in range(10, 20)
        },
    }
    return Built(tmp_path_factory.mktemp("plans"), files).map


def test_a_readme_and_the_settings_beside_it_are_one_record(plans):
    (hit,) = plans.search(where="title~weir", fields="phase").hits
    assert hit.path.endswith("plan.yaml")
    (hit,) = plans.search("otters", where="phase=drawn", fields="phase").hits
    assert hit.path.endswith("README.md") and hit.fields == {"phase": "drawn"}


def test_a_list_by_title_counts_those_with_the_words_only_in_their_text(plans):
    advice = plans.search(where="title~weir").advice
    assert advice == 'Complete: 1 document. Not listed: 1 document with "weir" only in the text.'


def test_fields_come_with_a_quotation_only_if_they_do_not_show_the_match(plans):
    lines = str(plans.search("weir", fields="title")).splitlines()
    assert sorted(line.partition("  ")[2] for line in lines[:-1]) == [
        "A new weir",
        'Sluice  "It stands below the weir."',
    ]


def test_a_history_shortens_its_lines_before_it_drops_any(plans):
    results = plans.search("heron", sort="date", budget=1800)
    assert results.is_complete
    assert all(f"heron {n} left" in str(results) for n in range(10, 20))
    assert "…" in str(results) and "…" not in str(plans.search("heron", sort="date"))


def test_where_finds_an_item_of_a_list_on_one_line_but_no_part_of_prose(tmp_path):
    crops = ["Figs", "Limes, Figs", "figs;dates", "Figs, which we gave up on years ago", "1,000"]
    records = [
        {"_id": f"c{n}", "title": "Rain, Hail", "text": "Picked.", "crop": crop}
        for n, crop in enumerate(crops)
    ]
    grove = Built(tmp_path, {"crops.jsonl": records}).map
    assert ids(grove.search(where="crop=Figs")) == ["c0", "c1", "c2"]
    assert ids(grove.search(where="crop!=Figs")) == ["c3", "c4"]
    assert ids(grove.search(where="crop=Limes, Figs")) == ["c1"]
    assert not ids(grove.search(where="crop=1")) + ids(grove.search(where="title=Rain"))


def test_a_history_that_is_cut_keeps_its_earliest_strong_match(tmp_path):
    files = {
        f"{year}.md": f"---\ndate: {year}-01-01\n---\nThe espalier on wall {year} was tied in.\n"
        for year in range(2010, 2022)
    }
    results = Built(tmp_path, files).map.search("espalier", sort="date", budget=400)
    assert not results.is_complete and ids(results)[0] == "2010.md"


def test_the_guides_list_bookkeeping_fields_last_and_where_still_takes_them(tmp_path):
    records = [
        {
            "_id": f"r{n}",
            "text": "Picked.",
            "batch": "spring",
            "checksum": f"{7**40 + n:x}",
            "label_from": ["title", "subject"][n % 2],
            "lot": f"LOT-{n}",
            "variety": ["Comice", "Bosc"][n % 2],
        }
        for n in range(8)
    ]
    built = Built(tmp_path, {"lots.jsonl": records})
    for guide in "AGENTS.md", "index.md":
        text = (built.root / guide).read_text("utf-8")
        named = re.findall(r"\b(batch|checksum|label_from|lot|variety)[,.]\s", text)
        assert named == ["lot", "variety", "batch", "checksum", "label_from"]
    assert ids(built.map.search(where=f"checksum={7**40:x}")) == ["r0"]


@pytest.mark.parametrize(
    ("question", "count", "arguments"),
    [
        ("How many tickets are open?", 10, "--where status=Open"),
        ("How many quinces have the status done?", 7, "quinces --where status=Done"),
        ("Which pears aren't done?", 7, "pears --where 'status!=Done'"),
        ("How many non-open tickets mention pears?", 13, "pears --where 'status!=Open'"),
    ],
)
def test_a_count_of_a_category_uses_its_field(orchard, command, question, count, arguments):
    suggested = f"search {arguments} --sort date"
    advice = orchard.search(question).advice
    assert f"all {count} documents" in advice and advice.endswith(f": corpusmap {suggested}")
    assert f"Complete: {count} documents" in command(orchard, *shlex.split(suggested))[1]


@pytest.mark.parametrize(
    ("question", "ending"),
    [
        ("Which open tickets are not about pears?", "matching documents."),
        ("Which pears were picked when the gate was open?", "--sort date"),
    ],
)
def test_a_value_is_no_condition_where_the_list_would_mislead(orchard, question, ending):
    advice = orchard.search(question).advice
    assert "--where" not in advice and advice.endswith(ending)


@pytest.fixture(scope="module")
def dock(tmp_path_factory):
    comment = {"author": "Bram Oyelaran", "created": "2024-05-01", "body": "Any news?"}
    tickets = {
        f"yard/DOCK-{n}.json": json.dumps(
            {
                "key": f"DOCK-{n}",
                "title": "Winch",
                "author": "Ysolde Marchetti",
                "created": f"{2020 + n % 5}-02-03",
                "status": ["Open", "Done", "Dropped"][n % 3] if n else "Open|Done|Dropped|" * 2,
                "description": "It sticks." * (n % 2),
                "comments": [comment],
            }
        )
        for n in range(30)
    }
    return Built(tmp_path_factory.mktemp("dock"), tickets).map


def test_a_list_of_records_goes_by_their_own_dates_and_authors(dock):
    hits = dock.search(fields="author,created", sort="date").hits
    assert [hit.date for hit in hits] == sorted(hit.fields["created"] for hit in hits)
    assert {hit.fields["author"] for hit in hits} == {"Ysolde Marchetti"}
    assert dock.search(fields="created", since="2024").total == 6
    assert dock.search(since="2024").total == 30


@pytest.mark.parametrize(
    ("question", "count", "arguments"),
    [
        ("How many were done before 2022?", 4, "--until 2021-12-31 --where status=Done"),
        ("Which are neither done nor dropped?", 10, "'status!=Done' --where 'status!=Dropped'"),
        ("Which are not done or dropped?", 10, "'status!=Done' --where 'status!=Dropped'"),
    ],
)
def test_a_count_obeys_the_questions_dates_and_denials(dock, question, count, arguments):
    advice = dock.search(question).advice
    assert f"all {count} documents" in advice and advice.endswith(f"{arguments} --sort date")


def test_the_last_page_of_a_list_says_that_it_is(dock):
    assert dock.search(fields="key", offset=28).advice.startswith("End of the list: the last 2 of")


def test_show_takes_the_end_of_a_converted_files_path(dock):
    assert "2023-02-03" in dock.show("DOCK-3.json")


def test_a_cue_is_no_word_of_the_suggested_command(tmp_path):
    files = [f"So many medlars fell in the last storm, number {n}." for n in range(4)]
    grove = Built(tmp_path, files).map
    assert grove.search("How many medlars?").advice.endswith("search medlars --sort date")
    assert grove.search("The last medlars?").advice.endswith("search medlars --sort newest")
