import io
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter
from readers.samples import Folder, parquet, xlsx

TICKETS = "Key,Summary,Description\nOPS-1,Outage,It is down\nOPS-2,Café,Slow\n"


@pytest.mark.parametrize(
    "saved",
    [
        TICKETS.replace(",", ";"),
        TICKETS.replace(",", "\t").encode("utf-16"),
        "sep=|\n" + TICKETS.replace(",", "|"),
        "\n,,\n" + TICKETS + ",,\n",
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


@pytest.mark.parametrize("first", ["1", "one"])
def test_a_row_of_data_is_not_taken_for_the_header(folder: Folder, first: str) -> None:
    table = f"Ref,Title,Group\n{first},Keys,Admins\n{first},Desk,Readers\n{first},Van,Admins\n"
    found = [(each.title, each.readers) for each in folder.records("a.csv", table)]
    assert found == [("Keys", None), ("Desk", None), ("Van", None)]


def test_what_stands_above_a_header_is_a_document(folder: Folder) -> None:
    *tickets, top = folder.records("a.csv", "Drafts only,,\n\n" + TICKETS)
    assert (len(tickets), top.text) == (2, "Drafts only")


@pytest.mark.parametrize(
    "table",
    [
        "Readers: hr\n" + TICKETS,
        "Readers,hr\n" + TICKETS,
        "Made,today\nReaders,hr\n\n" + TICKETS,
        "Layoffs\ntitle,readers\na,hr\n",
        "Pay,spring,draft\nwho,sum,Readers\na,1,hr\n",
        "site,rent\nHull,4\n\ntitle,body,readers\na,b,hr\n",
        "title,body,readers\na,b,hr\n\nkey,title\nc,d\n",
    ],
)
def test_a_restriction_covers_all_that_stands_around_it(folder: Folder, table: str) -> None:
    assert {tuple(each.readers or ["all"]) for each in folder.records("a.csv", table)} == {("hr",)}


def test_a_second_table_has_its_own_header(folder: Folder) -> None:
    rents, *tickets = folder.records("a.csv", "site,rent\nHull,4\n\n" + TICKETS)
    assert (rents.text, [each.key for each in tickets]) == (
        "site | rent\nHull | 4",
        ["OPS-1", "OPS-2"],
    )


FORMATTED = [
    (0.15, "0%", "15%"),
    (0.1234, "0.0%", "12.3%"),
    (42, "00000", "00042"),
    (2.5, "0", "3"),
    (1199.5, "#,##0.00\\ [$€-407]", "1,199.50 €"),
    (1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$1,234.50"),
    (-5, "#,##0;(#,##0)", "(5)"),
    (-5, "0.0;[Red]0.0", "-5.0"),
    (5551234567, "000-000-0000", "555-123-4567"),
    (12, '"INV-"0000', "INV-0012"),
    (2500000, '0.0,,"M"', "2.5M"),
    (0.5, "# ?/?", "0.5"),
    (1500, "0.0E+00", "1500"),
]


def test_a_workbook_reads_as_it_is_shown(folder: Folder) -> None:
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        figures, claims, hidden = map(book.add_worksheet, ("Sheet1", "Refused", "Margins"))
        for row, (value, code, _) in enumerate(FORMATTED, 2):
            figures.write(row, 1, value, book.add_format({"num_format": code}))
        claims.write_row(1, 1, ["Customer", "Title"])
        claims.merge_range(2, 1, 3, 1, "Heron Ltd")
        claims.write_column(2, 2, ["Late", "Broken"])
        hidden.write(0, 0, "hush")
        hidden.hide()
    skip, numbers, *rows = folder.items("a.xlsx", buffer.getvalue())
    assert (skip.reason, skip.by_rule) == ("hidden sheets", True)
    assert numbers.text.split("\n") == [shown for *_, shown in FORMATTED]
    assert [each.metadata for each in rows] == [{"sheet": "Refused", "Customer": "Heron Ltd"}] * 2


WORKS = [["Title", "Description"], ["Pump", "Replace the seal"], ["Valve", "Order two"]]


def workbook(change) -> bytes:
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet("Works")
        for number, row in enumerate(WORKS):
            sheet.write_row(number, 0, row)
        change(book, sheet)
    return buffer.getvalue()


def hidden_sheet(book, _) -> None:
    (sheet := book.add_worksheet()).write("A1", "Readers: hr")
    sheet.hide()


@pytest.mark.parametrize(
    "data",
    [
        xlsx({"Cover": [["Works plan"], ["Readers: hr"]], "Works": WORKS}),
        xlsx({"Cover": [["Owner", "Pia"], ["Readers", "hr"]], "Works": WORKS}),
        xlsx({"Works": [*WORKS, [], ["Readers: hr"]]}),
        workbook(lambda _, sheet: sheet.set_header('&L&"Arial,Bold"&12Readers: hr&RPage &P')),
        workbook(lambda _, sheet: sheet.write_comment("A1", "Readers: hr")),
        workbook(lambda _, sheet: sheet.insert_textbox("E2", "Readers: hr")),
        workbook(hidden_sheet),
    ],
    ids=["cover", "two cells", "below", "page header", "comment", "text box", "hidden"],
)
def test_a_restriction_anywhere_around_a_table_holds_for_its_rows(folder: Folder, data) -> None:
    items = folder.items("a.xlsx", data)
    rows = [each for each in items if getattr(each, "title", "") in ("Pump", "Valve")]
    assert [each.readers for each in rows] == [["hr"], ["hr"]]


def test_a_later_sheets_restriction_is_its_own(folder: Folder) -> None:
    data = xlsx({"Open": WORKS[:2], "Pay": [["Readers: hr"], WORKS[0], WORKS[2]]})
    readers = {each.title: each.readers for each in folder.records("a.xlsx", data)}
    assert (readers["Pump"], readers["Valve"]) == (None, ["hr"])


def test_a_cells_comment_is_read_by_those_who_may_read_every_row(folder: Folder) -> None:
    def change(_, sheet):
        sheet.write_column("C1", ["Readers", "hr, legal", "hr"])
        sheet.write_comment("B3", "Pia Lund:\nCancelled.", {"author": "Pia Lund"})

    *_, comments = folder.records("a.xlsx", workbook(change))
    assert (comments.text, comments.readers) == ("[comment] Pia Lund: (B3) Cancelled.", ["hr"])


def test_struck_out_cells_and_words_are_marked(folder: Folder) -> None:
    def change(book, sheet):
        struck = book.add_format({"font_strikeout": True})
        sheet.write("B2", "Replace the seal", struck)
        sheet.write_rich_string("B3", "Order ", struck, "two", " three")

    texts = [each.text for each in folder.records("a.xlsx", workbook(change))]
    assert texts == ["~~Replace the seal~~", "Order ~~two~~ three"]


def test_a_header_that_opens_with_readers_names_no_group(folder: Folder) -> None:
    records = folder.records("a.csv", "readers,remark\nhr,It closes\nlegal,It stays\n")
    assert [each.readers for each in records] == [["hr"], ["legal"]]
