"""Cuts documents into passages: a sentence or two that never cross the edge of a section."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from corpusmap_pipeline.names.people import forms_of_address
from corpusmap_pipeline.search.store.arrays import Array, distinct, offsets
from corpusmap_pipeline.search.store.segment import (
    FRONT_MATTER,
    HEAD,
    HEADING,
    IGNORED,
    PLACE,
    TEXT,
    TITLE,
)
from corpusmap_pipeline.stages.entity_pages.excerpts.wording import patterns
from corpusmap_pipeline.stages.search_index.columns import joined

# In bytes. A passage ends with the first sentence that makes it long enough, or with a paragraph.
SHORTEST, USUAL, LONGEST = 60, 150, 440
LONGEST_WORD, LONGEST_ABBREVIATION = 1500, 12
COLUMNS = ("format", "title", "file", "given_id", "channel", "head", "text", "sections", "ignored")
_SENTENCE_END = re.compile(
    # A full stop that follows no initial, list number or "e.g", and is followed by no small letter.
    rb"\.(?<![\s.]..)(?<! [A-Z]..)[\"')*]*(?:[ \t]*\n| +(?![ a-z]))"
    rb"|\?[ \n]|![ \n]"
    # The end of a line before a list item, a table's row, a heading, a field or an empty line.
    rb"|\n(?=[ \t]{0,40}(?:[-*+|#\n]|\d{1,3}[.)] |[\w-]{1,40}:\s))" + "|。|！|？|।".encode()
)
# A form of address is a title only with a capital: "the doctor." does end a sentence.
_TITLES = "|".join(map(str.title, forms_of_address()))
ABBREVIATION = re.compile(rf"[(\[*\"]*(?:(?i:{patterns().abbreviations})|{_TITLES})".encode())
_FRONT_MATTER = pl.col("text").str.extract(r"(?s)\A---\n[\w-]+:.*?\n---\n", 0)
_BARE_HEADING = re.compile(rb"#{1,6} [^\n]*\n\s*")
_SECTIONS = pl.List(pl.Struct({"char_start": pl.Int64, "heading": pl.String}))


def into_passages(contents: pl.DataFrame) -> dict[str, Array]:
    """The documents' bytes, and each passage's first byte, kind and first character in its text."""
    contents = contents.with_row_index("row")
    sections = _listed(contents, "sections", _SECTIONS).unnest("sections")
    pieces = _pieces(contents, sections)
    text = joined(pieces["text"])
    first_byte = offsets(pieces["text"].str.len_bytes().to_numpy())
    first_char = offsets(pieces["text"].str.len_chars().to_numpy())
    kinds = pieces["kind"].to_numpy()
    # The later bytes of a character all start with the bits 10.
    later = np.flatnonzero(text >> 6 == 2)
    chars_before = later - np.arange(len(later))

    def byte_of(rows: pl.Series, chars: pl.Series) -> Array:
        piece = np.flatnonzero(kinds == TEXT)[rows.to_numpy()]
        at = np.minimum(first_char[piece] + chars.to_numpy(), first_char[piece + 1] - 1)
        # What reaches the end of a text takes in the line break that closes it.
        at += (at == first_char[piece + 1] - 1) & (at > first_char[piece])
        return np.asarray(at + chars_before.searchsorted(at, "right"))

    # What a reader passes over in YAML is its fields, which are evidence here.
    ignored = _listed(
        contents.filter(pl.col("format") != "yaml"), "ignored", pl.List(pl.List(pl.Int64))
    )
    opens, closes = (byte_of(ignored["row"], ignored["ignored"].list.get(at)) for at in (0, 1))
    section_starts = byte_of(sections["row"], sections["char_start"])
    front = contents.select("row", end=_FRONT_MATTER.str.len_chars().fill_null(0))
    front_ends = byte_of(front["row"], front["end"])
    edges = distinct(np.concatenate([first_byte, section_starts, opens, closes, front_ends]))
    is_text = kinds[first_byte.searchsorted(edges[:-1], "right") - 1] == TEXT
    long = np.flatnonzero(is_text & (np.diff(edges) >= 2 * SHORTEST))
    inner = _cuts(text.tobytes(), edges[long].tolist(), edges[long + 1].tolist())
    cuts = distinct(np.concatenate([edges, np.fromiter(inner, np.int64)]))
    # An empty head is a passage too, so that every text starts at the same place after its title.
    empty = np.flatnonzero(np.diff(first_byte) == 0)
    piece = np.concatenate([empty, first_byte.searchsorted(cuts[:-1], "right") - 1])
    starts = np.concatenate([first_byte[empty], cuts[:-1]])
    order = np.argsort(piece, kind="stable")
    piece, starts = piece[order], starts[order]

    within = starts - later.searchsorted(starts) - first_char[piece]
    depth = np.sort(opens).searchsorted(starts, "right")
    depth -= np.sort(closes).searchsorted(starts, "right")
    kind = kinds[piece].astype(np.uint8)
    is_front = starts < front_ends[pieces["row"].to_numpy()[piece]]
    kind[(kind == TEXT) & is_front] = FRONT_MATTER
    ends = np.append(starts, len(text))[1:]
    kind[(kind == TEXT) & ((depth > 0) | _is_bare_heading(text, starts, ends))] = IGNORED
    return {
        "doc.passage": np.append(np.flatnonzero(kinds[piece] == TITLE), len(starts)),
        "text": text,
        "text.at": np.append(starts, len(text)),
        "kind": kind,
        "start": (pieces["start"].to_numpy()[piece] + within).astype(np.uint32),
    }


def _is_bare_heading(text: Array, starts: Array, ends: Array) -> Array:
    """A Markdown heading with nothing under it is printed as the label of what follows."""
    is_bare = np.zeros(len(starts), bool)
    for at in np.flatnonzero(text[starts] == ord("#")).tolist():
        is_bare[at] = _BARE_HEADING.fullmatch(text[starts[at] : ends[at]].data)
    return is_bare


def _listed(contents: pl.DataFrame, column: str, kind: pl.DataType) -> pl.DataFrame:
    """A row for each item of a column that holds JSON lists."""
    lists = contents.filter(pl.col(column) != "").select(
        "row", pl.col(column).str.json_decode(kind)
    )
    return lists.explode(column).drop_nulls(column)


def _pieces(contents: pl.DataFrame, sections: pl.DataFrame) -> pl.DataFrame:
    """Each document's title, place, head, text and heading paths, in that order."""
    own_file = pl.when(pl.col("given_id") == pl.col("file")).then("file").otherwise(pl.lit(""))
    texts = {
        TITLE: pl.col("title") + "\n",
        PLACE: pl.concat_str(own_file, "channel", pl.lit(""), separator="\n"),
        HEAD: pl.col("head"),
        TEXT: pl.col("text") + "\n",
    }
    is_new = pl.col("heading") != pl.col("heading").shift(fill_value="").over("row")
    headings = sections.filter(is_new).select(
        "row", kind=HEADING, start="char_start", text=pl.col("heading") + "\n"
    )
    parts = [contents.select("row", kind=kind, start=0, text=text) for kind, text in texts.items()]
    return pl.concat([*parts, headings], how="vertical_relaxed").sort("row", "kind", "start")


