"""HTML, without its navigation. Word documents and mail come through here too."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import Records

_MARKUP = words.groups("html")
_UNSEEN = frozenset(_MARKUP["unseen"])
_PARAGRAPHS = frozenset(_MARKUP["paragraph"])
_LINES = frozenset(_MARKUP["line"])
_MARKERS = {"li": "- "} | {f"h{level}": "#" * level + " " for level in range(1, 7)}
_NAVIGATION = ", ".join(_MARKUP["navigation"])
_FIELDS = {"author": "author", "date": "date", "article:published_time": "date", "og:url": "url"}
_FIELDS |= {"readers": "readers", "keywords": "keywords"}
_LONGEST_LINK = 150  # longer ones are trackers
_DEEPEST_QUOTE = 8


def read(content: Content) -> Iterator[Record | Skip]:
    page = LexborHTMLParser(content.text())
    fields: dict[str, list[str]] = {}
    for tag in page.css("meta[content]"):
        name = (tag.attrs.sget("name") or tag.attrs.sget("property")).lower()
        if name in _FIELDS:
            fields.setdefault(_FIELDS[name], []).append(tag.attrs.sget("content"))
    title = page.css_first("head title")
    framing = {node.mem_id for node in page.css("header, footer, aside")}
    framing -= {node.mem_id for node in page.css(":is(main, article) :is(header, footer, aside)")}
    framing |= {node.mem_id for node in page.css(_NAVIGATION)}
    text = _render(page.css_first("main, [role=main]"), framing) or _render(page.body, framing)
    if not text:
        raise Unreadable("holds no text")
    heading = re.search(r"^# (.+)", text, re.MULTILINE)
    named = " ".join(title.text().split()) if title else ""
    record = Record(text=text, title=named or (heading[1] if heading else content.stem))
    record.format = "html"
    records = Records(content.source, "html")
    records.annotate(record, {name: "\n".join(values) for name, values in fields.items()})
    yield record
    yield from records.skips()


def to_text(markup: str) -> str:
    """Headings as "# ", list items as "- ", quotations as "> " and table rows as "a | b"."""
    return _render(LexborHTMLParser(markup).body, set())


class _Lines:
    def __init__(self) -> None:
        self.done: list[str] = []
        self.open: list[str] = []
        self.marker = ""
        self.inside = {"blockquote": 0, "pre": 0, "tr": 0}

    def end(self, *, paragraph: bool = False) -> None:
        if self.inside["tr"]:
            self.open.append(" ")
            return
        text, self.open = "".join(self.open), []
        text = text.strip("\n") if self.inside["pre"] else " ".join(text.split())
        if text.strip(" |"):
            quote = "> " * min(self.inside["blockquote"], _DEEPEST_QUOTE)
            self.done += [quote + each for each in (self.marker + text).split("\n")]
            self.marker = ""
        if paragraph and self.done and self.done[-1]:
            self.done.append("")


def _render(root: LexborNode | None, left_out: set[int]) -> str:
    """Walks the tree with a stack of its own, since pages nest deeper than Python recurses."""
    lines = _Lines()
    stack: list[tuple[LexborNode, str | None]] = [(root, None)] if root else []
    while stack:
        node, leaving = stack.pop()
        if leaving is not None:
            _leave(node, leaving, lines)
        elif node.is_text_node:
            lines.open.append(node.text_content or "")
        elif node.is_element_node and node.tag not in _UNSEEN and node.mem_id not in left_out:
            stack.append((node, _enter(node, lines)))
            stack += [(each, None) for each in reversed(list(node.iter(include_text=True)))]
    lines.end()
    return "\n".join(lines.done).strip("\n")


def _enter(node: LexborNode, lines: _Lines) -> str:
    tag = node.tag or ""
    if tag == "tr" and not _holds_data(node):
        tag = "div"
    if tag in _PARAGRAPHS or tag in _LINES:
        blank_line = tag == "br" and not any(map(str.strip, lines.open[-20:]))
        lines.end(paragraph=tag in _PARAGRAPHS or blank_line)
    if tag in lines.inside:
        lines.inside[tag] += 1
    if tag in _MARKERS and not lines.inside["tr"]:
        lines.marker = _MARKERS[tag]
    return tag


def _leave(node: LexborNode, tag: str, lines: _Lines) -> None:
    if tag == "a":
        link = node.attrs.sget("href")
        if link.startswith("http") and len(link) <= _LONGEST_LINK:
            label = node.text().strip()
            lines.open.append(f" ({link})" if label and label not in link else "")
    elif tag in ("td", "th"):
        lines.open.append(" | " if lines.inside["tr"] else " ")
    elif tag == "tr":
        lines.inside[tag] -= 1
        lines.open = ["".join(lines.open).rstrip("| \t\n")]
        lines.end()
    elif tag in _PARAGRAPHS or tag in _LINES:
        lines.end(paragraph=tag in _PARAGRAPHS)
        if tag in _MARKERS:
            lines.marker = ""
        if tag in lines.inside:
            lines.inside[tag] -= 1


def _holds_data(row: LexborNode) -> bool:
    """A row of one cell, or one that holds a table or a heading, only lays out the page."""
    return sum(1 for _ in row.iter()) > 1 and row.css_first("table, h1, h2, blockquote") is None
