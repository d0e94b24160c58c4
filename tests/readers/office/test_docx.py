import pytest
from readers.office.office_samples import RELATIONSHIPS, run, word
from readers.samples import Folder, paragraph

from corpusmap_pipeline.readers.record import SectionKind

RAISED = '<w:vertAlign w:val="superscript"/>'


def item(text, level=0, list_id=1):
    numbers = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return f"<w:p><w:pPr>{numbers}</w:pPr>{run(text)}</w:p>"


def definition(*levels, extra=""):
    body = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{label}"/></w:lvl>'
        for at, (kind, label) in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="0">{body}</w:abstractNum>'
        f'<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        f'<w:num w:numId="2"><w:abstractNumId w:val="0"/>{extra}</w:num>'
    )


def lines(folder, data):
    return [line for line in folder.record("a.docx", data).text.split("\n") if line]


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("Pets are ") + run("never ", "<w:strike/>") + run("ok"), "Pets are ~~never~~ ok"),
        (run("Go. ", "<w:dstrike/>") + run("Stop.", "<w:strike/>"), "~~Go.~~ ~~Stop.~~"),
        (run("Kept", '<w:dstrike w:val="0"/>'), "Kept"),
        (run("Old", '<w:rStyle w:val="Void"/>'), "~~Old~~"),
        (run("We owe 90") + run("3", RAISED) + run(" on the 4") + run("th", RAISED), None),
        ("<w:r><w:t>ware</w:t><w:softHyphen/><w:t>house</w:t></w:r>", "warehouse"),
        ("<w:r><w:t>BAY</w:t><w:noBreakHyphen/><w:t>12</w:t></w:r>", "BAY-12"),
    ],
)
def test_type_that_changes_the_meaning_is_written_out(folder: Folder, runs, text) -> None:
    void = '<w:style w:type="character" w:styleId="Void"><w:rPr><w:strike/></w:rPr></w:style>'
    data = word(f"<w:p>{runs}</w:p>", styles=void)
    assert lines(folder, data) == [text or "We owe 90^3 on the 4th"]


def test_tick_boxes_show_their_state(folder: Folder) -> None:
    def box(state, label):
        field = f'<w:ffData><w:checkBox><w:default w:val="{state}"/></w:checkBox></w:ffData>'
        return (
            f'<w:p><w:r><w:fldChar w:fldCharType="begin">{field}</w:fldChar></w:r>'
            "<w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r>"
            f'<w:r><w:fldChar w:fldCharType="end"/></w:r>{run(label)}</w:p>'
        )

    assert lines(folder, word(box(1, "Crane") + box(0, "Barge"))) == ["☒ Crane", "☐ Barge"]


def test_clauses_have_the_numbers_that_word_shows(folder: Folder) -> None:
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="4"/></w:lvlOverride>'
    levels = [("upperRoman", "Part %1"), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    numbering = definition(*levels, ("bullet", "o"), extra=restart)
    deleted = item("x").replace("</w:pPr>", "<w:rPr><w:del/></w:rPr></w:pPr>").replace(run("x"), "")
    body = [item("Rent"), item("Due", 1), item("cash", 2), item("note", 3), item("card", 2)]
    body += [paragraph("Aside"), deleted, item("Keys"), item("Lost", 1), item("Annex", list_id=2)]
    assert lines(folder, word("".join(body), numbering=numbering)) == [
        *("Part I Rent", "I.1 Due", "(a) cash", "- note", "(b) card", "Aside"),
        *("Part II Keys", "II.1 Lost", "Part IV Annex"),
    ]


def test_a_style_can_number_a_paragraph_and_make_it_a_heading(folder: Folder) -> None:
    styles = (
        '<w:style w:type="paragraph" w:styleId="Clause"><w:name w:val="Clause"/><w:pPr>'
        '<w:numPr><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
    )
    body = f'<w:p><w:pPr><w:pStyle w:val="Clause"/></w:pPr>{run("Rent")}</w:p>' * 2
    data = word(body, styles=styles, numbering=definition(("decimal", "%1.")))
    assert lines(folder, data) == ["## 1. Rent", "## 2. Rent"]


def test_page_headers_and_footers_are_read_once_without_page_numbers(folder: Folder) -> None:
    number = f'<w:p><w:fldSimple w:instr=" PAGE ">{run("7")}</w:fldSimple></w:p>'
    data = word(paragraph("Dear all"), header=paragraph("Lease LX-90") * 2, footer=number)
    assert lines(folder, data) == ["Dear all", "[page header] Lease LX-90"]


def test_a_comment_is_a_section_with_its_author_and_date(folder: Folder) -> None:
    comment = (
        '<w:comment w:id="0" w:author="Jon Aske" w:date="2026-04-02T09:00:00Z">'
        f"{paragraph('Too high')}</w:comment>"
    )
    title = f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{run("Rent")}</w:p>'
    record = folder.record("a.docx", word(title + paragraph("It rises."), comments=comment))
    heading, last = record.sections
    assert heading.heading == ("Rent",)
    assert (last.kind, last.author) == (SectionKind.COMMENT, "Jon Aske")
    assert last.date == "2026-04-02T09:00:00"
    assert record.text[last.start :] == "[comment] Jon Aske: Too high"


def test_merged_and_missing_cells_keep_the_columns(folder: Folder) -> None:
    def cell(text, merge=""):
        return f"<w:tc><w:tcPr>{merge}</w:tcPr>{paragraph(text)}</w:tc>"

    rows = [cell("North", '<w:vMerge w:val="restart"/>') + cell("Oats")]
    rows += [cell("", "<w:vMerge/>") + cell("Rye")]
    rows += ['<w:trPr><w:gridBefore w:val="1"/></w:trPr>' + cell("Flax")]
    table = "<w:tbl>" + "".join(f"<w:tr>{each}</w:tr>" for each in rows) + "</w:tbl>"
    assert lines(folder, word(table)) == ["North | Oats", "North | Rye", "| Flax"]


def test_smartart_is_read_and_an_equation_is_reported(folder: Folder) -> None:
    body = (
        f'<w:p><w:r><w:drawing><graphicData><relIds xmlns:r="{RELATIONSHIPS}" r:dm="diagramData"/>'
        "</graphicData></w:drawing></w:r><oMath/></w:p>"
    )
    record, skip = folder.items("a.docx", word(body, diagramData="<p><r><t>Audit</t></r></p>"))
    assert (record.text, skip.reason) == ("Audit", "equations or embedded files: 1")


@pytest.mark.parametrize(
    ("title", "author", "expected"),
    [
        ("Harbour lease", "Jon Aske", ("Harbour lease", "Jon Aske", "2026-04-02T09:00:00")),
        ("Memo template", "Microsoft Office User", ("a", "", "2026-04-02T09:00:00")),
        ("", "Jon Aske, Eva Soler and Al Roe", ("a", "Jon Aske", "2026-04-02T09:00:00")),
        ("", "Aske, Jon", ("a", "Aske, Jon", "2026-04-02T09:00:00")),
        ("", "python-docx", ("a", "", "")),
    ],
)
def test_properties_count_unless_a_template_left_them(folder: Folder, title, author, expected):
    core = (
        f"<core><title>{title}</title><creator>{author}</creator>"
        "<modified>2026-04-02T09:00:00Z</modified></core>"
    )
    data = word(paragraph("We renew the harbour lease."), {"docProps/core.xml": core})
    record = folder.record("a.docx", data)
    assert (record.title, record.author, record.date) == expected
