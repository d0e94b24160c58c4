"""What anydoc misses in OpenDocument text: superscripts, hidden text, comments, page headers."""

import io
import re
from functools import cache

from lxml import etree

from corpusmap_pipeline.readers.content import Unreadable
from corpusmap_pipeline.readers.office import marks
from corpusmap_pipeline.readers.office.package import Element, Package, attribute, local_name
from corpusmap_pipeline.readers.office.prepared import Prepared
from corpusmap_pipeline.readers.office.properties import Properties

_DEEPEST_STYLE = 20
_CHARACTERS = {"s": " ", "tab": " ", "line-break": " ", "page-number": "#", "page-count": "#"}


def prepare(data: bytes) -> Prepared:
    package = Package(io.BytesIO(data))
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise Unreadable("password-protected")
    root, styles, about = (package.xml(f"{name}.xml") for name in ("content", "styles", "meta"))
    hidden = _remove_hidden(root, styles)
    _mark_superscripts(root, styles)
    comments = [comment(each) for each in annotations(root)]
    etree.strip_elements(root, *{each.tag for each in annotations(root)}, with_tail=False)
    names = ("title", "initial-creator", "date")
    prepared = Prepared("odt", package.rewritten({"content.xml": root}).getvalue(), hidden=hidden)
    prepared.properties = Properties(*(about.findtext(f".//{{*}}{name}") or "" for name in names))
    prepared.comments += comments
    prepared.margins = margins(styles)
    return prepared


def margins(styles: Element) -> dict[str, list[str]]:
    """The texts of the page headers and of the footers."""
    pages = ("", "-left", "-first")
    return {
        kind: [*map(plain, styles.iter(*(f"{{*}}{kind}{each}" for each in pages)))]
        for kind in ("header", "footer")
    }


def annotations(root: Element) -> list[Element]:
    """The comments. An equation has annotations too, but they hold no paragraphs."""
    return [each for each in root.iter("{*}annotation") if each.find(".//{*}p") is not None]


def comment(annotation: Element) -> tuple[str, str, str]:
    author, date = (annotation.findtext(f"{{*}}{name}") or "" for name in ("creator", "date"))
    return plain(annotation), author, date


def plain(part: Element) -> str:
    for each in part.iter():
        each.text = _CHARACTERS.get(local_name(each), each.text)
    lines = (" ".join("".join(each.itertext()).split()) for each in part.iter("{*}p", "{*}h"))
    return marks.resolve("\n".join(line for line in lines if line.strip("#-–/ ")))


def _remove_hidden(root: Element, styles: Element) -> list[str]:
    """Empties the sections, paragraphs and spans that are not displayed, and returns their text."""
    by_name = {
        attribute(each, "name"): each for part in (styles, root) for each in part.iter("{*}style")
    }

    @cache
    def style_hides(name: str) -> bool:
        for _ in range(_DEEPEST_STYLE):
            if (style := by_name.get(name)) is None:
                break
            if display := attribute(style.find("{*}text-properties"), "display"):
                return display == "none"
            name = attribute(style, "parent-style-name")
        return False

    taken = []
    for part in root, styles:
        for each in list(part.iter("{*}section", "{*}p", "{*}h", "{*}span")):
            if attribute(each, "display") == "none" or style_hides(attribute(each, "style-name")):
                taken.append(plain(each) or "".join(each.itertext()))
                each.text = None
                del each[:]
    return [text for text in taken if text.strip()]


def _mark_superscripts(root: Element, styles: Element) -> None:
    raised = {
        attribute(each.getparent(), "name")
        for part in (root, styles)
        for each in part.iter("{*}text-properties")
        if re.match("super|[1-9]", attribute(each, "text-position"))
    }
    for span in root.iter("{*}span"):
        if span.text and attribute(span, "style-name") in raised:
            span.text = marks.raised(span.text)
