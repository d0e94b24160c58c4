"""Word documents as they stand after their tracked changes, with notes and comments.

Mammoth turns the body into HTML. What it would leave out is first written into the body as text.
"""

import re
from collections.abc import Iterator

import mammoth
from lxml import etree

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.office import docx_hidden, drawings, marks, ooxml
from corpusmap_pipeline.readers.office.docx_hidden import is_on
from corpusmap_pipeline.readers.office.html import first_heading, to_text
from corpusmap_pipeline.readers.office.layout import Layout
from corpusmap_pipeline.readers.office.numbering import Numbering
from corpusmap_pipeline.readers.office.package import Element, Package, attribute, local_name
from corpusmap_pipeline.readers.office.properties import describe
from corpusmap_pipeline.readers.record import Record, Skip

_STYLE_MAP = "p[style-name='Title'] => h1:fresh"
_TEXT_PARTS = ("header", "footer", "footnotes", "endnotes", "comments")
_MOST_COLUMNS = 63  # in a table of Word's
_GONE = ("del", "moveFrom")
_STRIKES = ("{*}strike", "{*}dstrike")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "noBreakHyphen": "-"}


def read(content: Content) -> Iterator[Record | Skip]:
    package = Package(ooxml.opened(content))
    parts = package.relationships("").values()
    main = next((each.part for each in parts if each.kind == "officeDocument"), "word/document.xml")
    document, styles = package.xml(main), package.xml("word/styles.xml")
    links = [each for each in package.relationships(main).values() if each.kind in _TEXT_PARTS]
    others = {each.part: package.xml(each.part) for each in links}
    hidden = docx_hidden.remove([document, *others.values()], styles)

    def related(kind: str) -> list[Element]:
        return [others[each.part] for each in links if each.kind == kind]

    _write_numbers(document, Numbering(package.xml("word/numbering.xml"), styles))
    _write_graphics(document, package, main)
    _pad_rows(document)
    _name_headings(styles)
    _simplify(document, styles)
    body = _body(package, others | {main: document, "word/styles.xml": styles})
    layout = Layout(body)
    skips = layout.hide(hidden)
    for kind in ("header", "footer"):
        layout.add_margin(kind, (line for root in related(kind) for line in _plain(root)))
    for root in related("comments"):
        for comment in root:
            author, date = attribute(comment, "author"), attribute(comment, "date")
            layout.add_comment("\n".join(_plain(comment)), author, date, ("Comments",))
    if not layout:
        raise Unreadable("holds no text")
    record = layout.record(first_heading(body) or content.stem, "docx", content.source)
    describe(record, package.properties())
    yield record
    yield from skips
    if unread := sum(1 for _ in document.iter("{*}oMath", "{*}OLEObject", "{*}altChunk")):
        yield Skip(f"equations or embedded files: {unread}", "embedded objects")


def _body(package: Package, changed: dict[str, Element]) -> str:
    # Mammoth is given no list definitions, or it would number the paragraphs again.
    copy = package.rewritten(changed | {"word/numbering.xml": etree.Element("numbering")})
    markup = mammoth.convert_to_html(
        copy, style_map=_STYLE_MAP, include_embedded_style_map=False, convert_image=lambda _: []
    ).value
    # The arrows link back from each note to its reference.
    text = to_text(markup.replace(">↑</a>", "></a>"))
    return re.sub(r"(?m)^(- .*\n)\n(?=- )", r"\1", text)


def _run(beside: Element, text: str) -> Element:
    namespace = beside.tag.removesuffix(local_name(beside))
    run = etree.Element(f"{namespace}r")
    etree.SubElement(run, f"{namespace}t").text = text
    return run


