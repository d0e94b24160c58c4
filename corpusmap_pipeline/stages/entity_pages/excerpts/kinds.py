"""The kinds of row in the table `excerpts`."""

from enum import StrEnum

import polars as pl

from corpusmap_pipeline.storage.tables import EXCERPTS


class Kind(StrEnum):
    DEFINITION = "definition"  # a sentence that says what the entity is
    FACT = "fact"  # a sentence that says what it does, or what became of it
    MENTION = "mention"  # a sentence that names it, and tells of something else
    OUTCOME = "outcome"  # the sentence that ends a section or document about it
    DESCRIPTOR = "descriptor"  # a noun phrase for it, whose head noun is `detail`
    HEADING = "heading"  # a heading that names it; `detail` is the title that follows the name
    TITLE = "title"  # `detail` is the words that follow its number in a sentence
    LISTING = "listing"  # a heading under which it is an entry of a list


def rows(frame: pl.DataFrame, kind: Kind | pl.Expr) -> pl.DataFrame:
    """As rows of the table, with null in each column that the frame lacks."""
    blank = {name: None for name in EXCERPTS.columns if name not in frame.columns}
    label = pl.lit(kind.value) if isinstance(kind, Kind) else kind
    return EXCERPTS.conform(frame.with_columns(**blank).with_columns(kind=label))
