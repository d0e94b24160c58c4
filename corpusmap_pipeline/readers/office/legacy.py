""".doc, .odt and .rtf, through the `office` extra.

anydoc reads the body, with its numbering and strike-outs. A module for each format first rewrites
what anydoc would misread, and takes out what it would drop.
"""

from collections.abc import Iterator
from html import escape
from typing import Any

from corpusmap_pipeline.errors import missing_extra
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.office import doc, odt, ooxml, rtf
from corpusmap_pipeline.readers.office.html import first_heading, to_text
from corpusmap_pipeline.readers.office.layout import Layout
from corpusmap_pipeline.readers.office.numerals import numeral
from corpusmap_pipeline.readers.office.prepared import Prepared
from corpusmap_pipeline.readers.office.properties import describe
from corpusmap_pipeline.readers.record import Record, Skip

_STYLES = {"lower_roman": "i", "upper_roman": "I", "lower_alpha": "a", "upper_alpha": "A"}


def read(content: Content) -> Iterator[Record | Skip]:
    try:
        import anydoc
    except ImportError:
        raise missing_extra("office") from None
    data = ooxml.opened(content).getvalue()
    module = rtf if data.startswith(b"{\\rtf") else odt if data.startswith(b"PK") else doc
    prepared = module.prepare(data)
    try:
        # Unlike anydoc's other functions, this one has no way to call a hosted service.
        document = anydoc.to_document(prepared.data, prepared.format)
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"too large or nested too deeply ({error.limit})") from None
    markup = _Markup(document, prepared)
    body = to_text(markup.html)
    layout = Layout("\n\n".join(filter(None, [body, prepared.boxes])))
    skips = layout.hide([*prepared.hidden, *markup.hidden])
    for kind, parts in prepared.margins.items():
        layout.add_margin(kind, (line for part in parts for line in part.split("\n")))
    for text, author, date in prepared.comments:
        layout.add_comment(text, author, date, ("Comments",))
    if not layout:
        raise Unreadable("holds no text")
    record = layout.record(first_heading(body) or content.stem, prepared.format, content.source)
    describe(record, prepared.properties)
    yield record
    yield from skips


class _Markup:
    """anydoc's model of a document as `html`, in which lists' numbers are text."""

    def __init__(self, document: Any, prepared: Prepared) -> None:
        self._italic_is_raised = prepared.format == "doc"
        self._bold_is_hidden = prepared.bold_is_hidden
        self.hidden: list[str] = []
        self._notes = {note.id: number for number, note in enumerate(document.notes, 1)}
        notes = (self._blocks(note.blocks, f"{self._notes[note.id]}. ") for note in document.notes)
        self.html = self._blocks(document.blocks) + "".join(notes)

    def _blocks(self, blocks: list[Any], label: str = "") -> str:
        return "".join(self._block(each, "" if at else label) for at, each in enumerate(blocks))

    def _block(self, block: Any, label: str) -> str:
        match block.kind:
            case "heading" | "paragraph":
                tag = f"h{block.level}" if block.kind == "heading" else "p"
                return f"<{tag}>{escape(label)}{self._inlines(block.content)}</{tag}>"
            case "list":
                return escape(label) + "".join(self._items(block.list))
            case "table":
                rows = "".join(f"<tr>{''.join(self._cells(row))}" for row in block.table.grid)
                return f"{escape(label)}<table>{rows}</table>"
            case "block_quote":
                return self._blocks(block.blocks, label)
        return f"<pre>{escape(label + (block.text or ''))}</pre>"

    def _items(self, listed: Any) -> Iterator[str]:
        for number, item in enumerate(listed.items, listed.start):
            counted = f"{numeral(number, _STYLES.get(listed.marker, '1'))}."
            label = item.marker_label or ("-" if listed.marker == "bullet" else counted)
            yield self._blocks(item.blocks, f"{label} ")

    def _cells(self, row: list[Any]) -> Iterator[str]:
        for cell in filter(None, (slot.cell for slot in row)):
            yield f"<td colspan={cell.col_span} rowspan={cell.row_span}>{self._blocks(cell.blocks)}"

    def _inlines(self, inlines: list[Any]) -> str:
        pieces, hidden, was_italic = [], "", None
        for each in inlines:
            text = escape(each.text or "")
            match each.kind:
                case "text" if self._bold_is_hidden and each.style.bold:
                    hidden, text = hidden + each.text, ""
                case "text":
                    turned = self._italic_is_raised and was_italic is (not each.style.italic)
                    if turned and doc.RAISED.fullmatch(text):
                        text = f"<sup>{text}</sup>"
                    else:
                        was_italic = each.style.italic
                    text = f"<s>{text}</s>" if each.style.strike else text
                case "link":
                    text = (
                        f'<a href="{escape(each.target.value)}">{self._inlines(each.content)}</a>'
                    )
                case "note_ref":
                    text = f"[{self._notes.get(each.note_id, '*')}]"
                case "line_break":
                    text = "<br>"
                case "checkbox":
                    text = f"<input type=checkbox{' checked' * each.checked}>"
            pieces.append(text)
        self.hidden += [hidden] if hidden.strip() else []
        return "".join(pieces)
