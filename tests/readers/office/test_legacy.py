import pytest
from readers.samples import Folder, zipped

pytest.importorskip("xberg")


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
