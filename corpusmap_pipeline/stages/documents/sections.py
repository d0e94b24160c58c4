"""Makes the table `sections` from what the readers found."""

import polars as pl

from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PlacedSection
from corpusmap_pipeline.storage.tables import SECTIONS

BOILERPLATE_DOCUMENTS = 5
_TYPES = {**SECTIONS.schema, "digest": pl.Int64()}
_PLACED = pl.List(pl.Struct({name: _TYPES[name] for name in PlacedSection.__struct_fields__}))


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
        digest=0,
        kind=pl.lit(SectionKind.TEXT.value),
        heading=pl.lit(""),
    )
    # Copies of one document share a fingerprint, and its drafts a title.
    different = pl.min_horizontal(pl.col("fingerprint").n_unique(), pl.col("title").n_unique())
    named = pl.when(pl.col("title") != "").then("title").otherwise("doc_id")
    boilerplate = (
        divided.filter(pl.col("digest") != 0)
        .join(documents.lazy().select("doc", "fingerprint", title=named), on="doc")
        .group_by("digest")
        .agg(is_evidence=different < BOILERPLATE_DOCUMENTS)
    )
    return (
        pl.concat([divided, whole], how="diagonal_relaxed")
        .join(documents.lazy().select("doc", first_line="line"), on="doc")
        .with_columns(line=pl.col("line") + pl.col("first_line"))
        .join(boilerplate, on="digest", how="left")
        .with_columns(pl.col("is_evidence").fill_null(True))
        .sort("doc", "char_start")
        .collect()
    )
