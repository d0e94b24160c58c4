"""The words and phrases that recur in titles, headings, channels, folders and file names."""

from collections.abc import Iterable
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


class Labels:
    """Phrases are in lower case. Most occur once, so they are counted by their hashes."""

    def __init__(self, documents: pl.LazyFrame, sections: pl.LazyFrame) -> None:
        self._grams = _grams(_labels(documents, sections))
        self._counts = (
            self._grams.group_by("id", "hash")
            .agg(pl.col("whole", "is_path", "units").max())
            .group_by("hash")
            .agg(
                labels=pl.len(),
                whole=pl.sum("whole"),
                paths=pl.sum("is_path"),
                repeats=(pl.col("units") * (pl.col("whole") & ~pl.col("is_path"))).max(),
            )
            .collect(engine="streaming")
        )

    def of(self, phrases: Iterable[str]) -> dict[str, LabelUse]:
        """For those that some label has."""
        wanted = pl.Series("phrase", list(phrases), pl.String).to_frame()
        found = wanted.with_columns(hash=pl.col("phrase").hash()).join(self._counts, on="hash")
        return {phrase: LabelUse(*counts) for phrase, _, *counts in found.iter_rows()}

    def have(self, phrase: pl.Expr, labels: int) -> pl.Expr:
        """Whether at least so many labels have the phrase."""
        recurring = self._counts.filter(pl.col("labels") >= labels)
        return phrase.hash().is_in(recurring["hash"].implode())

    def recurring(self, labels: int) -> list[tuple[str, str, int]]:
        """Each phrase of so many labels, its usual spelling, and the labels that it fills."""
        recurring = self._counts.lazy().filter(pl.col("labels") >= labels)
        return (
            self._grams.join(recurring, on="hash", how="semi")
            .group_by("id", "hash")
            .agg(pl.col("name").min())
            .group_by("hash", "name")
            .len()
            .sort("len", "name", descending=[True, False])
            .filter(pl.col("hash").is_first_distinct())
            .join(recurring, on="hash")
            .select(pl.col("name").str.to_lowercase().alias("phrase"), "name", "whole")
            .sort("phrase")
            .collect(engine="streaming")
            .rows()
        )


def _grams(labels: pl.DataFrame) -> pl.LazyFrame:
    """One row per run of words in a label."""
    token = pl.col("token")
    tokens = (
        labels.select("id", "is_path", "units", token=pl.col("label").str.extract_all(TOKEN))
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
    return grams.drop_nulls("name").with_columns(hash=pl.col("name").str.to_lowercase().hash())


def _labels(documents: pl.LazyFrame, sections: pl.LazyFrame) -> pl.DataFrame:
    """Each different label, with the number of documents and conversations that have it."""
    file, is_file = pl.col("file"), pl.col("doc_id") == pl.col("file")
    path = pl.when(is_file).then(file.str.replace(r"\.\w+$", "")).otherwise("channel")
    headings = sections.filter(pl.col("kind") == SectionKind.HEADING.value).join(
        documents, on="doc"
    )
    named = [
        documents.select("unit", label="title", is_path=False),
        headings.select(
            "unit", label=pl.col("heading").str.split(PATH_SEPARATOR).list.last(), is_path=False
        ),
        documents.select(
            "unit", label=path.str.replace_all("[-_]", " ").str.split("/"), is_path=True
        )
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
