"""HTML, without its navigation. Word documents and mail come through here too."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from corpusmap_pipeline.readers import access, restrictions, words
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.office import nesting, styles
from corpusmap_pipeline.readers.office.rendering import Rendering, has_words, is_hidden
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import Records
from corpusmap_pipeline.settings import Source

_NAVIGATION = ", ".join(words.groups("html")["navigation"])
_MAIN = ":is(main, [role=main])"
_MAYBE_HIDDEN = "[style*=none i], [style*=hidden i]"
_MARGINS = ":is(header, footer, aside)"
_MARGINS_OF_CONTENT = (
    f":is(main, [role=main], article, section, blockquote, figure) {_MARGINS}, header:has(h1), "
    "aside:is([class*=note], [role*=note])"
)
_ANY = Source(path=".")
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_FIELDS = {"author": "author", "date": "date", "article:published_time": "date", "og:url": "url"}
_FIELDS |= {"dc.creator": "author", "dc.date": "date", "readers": "readers", "keywords": "keywords"}


def read(content: Content) -> Iterator[Record | Skip]:
    markup = content.text()
    page = _parse(markup)
    if page.body is None:
        raise Unreadable("holds no text")
    rendering = _content(page, page.body)
    if not rendering.text:
        raise Unreadable("holds no text")
    title = _text_of(page, "head title") or first_heading(rendering.text) or content.stem
    if space := _text_of(page, "#breadcrumbs li"):  # Confluence puts it before each title
        title = title.removeprefix(f"{space} : ")
    record = Record(text=rendering.text, title=title, format="html")
    records = Records(content.source, "html")
    records.annotate(record, _byline(page) | _meta_fields(page))
    if content.source.fields.readers or restrictions.is_mentioned(markup):
        unseen = [*_COMMENT.findall(markup), *_passed_over(page, rendering)]
        record.readers = access.intersection(
            record.readers, restrictions.anywhere(unseen, content.source)
        )
    yield record
    yield from records.skips()
    if rendering.passed_over:
        yield Skip("web pages' menus, controls or hidden parts", "navigation", by_rule=True)


def to_text(markup: str) -> str:
    """Headings as "# ", list items as "- " or "1. ", quotations as "> ", table rows as "a | b"."""
    page = _parse(markup)
    if page.body is None:
        return ""
    hidden = _hidden(page) | {node.mem_id for node in page.css("body [hidden]")}
    rendering = Rendering([page.body], hidden)
    if not restrictions.is_mentioned(markup):
        return rendering.text
    # A comment or a hidden part that restricts has to reach the check of the text's opening.
    unseen = [(each[0], each[1]) for each in _COMMENT.finditer(markup)]
    unseen += [(text, text) for text in _passed_over(page, rendering)]
    kept = [whole for whole, words in unseen if restrictions.anywhere([words], _ANY) is not None]
    return "\n".join([*kept, rendering.text])


def first_heading(text: str) -> str:
    found = re.search(r"^# (.+)", text, re.MULTILINE)
    return found[1] if found else ""


def _parse(markup: str) -> LexborHTMLParser:
    page = nesting.parse(markup)
    if "line-through" in markup or "vertical-align" in markup:
        styles.apply(page)
    return page


def _hidden(page: LexborHTMLParser) -> set[int]:
    return {node.mem_id for node in page.css(_MAYBE_HIDDEN) if is_hidden(node)}


def _lies_in(node: LexborNode | None, ids: set[int]) -> bool:
    while ids and node is not None and node.mem_id not in ids:
        node = node.parent
    return node is not None and node.mem_id in ids


def _content(page: LexborHTMLParser, body: LexborNode) -> Rendering:
    """Renders the page's main parts, else its body without navigation, else all of its body."""

    def ids(selector: str) -> set[int]:
        return {node.mem_id for node in page.css(selector)}

    hidden = _hidden(page)
    frame = (ids(_MARGINS) - ids(_MARGINS_OF_CONTENT)) | ids(_NAVIGATION) | hidden
    nested = ids(f"{_MAIN} {_MAIN}")
    mains = [
        node for node in page.css(_MAIN) if node.mem_id not in nested and not _lies_in(node, hidden)
    ]
    if (rendering := Rendering(mains, frame, images=True)).text:
        rendering.passed_over += [body] if has_words(body, besides=ids(_MAIN)) else []
        return rendering
    rendering = Rendering([body], frame, images=True)
    return rendering if rendering.text else Rendering([body], hidden, images=True)


def _passed_over(page: LexborHTMLParser, rendering: Rendering) -> Iterator[str]:
    """The text of each part that was left out, without any menu link called "Readers"."""
    hidden = _hidden(page)
    read = (node for node in page.css(_MAIN) if not _lies_in(node, hidden))
    links = (node for node in page.css("a[href]") if node.text().strip().lower() == "readers")
    left_out = {node.mem_id for node in (*links, *read)}
    for node in rendering.passed_over:
        yield Rendering([node], left_out).text


def _meta_fields(page: LexborHTMLParser) -> dict[str, str]:
    fields: dict[str, list[str]] = {}
    for tag in page.css("meta[content]"):
        name = (tag.attrs.sget("name") or tag.attrs.sget("property")).lower()
        if name in _FIELDS:
            fields.setdefault(_FIELDS[name], []).append(tag.attrs.sget("content"))
    return {name: "\n".join(values) for name, values in fields.items()}


def _byline(page: LexborHTMLParser) -> dict[str, str]:
    """The author and date that Confluence, or an article's header, shows above the text."""
    shown = re.search(r"\w+\.? \d\d?, \d{4}$", _text_of(page, ".page-metadata"))
    time = page.css_first("time[pubdate], [itemprop=datePublished], article > header time")
    stated = (time.attrs.sget("datetime") or time.attrs.sget("content")) if time else ""
    fields = {
        "author": _text_of(page, ".page-metadata .author, article > header [rel=author]"),
        "editor": _text_of(page, ".page-metadata .editor"),
        "date": shown[0] if shown else stated,
    }
    return {name: value for name, value in fields.items() if value}


def _text_of(page: LexborHTMLParser, selector: str) -> str:
    node = page.css_first(selector)
    return " ".join(node.text().split()) if node else ""
