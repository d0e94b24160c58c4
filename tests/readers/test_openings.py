import pytest
from readers.samples import jsonl

from corpusmap_pipeline.readers.sections import placed


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Depot\n### Meeting Date/Time: Monday 2026/3/9 at 14:00 UTC <!-- x -->"),
        ("a.md", "# Depot\n**Termin:** Montag, 09.03.26, 19 Uhr"),
        ("a.md", "# Depot\n\n| | |\n|--|--|\n| Date | March 9th, 2026 |"),
        ("a.md", "# Depot\n## Time: Monday 03/09/26"),
        ("a.md", "- Name: depot\n- Start date: 2026-03-09"),
        ("a.md", "# Sitzung vom 9. März 2026"),
        ("a.md", "# Réunion du 9 mars 2026"),
        ("a.md", "# Acta del 9 de marzo de 2026"),
        ("a.md", "# Depot\n\n*Monday, 9 March 2026, 14:00 UTC*"),
        ("a.md", "# Depot\n\nLast updated on 9 March 2026"),
        ("a.md", "# Depot\n**Updated:** 2026-05-01\n**Created:** 2026-03-09"),
        ("a.md", "---\ndate: 9. März 2026\n---"),
        ("a.txt", "Date: 09.03.2026"),
        ("2026_03_09.md", "# Sitzung 09.03.2026\n**Termin:** 02.02.2026"),
        ("2026-03/mar-9.md", "# Depot"),
        ("2026/03/09/depot.md", "# Depot"),
        ("2026-03-09 retro/notes.md", "# Depot"),
        ("20260309-depot.py", "x = 1"),
        ("2026-03-09.md", "---\ndate: 1970-01-01\n---"),
    ],
)
def test_a_document_is_dated_by_its_opening_title_or_path(folder, name, text):
    assert folder.record(name, f"{text}\n\nWe met.\n").date == "2026-03-09"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Depot\n\nThe roof fell in on 9 March 2026."),
        ("a.md", "# Depot\n\n**Next meeting date:** 2026-03-09"),
        ("a.md", "# Mend the roof by 9 March 2026"),
        ("a.md", "# Release 1.12.20"),
        ("a.md", "# Depot 03/09/2026"),
        ("a.md", "# We may 9 times 2026"),
        ("export-2026-03-09/a.md", "# Depot"),
        ("2026-03-09/handbook/a.md", "# Depot"),
        ("a.eml", "From: i@x.example\nSubject: Depot\nDate: Fri, 20 Jun 1980 10:00:00 +0000"),
    ],
)
def test_a_mentioned_doubtful_or_absurd_date_is_not_the_documents(folder, name, text):
    assert folder.record(name, f"{text}\n\nWe met.\n").date == ""


def test_a_files_name_does_not_date_its_records(folder):
    assert folder.record("2026-03-09.jsonl", jsonl({"text": "We met."})).date == ""


def test_a_headings_date_dates_all_that_stands_under_it(folder):
    text = "# Log\n## 9 March 2026\n### Roof\n## Doors\n## Next meeting: 2026-04-01\n"
    dates = [each.date for each in placed(folder.record("2026-01-05.md", text))]
    assert dates == ["2026-01-05", "2026-03-09", "2026-03-09", "2026-01-05", "2026-01-05"]


def test_labelled_opening_lines_are_fields_and_no_headings(folder):
    text = (
        "# Depot\n### [Agenda](https://x.example)\n### Moderator: Anna\n**Protokoll:** Peter\n"
        "- Author: [Ines Varga](https://x.example)\n\nAnna: I start.\nStatus: unclear\n"
    )
    record = folder.record("a.md", text)
    assert record.metadata == {"Moderator": "Anna", "Protokoll": "Peter", "Author": "Ines Varga"}
    assert record.author == "Ines Varga"
    assert {each.heading for each in placed(record)} == {"Depot", "Depot > Agenda"}


def test_a_speaker_right_under_a_header_is_no_field(folder):
    record = folder.record("a.txt", "Date: 2026-03-09\nAnna: Who pays?\nPeter: We do.\n")
    assert record.metadata == {"Date": "2026-03-09"}


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# **Depot** [plan](https://x.example) <!-- omit -->", "Depot plan"),
        ("# The `__init__` of snake_case_names", "The __init__ of snake_case_names"),
        ("---\ntitle: The *depot*\n---\n", "The depot"),
        ("**Depot meeting 12**\n\nWe met.", "Depot meeting 12"),
        ("### [Our agenda page](https://x.example)\n\nWe met.", "roof"),
        ("# Status: the depot", "Status: the depot"),
        ("# Summary\n\nIt leaks.\n\n# Cost", "roof"),
        ("It leaks whenever the wind is in the north or the east.\n\n## Repairs", "roof"),
    ],
)
def test_a_title_is_clean_and_names_the_whole_document(folder, text, title):
    assert folder.record("roof.md", text).title == title
