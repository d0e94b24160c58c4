"""Turns an HTML tree into lines of text."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.office import marks
from corpusmap_pipeline.readers.office.numerals import numeral

_MARKUP = words.groups("html")
_CODE = frozenset(_MARKUP["code"])
_UNSEEN = frozenset(_MARKUP["unseen"])
_PARAGRAPHS = frozenset(_MARKUP["paragraph"])
_BLOCKS = _PARAGRAPHS | frozenset(_MARKUP["line"])
_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
# Innermost first.
_EFFECTS = {"sup": marks.raised, "sub": marks.lowered, "s": marks.struck}
_EFFECT_OF_TAG = {"sup": "sup", "sub": "sub", "s": "s", "strike": "s", "del": "s"}
_EFFECT_OF_STYLE = re.compile(
    r"(?P<s>line-through)|vertical-align: *(?:(?P<sup>super)|(?P<sub>sub))"
)
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_NO_VALUE = frozenset(("hidden", "password", "submit", "button", "reset", "image", "file"))
_LONGEST_LINK = 150  # longer ones are trackers
_DEEPEST_QUOTE = 8
# These bound how much text merged cells can add.
_WIDEST_MERGE = 50
_LONGEST_REPEAT = 200


@dataclass
class _List:
    number: int | None = None  # of the next item; None for bullets
    step: int = 1
    style: str = "1"
    tasks: bool = False


@dataclass
class _Table:
    row: int = 0
    cells: list[str] = field(default_factory=list)
    # By column: the last row that a merged cell covers, and its text.
    merged: dict[int, tuple[int, str]] = field(default_factory=dict)

    def add(self, text: str, columns: int, rows: int) -> None:
        self._fill()
        for each in [text, *[""] * (min(columns, _WIDEST_MERGE) - 1)]:
            if rows > 1 and len(self.cells) < _WIDEST_MERGE:
                repeated = each if len(each) <= _LONGEST_REPEAT else "(as above)"
                self.merged[len(self.cells)] = (self.row + rows - 1, repeated)
            self.cells.append(each)

    def end_row(self) -> str:
        self._fill()
        cells, self.cells = self.cells, []
        self.row += 1
        while cells and not cells[-1]:
            cells.pop()
        return " | ".join(cells)

    def covers_row(self) -> bool:
        return any(last >= self.row for last, _ in self.merged.values())

    def _fill(self) -> None:
        while (above := self.merged.get(len(self.cells))) and above[0] >= self.row:
            self.cells.append(above[1])


class Rendering:
    """Renders elements as `text`. `passed_over` lists those whose words were left out."""

    def __init__(
        self, roots: Iterable[LexborNode], left_out: Collection[int] = (), *, images: bool = False
    ) -> None:
        self.passed_over: list[LexborNode] = []
        self._images = images
        self._lines: list[str] = []
        self._open: list[str] = []
        self._marker = ""
        self._inside = dict.fromkeys(("blockquote", "pre", "tr", "heading"), 0)
        self._effects: list[list[str]] = [[]]
        self._lists = [_List()]
        self._tables = [_Table()]
        for root in roots:
            self._walk(root, left_out)
            self._end_line(paragraph=True)
        self.text = "\n".join(self._lines).strip("\n")

    def _walk(self, root: LexborNode, left_out: Collection[int]) -> None:
        """Renders a subtree without recursion, since pages nest deeper than Python recurses."""
        stack: list[tuple[LexborNode, str | None]] = [(root, None)]
        while stack:
            node, leaving = stack.pop()
            if leaving is not None:
                self._leave(node, leaving)
            elif node.is_text_node:
                self._write(node.text_content or "")
            elif not node.is_element_node or (tag := node.tag or "") in _CODE:
                continue
            elif node.mem_id in left_out or tag in _UNSEEN:
                if tag == "select" and node.mem_id not in left_out:
                    self._write("".join(f" {each.text()} " for each in node.css("[selected]")))
                self.passed_over += [node] if has_words(node) else []
            else:
                stack.append((node, self._enter(node, tag)))
                stack += [(each, None) for each in reversed(list(node.iter(include_text=True)))]

    def _write(self, text: str) -> None:
        if self._effects[-1] and text.strip():
            for effect in self._effects[-1]:
                text = _EFFECTS[effect](text)
        self._open.append(text)

    def _enter(self, node: LexborNode, tag: str) -> str:
        """Returns the tag that the element acts as."""
        effects = self._effects[-1]
        if (style := node.attrs.get("style")) or tag in _EFFECT_OF_TAG:
            own = [each.lastgroup for each in _EFFECT_OF_STYLE.finditer((style or "").lower())]
            effects = [
                each for each in _EFFECTS if each in (*effects, *own, _EFFECT_OF_TAG.get(tag))
            ]
        self._effects.append(effects)
        if tag == "tr" and not self._holds_data(node):
            self._tables[-1].row += 1
            tag = "div"
        if tag in _BLOCKS:
            blank_line = tag == "br" and not any(map(str.strip, self._open[-20:]))
            self._end_line(paragraph=tag in _PARAGRAPHS or blank_line)
        if tag in self._inside:
            self._inside[tag] += 1
        elif tag in _HEADINGS and not self._inside["tr"]:
            self._marker = _HEADINGS[tag]
            self._inside["heading"] += 1
        elif tag == "table":
            self._tables.append(_Table())
        elif tag in ("ol", "ul"):
            self._lists.append(_list(node))
        elif tag == "li":
            self._start_item(node)
        elif tag == "input":
            self._write(_value(node))
        elif tag == "img" and (label := node.attrs.sget("alt").strip()):
            if "emo" in node.attrs.sget("class") or not any(map(str.isalnum, label)):
                self._write(label)  # an emoji or emoticon
            elif self._images:
                self._write(f" [image: {label}] ")
        return tag

    def _leave(self, node: LexborNode, tag: str) -> None:
        self._effects.pop()
        if tag == "a":
            link = node.attrs.sget("href")
            if link.startswith("http") and len(link) <= _LONGEST_LINK:
                label = node.text().strip()
                self._open.append(f" ({link})" if label and label not in link else "")
        elif tag in ("td", "th") and self._inside["tr"]:
            text, self._open = " ".join("".join(self._open).split()), []
            self._tables[-1].add(text, _number(node, "colspan", 1), _number(node, "rowspan", 1))
        elif tag in ("td", "th"):
            self._open.append(" ")
        elif tag == "tr":
            self._inside[tag] -= 1
            self._open.insert(0, self._tables[-1].end_row())
            self._end_line()
        elif tag in _BLOCKS:
            if tag in _HEADINGS and not self._inside["tr"]:
                self._inside["heading"] -= 1
            self._end_line(paragraph=tag in _PARAGRAPHS)
            if tag == "li" or tag in _HEADINGS:
                self._marker = ""
            elif tag in self._inside:
                self._inside[tag] -= 1
            elif tag == "table":
                self._tables.pop()
            elif tag in ("ol", "ul"):
                self._lists.pop()

    def _holds_data(self, row: LexborNode) -> bool:
        """Whether a row is data. One with a single cell, a table or a heading is page layout."""
        cells = list(row.iter())
        if self._inside["tr"] or not (len(cells) > 1 or self._tables[-1].covers_row()):
            return False
        return row.css_first("table, h1, h2, blockquote") is None

    def _start_item(self, item: LexborNode) -> None:
        within, marker = self._lists[-1], "- "
        if within.number is not None:
            number = _number(item, "value", within.number)
            marker, within.number = f"{numeral(number, within.style)}. ", number + within.step
        if within.tasks:
            done = "checked" in item.attrs.sget("class").split()
            marker += f"{marks.TICKED if done else marks.UNTICKED} "
        if not self._inside["tr"]:
            self._marker = marker
        elif marker != "- ":
            self._open.append(marker)

    def _end_line(self, *, paragraph: bool = False) -> None:
        if self._inside["tr"] or self._inside["heading"]:
            self._open.append(" ")
            return
        text, self._open = marks.resolve("".join(self._open)), []
        text = text.strip("\n") if self._inside["pre"] else " ".join(text.split())
        if self._inside["pre"] and (text.startswith("# ") or "\n# " in text):
            text = f"```\n{text}\n```"  # a comment in code is no heading
        if text.strip(" |"):
            quote = "> " * min(self._inside["blockquote"], _DEEPEST_QUOTE)
            self._lines += [quote + each for each in (self._marker + text).split("\n")]
            self._marker = ""
        if paragraph and self._lines and self._lines[-1]:
            self._lines.append("")


def is_hidden(node: LexborNode) -> bool:
    """Whether the element's own style hides it. A hidden body only waits for a script."""
    return node.tag not in ("html", "body") and bool(_HIDING_STYLE.search(node.attrs.sget("style")))


def has_words(root: LexborNode, besides: Collection[int] = ()) -> bool:
    """Whether the element holds text that is no script or style, outside the elements given."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.is_text_node:
            if (node.text_content or "").strip():
                return True
        elif node.is_element_node and node.tag not in _CODE and node.mem_id not in besides:
            if node.tag == "img" and node.attrs.sget("alt").strip():
                return True
            stack += node.iter(include_text=True)
    return False


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = node.attrs.sget(attribute).strip()
    return int(value) if len(value) < 10 and value.removeprefix("-").isdecimal() else default


def _list(node: LexborNode) -> _List:
    if node.tag == "ul":
        return _List(tasks="inline-task-list" in node.attrs.sget("class"))  # Confluence's
    style = node.attrs.sget("type")
    if "reversed" in node.attrs:
        return _List(
            _number(node, "start", sum(each.tag == "li" for each in node.iter())), -1, style
        )
    return _List(_number(node, "start", 1), 1, style)


def _value(control: LexborNode) -> str:
    kind = control.attrs.sget("type").lower()
    if kind in ("checkbox", "radio"):
        return f" {marks.TICKED if 'checked' in control.attrs else marks.UNTICKED} "
    return "" if kind in _NO_VALUE else f" {control.attrs.sget('value')} "
