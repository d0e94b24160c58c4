"""Renders a Markdown file of the map. Its links lead into the site, or are plain text."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from corpusmap_pipeline.interfaces.site.addresses import Addresses
from corpusmap_pipeline.interfaces.site.snapshot import Snapshot


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """Each link is replaced by an address of the site, so it need not be encoded first."""
        return url


_MARKDOWN = _Parser("zero").enable(
    ["heading", "list", "table", "backticks", "escape", "link", "newline"]
)
_CITED = re.compile(r":(\d{1,9})(?:-(\d{1,9}))?(?:, [^:]*)?$")
_TITLE_OR_TSV_LINE = re.compile(r"(?:[^\n]*\]\([^()\s]*\.tsv\)[^\n]*|\A# [^\n]*)\n?")


def render(snapshot: Snapshot, at: Addresses, page: str) -> Markup | None:
    """The file without its title, and without the line that points an agent to its .tsv."""
    if (text := snapshot.text_of(page)) is None:
        return None
    tokens = _MARKDOWN.parse(_TITLE_OR_TSV_LINE.sub("", text))
    for token in tokens:
        if token.children:
            token.children = list(_relinked(snapshot, at, page, token.children))
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _relinked(snapshot: Snapshot, at: Addresses, page: str, tokens: list[Token]) -> Iterator[Token]:
    rest = iter(tokens)
    for token in rest:
        if token.type != "link_open":
            yield token
            continue
        label = []
        while (end := next(rest)).type != "link_close":
            label.append(end)
        target = posixpath.join(posixpath.dirname(page), unquote(str(token.attrs["href"])))
        cited = _CITED.search("".join(each.content for each in label))
        if address := _address(snapshot, at, posixpath.normpath(target), cited):
            token.attrs = {"href": address, **({"class": "citation"} if cited else {})}
            yield from (token, *label, end)
        else:
            yield from label


def _address(snapshot: Snapshot, at: Addresses, path: str, cited: re.Match[str] | None) -> str:
    if path.startswith("entities/") and len(snapshot.index.entity_by_page[path]):
        return at.entity(path)
    if doc_id := snapshot.doc_id_at(path):
        lines = (int(cited[1]), int(cited[2] or cited[1])) if cited else None
        return at.document(doc_id, lines)
    return ""