def _write_numbers(document: Element, numbering: Numbering) -> None:
    for paragraph in document.iter("{*}p"):
        # Word keeps a text box twice, and Mammoth reads the fallback.
        if next(paragraph.iterancestors("{*}Choice", "{*}del", "{*}moveFrom"), None) is not None:
            continue
        if any(paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{gone}") is not None for gone in _GONE):
            continue
        if (label := numbering.label(paragraph)) and paragraph.find(".//{*}t") is not None:
            paragraph.insert(1, _run(paragraph, f"{label} "))


def _write_graphics(document: Element, package: Package, main: str) -> None:
    links = package.relationships(main)
    for frame in list(document.iter("{*}graphicData")):
        for line in reversed(drawings.graphic(frame, package, links)):
            anchor = next(frame.iterancestors("{*}p"))
            anchor.addnext(paragraph := etree.Element(anchor.tag))
            paragraph.append(_run(anchor, line))


def _pad_rows(document: Element) -> None:
    """Adds empty cells to a row that starts in a later column."""
    for gap in list(document.iter("{*}gridBefore")):
        if (row := gap.getparent().getparent()).find("{*}tc") is not None:
            for _ in range(min(int(attribute(gap, "val") or 0), _MOST_COLUMNS)):
                gap.getparent().addnext(etree.Element(row.find("{*}tc").tag))


def _name_headings(styles: Element) -> None:
    """Renames each style with an outline level to "heading N", the name that Mammoth knows."""
    levels = {
        attribute(each.getparent().getparent(), "styleId"): int(attribute(each, "val") or 0) + 1
        for each in styles.iterfind("{*}style/{*}pPr/{*}outlineLvl")
    }
    for name in styles.iterfind("{*}style/{*}name") if levels else ():
        style = name.getparent()
        inherited = levels.get(attribute(style.find("{*}basedOn"), "val"), 0)
        if 0 < (level := levels.get(attribute(style, "styleId"), inherited)) <= 6:
            name.set(name.tag.removesuffix("name") + "val", f"heading {level}")


def _simplify(document: Element, styles: Element) -> None:
    """Copies strike-outs and superscripts from styles onto runs, where Mammoth sees them."""
    effects = {}
    used = {attribute(each, "val") for each in document.iter("{*}pStyle", "{*}rStyle")}
    for style in list(styles):
        # Parsing hundreds of unused styles would be most of the cost of a short document.
        if (name := attribute(style, "styleId")) not in used:
            styles.remove(style)
        elif (look := style.find("{*}rPr")) is not None:
            effects[name] = list(look.iter(*_STRIKES, "{*}vertAlign"))
    for reference in list(document.iter("{*}rStyle")):
        for effect in effects.get(attribute(reference, "val"), ()):
            etree.SubElement(reference.getparent(), effect.tag, effect.attrib)
    for reference in list(document.iter("{*}pStyle")):
        if styled := effects.get(attribute(reference, "val")):
            _apply_to_runs(styled, reference.getparent().getparent())
    for double in list(document.iter("{*}dstrike")):
        if is_on(double):
            double.tag = double.tag.replace("}dstrike", "}strike")
            double.getparent().insert(0, double)


def _apply_to_runs(effects: list[Element], paragraph: Element) -> None:
    """Adds the effects after each run's own settings, which therefore win."""
    for run in paragraph.iter("{*}r"):
        if (look := run.find("{*}rPr")) is None:
            run.insert(0, look := etree.Element(f"{run.tag}Pr"))
        for effect in effects:
            etree.SubElement(look, effect.tag, effect.attrib)


def _plain(root: Element) -> Iterator[str]:
    """The paragraphs of a header, footer or comment. A page's number is written "#"."""
    for paragraph in root.iter("{*}p"):
        pieces, paging = [], False
        for run in paragraph.iter("{*}r"):
            if next(run.iterancestors("{*}p")) is not paragraph:
                continue
            paging = paging or "PAGE" in (run.findtext("{*}instrText") or "")
            paging = paging and attribute(run.find("{*}fldChar"), "fldCharType") != "end"
            text = "".join(_CHARACTERS.get(local_name(each), "") or _text(each) for each in run)
            if text and (paging or "PAGE" in attribute(run.getparent(), "instr")):
                text = "#"
            pieces.append(_styled(run, text) if text else "")
        if (line := " ".join(marks.resolve("".join(pieces)).split())).strip("#-–/ "):
            yield line


def _text(element: Element) -> str:
    return (element.text or "") if local_name(element) == "t" else ""


def _styled(run: Element, text: str) -> str:
    if attribute(run.find("{*}rPr/{*}vertAlign"), "val") == "superscript":
        text = marks.raised(text)
    strikes = (each for look in run.iterfind("{*}rPr") for each in look.iter(*_STRIKES))
    return marks.struck(text) if any(map(is_on, strikes)) else text
