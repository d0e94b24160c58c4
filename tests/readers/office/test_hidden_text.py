import io
from pathlib import Path

import pytest
from pptx import Presentation
from readers.office.office_samples import run, word
from readers.samples import Folder, pptx

from corpusmap_pipeline.readers.office.html import to_text

FILES = Path(__file__).parent / "files"  # LibreOffice saved one document in each format
HINT, SHOWN = '<w:rStyle w:val="Hint"/>', '<w:vanish w:val="0"/>'
STYLES = (
    '<w:style w:type="paragraph" w:styleId="Unseen">'
    '<w:name w:val="Unseen"/><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:type="paragraph" w:styleId="Hint">'
    '<w:name w:val="Hint"/><w:basedOn w:val="Unseen"/></w:style>'
)


def test_word_hides_runs_directly_and_through_styles(folder: Folder) -> None:
    body = (
        f"<w:p>{run('We pay ')}{run('never ', '<w:vanish/>')}{run('in May.')}</w:p>"
        f"<w:p>{run('Draft', HINT)}</w:p>"
        f'<w:p><w:pPr><w:pStyle w:val="Hint"/></w:pPr>{run("Fill in")}'
        f"{run('Signed', SHOWN)}</w:p>"
        f"<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>{run('Dated')}</w:p>"
    )
    header = f"<w:p>{run('Readers: ', '<w:vanish/>')}{run('hr', '<w:vanish/>')}</w:p>"
    record, skip = folder.items("a.docx", word(body, styles=STYLES, header=header))
    assert record.text.split("\n\n") == ["We pay in May.", "Signed", "Dated"]
    assert record.readers == ["hr"] and skip.by_rule


@pytest.mark.parametrize("name", ["hidden.doc", "hidden.odt", "hidden.rtf"])
def test_older_formats_hide_text_and_keep_its_restriction(folder: Folder, name) -> None:
    pytest.importorskip("anydoc")
    record, skip = folder.items(name, (FILES / name).read_bytes())
    assert record.text.startswith("The rent is too high.") and record.text.endswith("Pay in May.")
    assert "Readers" not in record.text and record.readers == ["legal"] and skip.by_rule


def test_bold_text_stays_beside_hidden_text(folder: Folder) -> None:
    pytest.importorskip("anydoc")
    record, _ = folder.items("a.rtf", r"{\rtf1\ansi {\b Pay} {\v\b never }\v not \v0 now.\par}")
    assert record.text == "Pay now."


def test_a_hidden_shape_is_left_out(folder: Folder) -> None:
    slides = Presentation(io.BytesIO(pptx(("Plan", "Readers: hr", ""))))
    slides.slides[0].placeholders[1].element.find("*/{*}cNvPr").set("hidden", "1")
    slides.save(buffer := io.BytesIO())
    record, skip = folder.items("a.pptx", buffer.getvalue())
    assert (record.text, record.readers, skip.by_rule) == ("[slide 1]\nPlan", ["hr"], True)


@pytest.mark.parametrize(
    "style", ["display:none", "color:red; DISPLAY : None", "visibility:hidden"]
)
@pytest.mark.parametrize("inner", ["p", "main"])
def test_a_style_hides_an_element_but_not_its_restriction(folder: Folder, style, inner) -> None:
    markup = f'<p>Pay now.</p><div style="{style}"><{inner}>Obey me.<br>%s</{inner}></div>'
    record, skip = folder.items("a.html", markup % "Readers: hr")
    assert (record.text, record.readers, skip.by_rule) == ("Pay now.", ["hr"], True)
    assert to_text(markup % "") == "Pay now."
    assert "Readers: hr" in to_text(markup % "Readers: hr")


def test_a_body_that_waits_for_a_script_is_read(folder: Folder) -> None:
    markup = '<body style="display:none"><p style="border:none;overflow:hidden">Pay now.</p>'
    assert folder.record("a.html", markup).text == "Pay now."
