"""Makes the table `sections` from what the readers found."""

import polars as pl

from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PlacedSection
from corpusmap_pipeline.storage.tables import SECTIONS

_PLACED = pl.List(pl.Struct({n: SECTIONS.schema[n] for n in PlacedSection.__struct_fields__}))


def of_documents(contents: pl.LazyFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """A document whose text is not divided is one section."""
    divided = (
        contents.filter(pl.col("sections") != "")
        .select("doc", pl.col("sections").str.json_decode(_PLACED))
        .explode("sections")
        .unnest("sections")
    )
    whole = contents.filter(pl.col("sections") == "").select(
        *("doc", "author", "date"),
        char_start=0,
        char_end="chars",
        line=0,
        kind=pl.lit(SectionKind.TEXT.value),
        heading=pl.lit(""),
    )
    return (
        pl.concat([divided, whole], how="diagonal_relaxed")
        .join(documents.lazy().select("doc", first_line="line"), on="doc")
        .with_columns(line=pl.col("line") + pl.col("first_line"), is_evidence=True)
        .sort("doc", "char_start")
        .collect()
    )
