"""Documents as frames of lines, with the names that stand on each."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from corpusmap_pipeline.extraction.spans import TEXT
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PATH_SEPARATOR
from corpusmap_pipeline.storage.stretches import in_order, located

LONGEST_LINE = 4000  # characters; a longer one is data, not writing


class Name(NamedTuple):
    """An entity's name at a place in a line or in a field's value."""

    start: int
    end: int
    entity_id: str
    type: str | None

    @property
    def is_person(self) -> bool:
        return self.type == "person"


class Line(NamedTuple):
    doc: int
    line: int  # of the file that an agent opens
    date: str
    text: str
    below: str  # the next line
    header: str  # the first row of its table, if it is a later row of one
    heading: str  # the nearest
    is_nested: bool  # it stands under a heading below the document's first
    topic: str | None  # the entity that its heading stands for
    opener: str | None  # the entity that its heading opens with
    names: list[Name]


def split(texts: pl.DataFrame) -> pl.DataFrame:
    """One row per line, in order. `texts` has `doc`, `text` and its first `line`."""
    text, width = pl.col("text"), pl.col("text").str.len_chars() + 1
    is_fence = text.str.contains(r"^\s*(?:```[^`]*$|~~~\w*\s*$|\{(?:code|noformat)[^{]*$)")
    return (
        texts.select("doc", "line", text.str.split("\n"))
        .explode("text")
        .with_columns(width=width, is_fence=is_fence, is_first=starts_run("doc"))
        .select(
            "doc",
            line=pl.col("line") + _so_far(pl.col("width") * 0 + 1),
            start=_so_far(pl.col("width")),
            text=text,
            is_code=pl.col("is_fence") | (_so_far(pl.col("is_fence")) % 2 == 1),
        )
    )


def starts_run(column: str) -> pl.Expr:
    return pl.col(column).ne_missing(pl.col(column).shift())


def _so_far(value: pl.Expr) -> pl.Expr:
    """The sum over a document's earlier lines."""
    before = value.cast(pl.Int64).cum_sum() - value.cast(pl.Int64)
    return (before - pl.when("is_first").then(before).forward_fill()).cast(pl.UInt32)


def with_names(
    texts: pl.DataFrame, occurrences: pl.DataFrame, sections: pl.DataFrame
) -> pl.DataFrame:
    """The lines of writing that name something, with the columns of `Line`."""
    text = pl.col("text")
    is_row = text.str.contains(r"^\s*\|")
    opens_table = is_row & (starts_run("doc") | ~is_row.shift(fill_value=False))
    lines = split(texts).with_columns(
        below=pl.when(~starts_run("doc").shift(-1)).then(text.shift(-1)).otherwise(pl.lit("")),
        header=pl.when(is_row & ~opens_table)
        .then(pl.when(opens_table).then(text).forward_fill())
        .otherwise(pl.lit("")),
    )
    lines = lines.with_row_index("row")
    column = pl.col("start") - pl.col("line_start")
    spans = located(
        occurrences.filter(pl.col("field") == TEXT),
        in_order(lines.select("doc", "start", "row", line_start="start")),
    ).with_columns(start=column, end=column + pl.col("surface").str.len_chars())
    names = (
        spans.drop_nulls("row")
        .sort("row", "start", "end", "anchor", descending=[False, False, True, False])
        .group_by("row", maintain_order=True)
        .agg(
            names=pl.struct(Name._fields),
            has_person=(pl.col("type") == "person").any(),
        )
    )
    is_writing = ~pl.col("is_code") & (text.str.len_bytes() < LONGEST_LINE)
    sections = sections.with_columns(start="char_start", headings="heading").drop("line", "author")
    named = located(
        in_order(lines.join(names, on="row").filter(is_writing)), in_order(sections)
    ).with_columns(
        heading=pl.col("heading").str.split(PATH_SEPARATOR).list.last(),
        is_nested=pl.col("heading").str.contains(PATH_SEPARATOR, literal=True),
    )
    return named.filter("is_evidence").join(_topics(named), on=["doc", "headings"], how="left")


def _topics(named: pl.DataFrame) -> pl.DataFrame:
    """The thing that each heading opens with, and whether the heading says little else."""
    name = pl.col("names").list.first().struct
    is_most = 2 * (name["end"] - name["start"]) >= pl.col("heading").str.len_chars()
    return (
        named.filter(
            pl.col("start") == pl.col("char_start"),
            pl.col("kind") == SectionKind.HEADING.value,
            name["type"].ne_missing("person"),
            ~pl.col("text").str.head(name["start"]).str.contains(r"\p{L}"),
        )
        .select(
            *("doc", "headings"),
            opener=name["entity_id"],
            topic=pl.when(is_most, pl.col("names").list.len() == 1).then(name["entity_id"]),
        )
        .unique(["doc", "headings"], keep="first")
    )


def rows(lines: pl.DataFrame) -> Iterator[Line]:
    for *values, names in lines.select(Line._fields).iter_rows():
        yield Line._make([*values, outermost([Name(**name) for name in names])])


def outermost(names: list[Name]) -> list[Name]:
    """Without the names that lie inside another. They come in order, the longer first."""
    kept: list[Name] = []
    for name in names:
        if not kept or name.start >= kept[-1].end:
            kept.append(name)
    return kept
