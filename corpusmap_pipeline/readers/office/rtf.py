"""What anydoc misses in RTF: superscripts, deletions, hidden text, comments, page headers."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from corpusmap_pipeline.readers.office.prepared import Prepared
from corpusmap_pipeline.readers.office.properties import Properties

# An escaped backslash starts no control word.
_REWRITES = (
    (rb"(?<!\\)\\super(?![a-z])(?:\\[a-z]+-?\d*+|\s){0,60}+(?=\d)", rb"\g<0>^"),
    (rb"(?<!\\)\\deleted(?![a-z])", rb"\\strike"),
)
_BOLD, _HIDDEN = (re.compile(rb"(?<!\\)\\%b(?![a-z])" % word) for word in (b"b", b"v"))
_GROUP = re.compile(
    rb"\{(?:\\\*)?\s*\\(?:(header|footer)[lrf]?|(annotation|atnauthor|title|author))(?![a-z]) ?"
)
_BRACE = re.compile(rb"\\.|[{}]", re.DOTALL)
_CODE_PAGE = re.compile(rb"\\ansicpg\d+")
_SAVED = re.compile(rb"\\revtim\\yr(\d{4})\\mo(\d\d?)\\dy(\d\d?)")
_PAGE_NUMBER = re.compile(r"^[\d#/–\- ]*$", re.MULTILINE)


def prepare(data: bytes) -> Prepared:
    for pattern, replacement in _REWRITES:
        data = re.sub(pattern, replacement, data)
    if has_hidden_text := bool(_HIDDEN.search(data)):
        data = _HIDDEN.sub(rb"\\b", _BOLD.sub(rb"\\shad", data))
    prepared, latest = Prepared("rtf", data, bold_is_hidden=has_hidden_text), {}
    for kind, text in _groups(data):
        latest[kind] = text
        if kind == "annotation":
            prepared.comments.append((text, latest.pop("atnauthor", ""), ""))
        elif kind in ("header", "footer"):
            prepared.margins.setdefault(kind, []).append(_PAGE_NUMBER.sub("", text))
    saved = _SAVED.search(data)
    day = "{}-{:02}-{:02}".format(*map(int, saved.groups())) if saved else ""
    prepared.properties = Properties(latest.get("title", ""), latest.get("author", ""), day)
    return prepared


def _groups(data: bytes) -> Iterator[tuple[str, str]]:
    """The kind and the text of each group that stands apart from the body."""
    page, end = _CODE_PAGE.search(data), 0
    while group := _GROUP.search(data, end):
        depth, end = 1, len(data)
        for brace in _BRACE.finditer(data, group.end()):
            depth += (brace[0] == b"{") - (brace[0] == b"}")
            if not depth:
                end = brace.end()
                break
        alone = b"{\\rtf1\\ansi%s %s" % (page[0] if page else b"", data[group.end() : end])
        text = rtf_to_text(alone.decode("latin-1"), errors="replace")  # type: ignore[no-untyped-call, unused-ignore]
        yield (group[1] or group[2]).decode(), text.replace("\t", " ").strip()
