"""A copy of a document holds nothing that a Markdown viewer would run or fetch."""

import random

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from corpusmap_pipeline.markdown import disarm

PARTS = [
    *("<script>", "</script>", "<IMG", "<img src=//x.example/a>", "<div", "<b>", "<svg/", ">"),
    *(" onclick=a", " style='a'", "![a]", "![a[b]]", "(//x.example/a)", "[a]", "[a]: //x.example"),
    *("\n", "\n\n", "\n> ", "`", "```", "\\", " | ", " ", "word", "!", "["),
]


def live(text):
    page = LexborHTMLParser(MarkdownIt("gfm-like", {"linkify": False}).render(text))
    return page.css("script, img, svg, [onclick], [style]")


def test_no_mixture_of_markup_stays_live_and_only_brackets_change():
    chance, were_live = random.Random(1), 0
    for _ in range(600):
        text = "".join(chance.choices(PARTS, k=8))
        were_live += bool(live(text))
        assert not live(disarm(text)), text
        assert disarm(text).replace("‹", "<").replace("［", "[") == text
    assert were_live > 200


@pytest.mark.parametrize(
    "text", ["Mira <mo@acme.example>", "List<String> a = b", "vec![1, 2]", "<name> if a < b = c"]
)
def test_addresses_placeholders_and_code_stay_as_they_are(text):
    assert disarm(text) == text
