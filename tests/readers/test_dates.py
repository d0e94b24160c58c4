import pytest
from readers.samples import Folder, jsonl

from corpusmap_pipeline.readers import date_patterns
from corpusmap_pipeline.readers.dates import parse
from corpusmap_pipeline.readers.record import Record


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2026-03-02", "2026-03-02"),
        ("2026-03-02 14:05", "2026-03-02T14:05:00"),
        ("2026-03-02T23:30:00-08:00", "2026-03-03T07:30:00"),
        ("1772460000123", "2026-03-02T14:00:00"),
        ("2026/3/2", "2026-03-02"),
        ("20260302", "2026-03-02"),
        ("2026年3月2日", "2026-03-02"),
        ("02/Mar/26 2:05 PM", "2026-03-02T14:05:00"),
        ("Mon, Mar 2, 2026 at 8:04 AM PST", "2026-03-02T16:04:00"),
        ("2026/03/02 8:04:05 PM GMT+9", "2026-03-02T11:04:05"),
        ("March 2, 2026 8:04 PM (GMT-3:30)", "2026-03-02T23:34:00"),
        ("Mon Mar 02 2026 20:04:05 GMT+0900 (Japan Standard Time)", "2026-03-02T11:04:05"),
        ("Montag, 2. März 2026, 14:05 Uhr", "2026-03-02T14:05:00"),
        ("2 de marzo de 2026", "2026-03-02"),
        ("25.03.2026", "2026-03-25"),
        ("3/3/2026", "2026-03-03"),
        ("01/02/2026", None),
        ("March 2026", ""),
        ("2026-02-31", ""),
        ("yyyy-mm-dd", ""),
    ],
)
def test_a_date_is_read_only_if_it_is_whole_and_certain(written: str, date: str | None) -> None:
    assert parse(written) == date


def dates(folder: Folder, name: str, data: str) -> list[str]:
    return [each.date for each in folder.items(name, data) if isinstance(each, Record)]


def test_the_rest_of_the_column_settles_the_order(folder: Folder) -> None:
    assert dates(folder, "a.csv", "title,date\na,01/02/2026\nb,25/02/2026\n")[0] == "2026-02-01"
    assert dates(folder, "a.csv", "title,date\na,01/02/2026\nb,02/25/2026\n")[0] == "2026-01-02"


def test_the_settings_settle_the_order(folder: Folder) -> None:
    record = folder.record("a.txt", "Date: 01/02/2026\n\nx", date_order="day-first")
    assert record.date == "2026-02-01"


def test_ambiguous_dates_are_left_out_with_one_skip_that_names_the_setting(folder: Folder) -> None:
    table = "title,date\na,01/02/2026\nb,03/04/2026\n"
    assert dates(folder, "a.csv", table) == ["", ""]
    assert "date_order" in folder.skip("a.csv", table).reason


def test_a_restricted_record_settles_nothing_for_other_readers(folder: Folder) -> None:
    data = jsonl(
        {"text": "a", "date": "01/02/2026"},
        {"text": "b", "date": "01/02/2026", "readers": "hr"},
        {"text": "c", "date": "25/02/2026", "readers": "hr"},
    )
    assert dates(folder, "a.jsonl", data) == ["", "2026-02-01", "2026-02-25"]


def test_a_spreadsheets_day_count_is_a_date_only_in_a_date_column(folder: Folder) -> None:
    assert dates(folder, "a.csv", "title,date\na,46083\n") == ["2026-03-02"]
    assert dates(folder, "a.csv", "title,response_time\na,46083\n") == [""]


def test_a_version_that_starts_with_a_year_is_no_date(folder: Folder) -> None:
    text = "# Firmware\n\n## 2019.2.7\nFaster.\n\n## 2019.1.12 (2019.04.03)\nSmaller.\n"
    assert [each.date for each in folder.record("a.md", text).sections] == ["", "", "2019-04-03"]
    assert date_patterns.find("2019.2.7", "ko")[0].date == "2019-02-07"
