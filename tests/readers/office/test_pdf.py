import pytest
from readers.office.office_samples import drawn
from readers.samples import Folder, pdf, zipped
from sites import Site, holding

from corpusmap_pipeline.readers.record import SectionKind


def text_of(folder, data):
    return folder.record("a.pdf", data).text.removeprefix("[page 1]\n")


def test_each_page_is_a_section(folder: Folder) -> None:
    record = folder.record("a.pdf", pdf("One", "Two"))
    assert [(each.kind, each.heading, record.text[each.start :]) for each in record.sections] == [
        (SectionKind.PAGE, ("page 1",), "[page 1]\nOne\n\n[page 2]\nTwo"),
        (SectionKind.PAGE, ("page 2",), "[page 2]\nTwo"),
    ]


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("Ask Eva Brandt-\nSoler today", "Ask Eva Brandt-Soler today"),
        ("In the ware-\nhouse now", "In the warehouse now"),
        ("Our in-house and in-\nhouse staff", "Our in-house and in-house staff"),
        ("It is long and the term is long-\nterm", "It is long and the term is long-term"),
        ("An API-\nbased tool", "An API-based tool"),
        ("See ticket BAY-\n12 now", "See ticket BAY-12 now"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_if_it_belongs(folder: Folder, printed, read) -> None:
    assert text_of(folder, pdf(printed)) == read


def test_a_raised_digit_is_set_off_from_the_number_before_it(folder: Folder) -> None:
    stream = (
        "BT /F 12 Tf 40 700 Td (We owe 90) Tj /F 8 Tf 4 Ts (3) Tj /F 12 Tf 0 Ts ( of 125) Tj ET"
    )
    assert text_of(folder, drawn(stream)).split() == ["We", "owe", "90^3", "of", "125"]


@pytest.mark.parametrize(("height", "text"), [(703.5, "Pets are ~~never~~ ok"), (698, None)])
def test_a_line_through_words_strikes_them_and_one_below_does_not(folder: Folder, height, text):
    stream = f"BT /F 12 Tf 40 700 Td (Pets are never ok) Tj ET 88 {height} 30 0.6 re f"
    assert text_of(folder, drawn(stream)) == (text or "Pets are never ok")


def test_an_arabic_ligature_keeps_its_order(folder: Folder) -> None:
    glyphs = "3 beginbfchar <61> <0645> <62> <06440627> <63> <0633> endbfchar"
    table = f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange {glyphs} endcmap"
    more = f"9 0 obj\n<</Length {len(table)}>>\nstream\n{table}\nendstream\nendobj"
    assert text_of(folder, drawn("BT /F 12 Tf 40 700 Td (abc) Tj ET", more=more)) == "سلام"


def test_form_values_and_comments_are_read(folder: Folder) -> None:
    annotations = [
        "/Subtype/Widget/FT/Tx/T(f1)/TU(Vessel)/V(Marigold)",
        "/Subtype/Widget/FT/Btn/T(Insured)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>",
        "/Subtype/Text/T(Jon Aske)/M(D:20260402090000Z)/Contents(Check this)",
    ]
    data = drawn(
        "BT /F 12 Tf 40 700 Td (Berth) Tj ET",
        page="/Annots[5 0 R 6 0 R 7 0 R]",
        catalog="/AcroForm<</Fields[5 0 R 6 0 R]>>",
        more="".join(
            f"{number} 0 obj\n<</Type/Annot/Rect[0 0 9 9]{each}>>\nendobj\n"
            for number, each in enumerate(annotations, 5)
        ),
    )
    record = folder.record("a.pdf", data)
    assert record.text.endswith("Vessel: Marigold\n☒ Insured\n\n[comment] Jon Aske: Check this")
    assert (record.sections[-1].author, record.sections[-1].date) == ("Jon Aske", "2026-04-02")


def test_properties_describe_a_pdf_but_its_name_dates_it_first(folder: Folder) -> None:
    info = "/Title(Berth Rules)/Author(Jon Aske)/CreationDate(D:20260402090000Z)"
    data = drawn("BT /F 12 Tf 40 700 Td (The berth rules) Tj ET", info=info)
    record = folder.record("a.pdf", data)
    assert (record.title, record.author, record.date) == ("Berth Rules", "Jon Aske", "2026-04-02")
    assert folder.record("2019-05-06.pdf", data).date == "2019-05-06"


def test_a_pdf_cut_anywhere_is_reported_as_truncated_for_now(folder: Folder) -> None:
    whole = pdf("One", "Two")
    updated = whole + b"\n9 0 obj\n<</Type/Pa"
    for data in [*(whole[:end] for end in range(8, len(whole) - 1, 41)), updated]:
        (skip,) = folder.items("a.pdf", data)
        assert (skip.reason.startswith("truncated"), skip.transient, skip.key) == (True, True, "")
    assert folder.record("a.pdf", whole + b"\0" * 5000).text.endswith("Two")


def test_a_truncated_member_is_skipped_for_good(folder: Folder) -> None:
    skip = folder.skip("a.zip", zipped({"a.pdf": pdf("One")[:200]}))
    assert (skip.reason.startswith("truncated"), skip.transient) == (True, False)


def test_a_pdf_that_arrives_truncated_keeps_its_last_text(site: Site) -> None:
    site.write({"a.pdf": pdf("The harbour lease"), "b.md": "A note."}).refresh()
    site.write({"a.pdf": pdf("The wharf lease")[:-60]}).refresh()
    assert "a.pdf" in site.doc_ids()
    assert holding(site.map, "harbour")
    assert not holding(site.map, "wharf")
