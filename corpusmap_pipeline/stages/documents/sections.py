"""Makes the table `sections` from what the readers found."""

from functools import partial

import polars as pl

from corpusmap_pipeline.batching import streamed
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PlacedSection
from corpusmap_pipeline.storage.parts import Parts, rows_of
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS, SECTIONS

BOILERPLATE_DOCUMENTS = 5
_TYPES = {**SECTIONS.schema, "digest": pl.Int64()}
_PLACED = pl.List(pl.Struct({name: _TYPES[name] for name in PlacedSection.__struct_fields__}))


def write(staging: Staging) -> None:
    """Stage the table, from `contents` and the staged `documents`."""
    # Copies of one document share a fingerprint, and its drafts a title.
    named = pl.when(pl.col("title") != "").then("title").otherwise("doc_id")
    placed = (
        staging.scan(DOCUMENTS)
        .select("doc", "fingerprint", title=named.hash(), first_line="line")
        .sort("doc")
        .collect()
        .rechunk()
    )
    frames = [*streamed(partial(_of_part, placed), staging.parts(CONTENTS))]
    is_repeated = pl.col("digest").is_in(_boilerplate(frames).implode())
    parts = Parts(staging, SECTIONS)
    parts.clear()
    for frame in frames:
        parts.add(frame.with_columns(is_evidence=~is_repeated))
    parts.close()


def _of_part(documents: pl.DataFrame, part: pl.LazyFrame) -> pl.DataFrame:
    """A document whose text is not divided is one section."""
    contents = part.select("doc", "author", "date", "chars", "sections").collect()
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
    return (
        pl.concat([divided, whole], how="diagonal_relaxed")
        .lazy()
        .join(rows_of(documents, contents["doc"]).lazy(), on="doc", maintain_order="left")
        .with_columns(line=pl.col("line") + pl.col("first_line"))
        .collect()
    )


def _boilerplate(frames: list[pl.DataFrame]) -> pl.Series:
    """The digests of the sections that many different documents have."""
    if not frames:
        return pl.Series(dtype=pl.Int64)
    digest = pl.col("digest")
    rows = pl.concat(each.select("digest", "fingerprint", "title") for each in frames)
    different = pl.min_horizontal(pl.col("fingerprint").n_unique(), pl.col("title").n_unique())
    return (
        rows.filter(digest != 0)
        .filter(digest.is_duplicated())
        .group_by("digest")
        .agg(count=different)
        .filter(pl.col("count") >= BOILERPLATE_DOCUMENTS)["digest"]
    )
