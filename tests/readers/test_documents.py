import json
import sys

import pytest
from readers.samples import Folder, docx, paragraph, pdf, pptx

from corpusmap_pipeline.readers.record import Skip


def test_a_locked_pdf_is_skipped(folder: Folder) -> None:
    key = "41" * 32
    lock = f"/ID[<41><41>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>/Root"
    locked = pdf("One").replace(b"/Root", lock.encode())
    assert folder.items("a.pdf", locked) == [Skip("password-protected")]


def test_a_word_document_is_read_after_its_tracked_changes(folder: Folder) -> None:
    changed = (
        "<w:p><w:del><w:r><w:delText>Tally</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>Larkspur</w:t></w:r></w:ins></w:p>"
    )
    cells = "".join(f"<w:tc>{paragraph(each)}</w:tc>" for each in ("Owner", "Mira"))
    record = folder.record("a.docx", docx(f"{changed}<w:tbl><w:tr>{cells}</w:tr></w:tbl>"))
    assert record.text == "Larkspur\n\nOwner | Mira"


def test_a_presentation_marks_its_slides_and_keeps_notes(folder: Folder) -> None:
    record = folder.record("a.pptx", pptx(("Plan", "Ship it", "Ask Mira"), ("Risks", "Few", "")))
    assert record.text == "[slide 1]\nPlan\nShip it\nNotes: Ask Mira\n\n[slide 2]\nRisks\nFew"
    assert (record.title, record.format) == ("Plan", "pptx")


def test_html_loses_its_navigation_and_keeps_its_structure(folder: Folder) -> None:
    page = """<title>Plan</title><meta name=author content="Mira Osei"><header>Site</header>
    <nav>Home</nav><script>track()</script><article><header><h1>Lark<b>spur</b></h1></header>
    <ul><li><p>See <a href="https://x.org/a">this</a></p></ul>
    <table><tr><th>a<th>b<tr><td><p>1</p><td>2</table><pre>x\n  y</pre></article>"""
    record, skip = folder.items("a.html", page)
    assert skip.by_rule
    assert record.text == "# Larkspur\n\n- See this (https://x.org/a)\n\na | b\n1 | 2\n\nx\n  y"
    assert (record.title, record.author) == ("Plan", "Mira Osei")


def test_html_may_nest_deeper_than_python_recurses(folder: Folder) -> None:
    assert folder.record("a.html", "<span>" * 3000 + "deep").text == "deep"


def test_a_notebook_gives_prose_code_and_printed_text(folder: Folder) -> None:
    outputs = [{"text": ["42\n"]}, {"data": {"image/png": "AAAA"}}]
    cells = [
        {"cell_type": "code", "source": "# setup", "outputs": outputs},
        {"cell_type": "markdown", "source": ["# Churn\n", "Why."]},
    ]
    record = folder.record("a.ipynb", json.dumps({"cells": cells}))
    assert (record.title, record.text) == (
        "Churn",
        "```\n# setup\n```\n\n```\n42\n```\n\n# Churn\nWhy.",
    )


@pytest.mark.parametrize(
    ("name", "cues"),
    [
        (
            "a.vtt",
            ["<v Mira Osei>We ship", "<v Mira Osei><i>in May</i>.</v>", "<v Jon>R&amp;D too?"],
        ),
        ("a.srt", ["Mira Osei: We ship", "in May.", "Jon: R&D\ntoo?"]),
    ],
)
def test_a_transcript_has_a_line_for_each_turn(folder: Folder, name: str, cues: list[str]) -> None:
    text = "".join(f"{n}\n00:00:0{n}.000 --> 00:00:09.000\n{c}\n\n" for n, c in enumerate(cues))
    record = folder.record(name, text)
    assert record.text == "Mira Osei: We ship in May.\nJon: R&D too?"
    assert record.metadata == {"participants": "Mira Osei\nJon"}


def test_rich_text_is_read_through_the_office_extra(folder: Folder) -> None:
    pytest.importorskip("anydoc")
    assert folder.record("a.rtf", r"{\rtf1\ansi Larkspur ships.\par}").text == "Larkspur ships."


def test_a_missing_extra_says_what_to_install(
    folder: Folder, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setitem(sys.modules, "anydoc", None)
    skip = folder.skip("a.doc", "x")
    assert skip.transient
    assert "[office]" in skip.reason


@pytest.mark.parametrize(
    "suffix", ["pdf", "docx", "pptx", "xlsx", "msg", "zip", "parquet", "ipynb"]
)
def test_a_truncated_file_is_skipped_for_good(folder: Folder, suffix: str) -> None:
    skip = folder.skip(f"a.{suffix}", docx(paragraph("Larkspur"))[:60])
    assert skip.reason.startswith(("damaged", "not text"))
    assert not skip.transient
