import datetime
import io
import zipfile

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from readers.office.office_samples import RELATIONSHIPS
from readers.samples import Folder, pptx, zipped

from corpusmap_pipeline.readers.record import SectionKind


def text_of(folder, fill):
    deck = Presentation()
    fill(deck.slides.add_slide(deck.slide_layouts[6]).shapes)
    deck.save(buffer := io.BytesIO())
    return folder.record("a.pptx", buffer.getvalue()).text.removeprefix("[slide 1]\n")


def with_part(kind, xml, shape=""):
    """A deck whose slide has one more part, and perhaps a shape that shows it."""
    archive = zipfile.ZipFile(io.BytesIO(pptx(("Crew", "", ""))))
    members = {name: archive.read(name) for name in archive.namelist()}
    members["ppt/extra.xml"] = xml
    members["ppt/people.xml"] = '<list><cmAuthor id="3" name="Jon Aske"/></list>'
    link = f'<Relationship Id="x" Type="{RELATIONSHIPS}/%s" Target="/ppt/%s.xml"/>'
    for name, end, added in [
        ("ppt/slides/_rels/slide1.xml.rels", "</Relationships>", link % (kind, "extra")),
        (
            "ppt/_rels/presentation.xml.rels",
            "</Relationships>",
            link % ("commentAuthors", "people"),
        ),
        ("ppt/slides/slide1.xml", "</p:spTree>", shape),
    ]:
        members[name] = members[name].decode().replace(end, added + end)
    return zipped(members)


def test_each_slide_is_a_section_under_its_title(folder: Folder) -> None:
    record = folder.record("a.pptx", pptx(("Plan", "Ship", ""), ("", "", ""), ("", "Risks", "")))
    assert [(each.kind, each.heading) for each in record.sections] == [
        (SectionKind.PAGE, ("slide 1: Plan",)),
        (SectionKind.PAGE, ("slide 3",)),
    ]
    assert record.text[record.sections[1].start :] == "[slide 3]\nRisks"
    assert (record.author, record.date) == ("", "")  # those of the library's template


def test_a_charts_values_stand_beside_their_labels(folder: Folder) -> None:
    data = CategoryChartData(number_format="0%")
    data.categories = [datetime.date(2026, month, 1) for month in (1, 2, 3)]
    data.add_series("Share", (0.07, None, 0.5))
    text = text_of(folder, lambda shapes: shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, data))
    assert text == "Share | 2026-01-01: 7% | 2026-03-01: 50%"


def test_merged_cells_keep_their_columns(folder: Folder) -> None:
    def fill(shapes):
        table = shapes.add_table(3, 3, 0, 0, 9, 9).table
        table.cell(0, 0).merge(table.cell(0, 1))
        table.cell(1, 0).merge(table.cell(2, 0))
        for place, text in {(0, 0): "Crop", (0, 2): "Tons", (1, 0): "Rye", (2, 2): "8"}.items():
            table.cell(*place).text = text

    assert text_of(folder, fill) == "Crop |  | Tons\nRye\nRye |  | 8"


def test_struck_raised_and_numbered_text_is_written_out(folder: Folder) -> None:
    runs = (
        '<a:p><a:pPr><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>'
        '<a:r><a:rPr strike="sngStrike"/><a:t>60 </a:t></a:r><a:r><a:t>75</a:t></a:r>'
        '<a:r><a:rPr baseline="30000"/><a:t>1</a:t></a:r></a:p>'
    )
    data = with_part("other", "<none/>", f"<p:sp><p:txBody>{runs * 2}</p:txBody></p:sp>")
    assert folder.record("a.pptx", data).text.endswith("b) ~~60~~ 75^1\nc) ~~60~~ 75^1")


def test_smartart_is_read(folder: Folder) -> None:
    frame = (
        '<p:graphicFrame><a:graphic><a:graphicData><relIds r:dm="x"/>'
        "</a:graphicData></a:graphic></p:graphicFrame>"
    )
    data = with_part("diagramData", "<model><p><r><t>Jon steers</t></r></p></model>", frame)
    assert folder.record("a.pptx", data).text == "[slide 1]\nCrew\nJon steers"


def test_a_comment_follows_its_slide(folder: Folder) -> None:
    comments = '<list><cm authorId="3" dt="2026-04-02T09:00:00"><text>Who?</text></cm></list>'
    record = folder.record("a.pptx", with_part("comments", comments))
    last = record.sections[-1]
    assert (last.author, last.date, last.heading) == ("Jon Aske", "2026-04-02T09:00:00", None)
    assert record.text[last.start :] == "[comment] Jon Aske: Who?"
