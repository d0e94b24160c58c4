"""The map's Markdown, read by GitHub's own parser, and for what Obsidian adds to it."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from interfaces import corpora
from selectolax.lexbor import LexborHTMLParser

Pages = dict[Path, LexborHTMLParser]
# Wiki links, tags, comments, highlights, mathematics and block ids.
OBSIDIAN = re.compile(r"\[\[|(?<!\S)#\d*[^\W\d]|%%|==.+==|\$\S(?:.*\S)?\$(?!\d)|\s\^[\w-]+$", re.M)


@pytest.fixture(scope="module")
def pages(built: Path) -> Pages:
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    return {
        path: LexborHTMLParser(
            cmarkgfm.github_flavored_markdown_to_html(path.read_text(encoding="utf-8"), options)
        )
        for path in (*built.glob("map/*.md"), *built.glob("map/entities/*/*.md"))
    }


def test_every_link_leads_to_a_file(pages: Pages) -> None:
    targets = [
        (path, urlsplit(link.attributes["href"] or ""))
        for path, html in pages.items()
        for link in html.css("a")
    ]
    assert any("%5B" in url.path for _, url in targets), "the odd file name is linked"
    for path, url in targets:
        assert url.geturl() == url.path, path
        assert (path.parent / unquote(url.path)).is_file(), path


def test_every_link_that_a_page_writes_is_parsed_as_one(pages: Pages) -> None:
    for path, html in pages.items():
        assert len(html.css("a")) == path.read_text(encoding="utf-8").count("]("), path


def test_a_page_has_one_title_and_only_the_intended_elements(pages: Pages) -> None:
    for path, html in pages.items():
        assert len(html.css("h1")) == 1, path
        tags = {node.tag for node in html.css("body *")}
        tags -= {"pre", "strong"} if path.name == "AGENTS.md" else set()
        assert tags <= {"h1", "h2", "p", "ul", "ol", "li", "a", "code"}, path


def test_quoted_markup_is_shown_letter_for_letter(pages: Pages) -> None:
    shown = "\n".join(html.text() for html in pages.values())
    for markup in corpora.MARKUP:
        if not re.search(r"[\[<{|*`&]|://", markup):  # a sentence with these is not quoted
            assert f"was given {markup} by its owner" in shown


def test_nothing_outside_code_is_markup_to_obsidian(pages: Pages) -> None:
    for path, html in pages.items():
        prose = html.clone()
        prose.strip_tags(["code"])
        assert not OBSIDIAN.search(prose.text()), path
