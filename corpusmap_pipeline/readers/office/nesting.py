"""Parses HTML in linear time, however many of its tags are left open."""

import re
from collections import defaultdict

from selectolax.lexbor import LexborHTMLParser

from corpusmap_pipeline.readers import words

_DEEPEST = 100  # elements of one name within each other
_MARKUP = words.groups("html")
_STAND_INS = dict.fromkeys(_MARKUP["box"], "<br>") | dict.fromkeys(_MARKUP["span"], "")
_TAG = re.compile(rf"<(/?)({'|'.join(_STAND_INS)})(?:\s[^<>]*)?>", re.IGNORECASE | re.ASCII)
_CHANGES_MEANING = re.compile("line-through|vertical-align|none|hidden", re.IGNORECASE)


def parse(markup: str) -> LexborHTMLParser:
    """Parses a page without its deepest tags, since parsers and selectors visit every ancestor."""
    kept: dict[str, list[bool]] = defaultdict(list)  # for each open element, by its name

    def flatten(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        stack = kept[name]
        if tag[1]:
            stays = stack.pop() if stack else True
        else:
            stack.append(stays := len(stack) < _DEEPEST or bool(_CHANGES_MEANING.search(tag[0])))
        return tag[0] if stays else _STAND_INS[name]

    return LexborHTMLParser(_TAG.sub(flatten, markup) if markup.count("<") > _DEEPEST else markup)
