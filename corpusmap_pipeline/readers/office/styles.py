"""Applies the rules of a page's own style sheets that change what its text says.

Google Docs, for one, exports struck-out and raised words as classes.
"""

import re
from contextlib import suppress
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

_EFFECT = re.compile(r"line-through|vertical-align: *(?:super|sub)", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_MOST_RULES = 200  # each takes a pass over the page


def apply(page: LexborHTMLParser) -> None:
    sheets = _COMMENT.sub("", "\n".join(each.text() for each in page.css("style")))
    rules = (rule.rpartition("{") for rule in sheets.split("}"))
    wanted = ((before, _EFFECT.findall(body)) for before, _, body in rules if _EFFECT.search(body))
    for before, effects in islice(wanted, _MOST_RULES):
        with suppress(SelectolaxError):  # a browser also ignores a selector that it does not know
            for node in page.css(re.split("[{;]", before)[-1].strip() or ":not(*)"):
                # An icon or a table's cell is aligned in the same way, and is no superscript.
                own = [each for each in effects if node.tag == "span" or "align" not in each]
                node.attrs["style"] = ";".join([node.attrs.sget("style"), *own])
