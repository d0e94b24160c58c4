from pathlib import Path

import pytest
from readers.samples import Folder, zipped

pytest.importorskip("anydoc")
# LibreOffice saved one document in each format.
FILES = Path(__file__).parent / "files"
LEASE = """# Part I Orchard lease
The deposit is ~~not~~ returned. Bees are ~~banned~~ welcome. Rent is 640^2 a month, and 15[1] for
~~The tenant pays for frost.~~
7. Fences
7.2 South side
(a) gate
8. Wells
Boxed words
# Part II Harvest
East | Pears | ~~40~~ 45
East | Plums | 12
1. Before tax."""


@pytest.mark.parametrize("name", ["lease.doc", "lease.odt", "lease.rtf", "lease.docx"])
def test_every_format_gives_what_the_word_processor_showed(folder: Folder, name) -> None:
    record, hidden = folder.items(name, (FILES / name).read_bytes())
    assert hidden.by_rule and "Hidden words" not in record.text
    lines = record.text.split("\n")
    for wanted in LEASE.split("\n"):
        assert sum(line.startswith(wanted) for line in lines) == 1, wanted
    assert "Trees may be felled." in record.text.replace("~~never~~ ", "")  # a tracked deletion
    assert record.text[record.sections[-1].start :].endswith(" Ask the council.")
    assert record.readers == ["legal"]  # from the page header


def test_a_pdfs_strike_out_ends_with_its_word(folder: Folder) -> None:
    assert "is ~~not~~ returned" in folder.record("a.pdf", (FILES / "lease.pdf").read_bytes()).text


@pytest.mark.parametrize("name", ["lease.doc", "lease.odt"])
def test_a_file_that_is_cut_off_is_damaged(folder: Folder, name) -> None:
    assert folder.skip(name, (FILES / name).read_bytes()[:3000]).damaged


def test_rich_text_keeps_what_its_type_says(folder: Folder) -> None:
    body = r"{\listtext\f0 2.1\tab}We owe {\strike 80} {\deleted 85} 90{\super\f0 3} now.\par"
    info = r"{\info{\author Jon Aske}}"
    record = folder.record("a.rtf", rf"{{\rtf1\ansi{info}{body}}}")
    assert (record.text, record.author) == ("2.1 We owe ~~80 85~~ 90^3 now.", "Jon Aske")


def test_an_open_document_keeps_headings_and_superscripts(folder: Folder) -> None:
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "text", "style")
    )
    content = f"""<office:document-content {spaces}><office:automatic-styles>
    <style:style style:name="Up" style:family="text">
    <style:text-properties style:text-position="super 58%"/></style:style>
    </office:automatic-styles><office:body><office:text><text:h text:outline-level="1">Rent</text:h>
    <text:p>We owe 90<text:span text:style-name="Up">3</text:span></text:p>
    </office:text></office:body></office:document-content>"""
    data = zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
    record = folder.record("a.odt", data)
    assert (record.title, record.text) == ("Rent", "# Rent\n\nWe owe 90^3")
