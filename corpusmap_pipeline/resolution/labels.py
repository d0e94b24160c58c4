"""The words and phrases that recur in titles, headings, channels, folders and file names."""

from typing import NamedTuple

import polars as pl

from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PATH_SEPARATOR
from corpusmap_pipeline.resolution.usage import TOKEN

LONGEST_PHRASE = 3  # words
LONGEST_LABEL = 120  # characters


class LabelUse(NamedTuple):
    """Counts are of different labels, so a template's heading counts once."""

    labels: int = 0
    whole: int = 0  # that it fills, or fills a part of: "Bulk export: review"
    paths: int = 0  # that are a folder's, file's or channel's name
    repeats: int = 0  # the most documents that share one title or heading which it fills


def phrases(documents: pl.DataFrame, sections: pl.LazyFrame) -> pl.DataFrame:
    """One row per lower-case `phrase`, with its usual `name` and the columns of `LabelUse`."""
    spelt = _spellings(documents, sections)
    counts = spelt.group_by("phrase").agg(
        pl.col("labels", "whole", "paths").sum(), pl.col("repeats").max()
    )
    recurring = spelt.join(counts.filter(pl.col("labels") > 1), on="phrase", how="semi")
    usual = recurring.sort("labels", "name", descending=[True, False]).unique(
        "phrase", keep="first"
    )
    return counts.join(usual.select("phrase", "name"), on="phrase", how="left")


def _spellings(documents: pl.DataFrame, sections: pl.LazyFrame) -> pl.DataFrame:
    token = pl.col("token")
    tokens = (
        _labels(documents, sections)
        .with_columns(token=pl.col("label").str.extract_all(TOKEN))
        .explode("token")
        .with_columns(token=pl.when(token.str.contains(r"^[^\W\d]")).then(token))
    )

    def same_label(step: int) -> pl.Expr:
        return pl.when(pl.col("id") == pl.col("id").shift(-step)).then(token.shift(-step))

    grams = pl.concat(
        tokens.lazy().select(
            *("id", "is_path", "units"),
            name=pl.concat_str(map(same_label, range(length)), separator=" "),
            whole=same_label(-1).is_null() & same_label(length).is_null(),
        )
        for length in range(1, LONGEST_PHRASE + 1)
    )
    return (
        grams.drop_nulls("name")
        .group_by("id", phrase=pl.col("name").str.to_lowercase())
        .agg(pl.col("name").min(), pl.col("whole", "is_path", "units").max())
        .group_by("phrase", "name")
        .agg(
            labels=pl.len(),
            whole=pl.sum("whole"),
            paths=pl.sum("is_path"),
            repeats=(pl.col("units") * (pl.col("whole") & ~pl.col("is_path"))).max(),
        )
        .collect(engine="streaming")
    )


def _labels(documents: pl.DataFrame, sections: pl.LazyFrame) -> pl.DataFrame:
    """Each different label, with the number of documents and conversations that have it."""
    placed = documents.lazy()
    file, is_file = pl.col("file"), pl.col("doc_id") == pl.col("file")
    path = pl.when(is_file).then(file.str.replace(r"\.\w+$", "")).otherwise("channel")
    headings = sections.filter(pl.col("kind") == SectionKind.HEADING.value).join(placed, on="doc")
    named = [
        placed.select("unit", label="title", is_path=False),
        headings.select(
            "unit", label=pl.col("heading").str.split(PATH_SEPARATOR).list.last(), is_path=False
        ),
        placed.select("unit", label=path.str.replace_all("[-_]", " ").str.split("/"), is_path=True)
        .unique(["unit", "label"])
        .explode("label"),
    ]
    label = pl.col("label").str.head(LONGEST_LABEL)
    # Labels that differ only in numbering, letter case or a reply's prefix are one.
    plain = label.str.to_lowercase().str.replace_all(r"^(?:\w{2,3}: )+|[\W\d]+", "")
    return (
        pl.concat(named)
        .unique()
        .group_by(plain.alias("plain"), "is_path")
        .agg(label.min(), units=pl.col("unit").n_unique())
        .filter(pl.col("plain") != "")
        .collect(engine="streaming")
        .with_row_index("id")
    )