def _cuts(text: bytes, starts: list[int], ends: list[int]) -> Iterator[int]:
    """Where passages start within each of these ranges."""
    for at, end in zip(starts, ends, strict=True):
        while end - at >= 2 * SHORTEST:
            limit = min(at + LONGEST, end - SHORTEST // 2)
            sentence = _sentence_end(text, at + USUAL, limit)
            paragraph = text.find(b"\n\n", at + SHORTEST, sentence.end() if sentence else limit)
            if paragraph >= 0:
                at = paragraph + 2
            elif sentence:
                at = sentence.end()
            elif end - at <= LONGEST:
                break
            else:
                at = _forced_cut(text, at, end)
            yield at


def _sentence_end(text: bytes, start: int, end: int) -> re.Match[bytes] | None:
    while (found := _SENTENCE_END.search(text, start, end)) and _is_abbreviated(
        text, found.start()
    ):
        start = found.start() + 1
    return found


def _is_abbreviated(text: bytes, stop: int) -> bool:
    """Whether this byte is the full stop of a title or a common abbreviation."""
    if text[stop] != ord("."):
        return False
    word = text[stop - LONGEST_ABBREVIATION : stop].rsplit(None, 1)
    return bool(word and ABBREVIATION.fullmatch(word[-1]))


def _forced_cut(text: bytes, at: int, end: int) -> int:
    """The best place to end a passage whose sentence runs on for too long."""
    if sentence := _sentence_end(text, at + SHORTEST, at + USUAL + SHORTEST):
        return sentence.end()
    for mark in b". ", b"\n", b", ", b" ":
        found = text.rfind(mark, at + USUAL, at + 2 * USUAL)
        if found >= 0 and not _is_abbreviated(text, found - (mark != b". ")):
            return found + len(mark)
    # A long address stays whole, so that a reply can leave it out.
    if (found := text.find(b" ", at + 2 * USUAL, min(at + LONGEST_WORD, end - 1))) >= 0:
        return found + 1
    at += 2 * USUAL
    while text[at] >> 6 == 2:
        at += 1
    return at
