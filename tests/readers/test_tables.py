from datetime import date
from pathlib import Path

import pytest
from readers.samples import Folder, parquet, xlsx

TICKETS = "Key,Summary,Description\nOPS-1,Outage,It is down\nOPS-2,Café,Slow\n"


@pytest.mark.parametrize(
    "saved",
    [
        TICKETS.replace(",", ";"),
        TICKETS.replace(",", "\t").encode("utf-16"),
        "sep=|\n" + TICKETS.replace(",", "|"),
        "Ticket export,,\n\n" + TICKETS + ",,\n",
        TICKETS.replace(",", ", ").replace("\n", "\r\n"),
    ],
    ids=range(5),
)
def test_a_table_reads_the_same_however_it_was_saved(folder: Folder, saved: str | bytes) -> None:
    clean = folder.records("a.csv", TICKETS)
    assert [(each.key, each.title) for each in clean] == [("OPS-1", "Outage"), ("OPS-2", "Café")]
    assert folder.records("a.csv", saved) == clean


def test_a_sheet_of_figures_is_one_document(folder: Folder) -> None:
    record = folder.record("sales.csv", 'Sales 2026\nregion,q1,q2\nEU,"1,5",\nUS,,4\n')
    assert record.text == "Sales 2026\nregion | q1 | q2\nEU | 1,5\nUS |  | 4"
    assert (record.title, record.key) == ("sales", "")


def test_a_staff_list_gives_rows(folder: Folder) -> None:
    row = folder.record("a.csv", "First name,Last name,E-mail,Title\nMira ,Osei,m@x.org,CTO\n")
    assert (row.kind, row.key, row.title, row.text) == ("row", "m@x.org", "Mira Osei", "")
    assert row.metadata["Title"] == "CTO"


def test_a_repeated_column_keeps_every_value(folder: Folder) -> None:
    values = [f"c{n}" for n in range(100)]
    record = folder.record("a.csv", f"Summary{',Comment' * 100}\nOutage,{','.join(values)}\n")
    assert record.text.split() == values


def test_an_unclosed_quotation_mark_is_reported(folder: Folder) -> None:
    assert folder.skip("a.csv", 'title,body\na,b\nc,"d\ne,f\n').key == "line 3"


def test_each_sheet_of_a_workbook_is_a_table(folder: Folder) -> None:
    sheets: dict[str, list[list[object]]] = {
        "Tickets": [["id", "title", "created"], [7, "Outage", date(2026, 3, 2)]],
        "Empty": [],
        "Costs": [["item", "cost"], ["disks", 1.5]],
    }
    ticket, costs = folder.records("book.xlsx", xlsx(sheets))
    assert (ticket.key, ticket.title, ticket.date) == ("7", "Outage", "2026-03-02")
    assert (costs.key, costs.text) == ("Costs", "item | cost\ndisks | 1.5")


@pytest.mark.parametrize("name", ["a[1]*.parquet", "caf\udce9.parquet"], ids=["glob", "bytes"])
def test_parquet_keeps_nested_values(folder: Folder, tmp_path: Path, name: str) -> None:
    query = "SELECT 'x' _id, 'Hi' AS text, ['a', 'b'] tags, DATE '2026-03-02' created"
    record = folder.record(name, parquet(query, tmp_path))
    assert (record.id, record.text, record.date) == ("x", "Hi", "2026-03-02")
    assert record.metadata["tags"] == "a\nb"
