"""A document inherits the entities that name its channel, folder, file or repository."""

import polars as pl

LONGEST_NAME = 3  # words
SLICE_DOCUMENTS = 100_000


def inherited(documents: pl.LazyFrame, known: pl.DataFrame) -> pl.DataFrame:
    """`known` has the key and entity of each name that is distinctive even in lower case."""
    described = documents.select("doc", "doc_id", "file", "kind", "channel", "url").collect()
    slices = [*described.iter_slices(SLICE_DOCUMENTS)] or [described]
    return pl.concat(_inherited(each, known) for each in slices)


def _inherited(documents: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    file, doc_id = pl.col("file"), pl.col("doc_id")
    # The name of a file of records tells what system they came from, not what they are about.
    stem = pl.when(doc_id == file).then(file.str.extract(r"([^/]*?)(?:\.\w+)?$"))
    own_name = stem.when((pl.col("kind") != "message") & ~doc_id.str.starts_with(file)).then(doc_id)
    ending = file.str.extract(r"\.(\w+)$").str.to_lowercase()
    places = pl.concat(
        documents.select("doc", ending=ending, place=place).filter(pl.col("place") != "")
        for place in (
            pl.col("channel"),
            file.str.replace("[^/]*$", ""),
            pl.when(pl.col("url") == "").then(own_name),
            pl.col("url").str.extract(r"^\w+://[^/]+/([^?#]*)"),
        )
    )
    named = places.join(_named_in(places["place"].unique(), known), on="place")
    # A folder such as "export-json" tells how its files are saved, not what they are about.
    return named.filter(pl.col("key").ne_missing(pl.col("ending"))).select("doc", "entity_id")


def _named_in(places: pl.Series, known: pl.DataFrame) -> pl.DataFrame:
    words = (
        places.to_frame()
        .with_columns(word=pl.col("place").str.to_lowercase().str.extract_all(r"[\p{L}\p{N}]+"))
        .explode("word")
        .with_row_index("at")
    )

    def phrase(length: int) -> pl.Expr:
        joined = pl.concat_str(pl.col("word").shift(-step) for step in range(length))
        return pl.when(pl.col("place") == pl.col("place").shift(1 - length)).then(joined)

    found = pl.concat(
        words.select("place", "at", length=length, key=phrase(length)).join(known, on="key")
        for length in range(1, LONGEST_NAME + 1)
    )
    # A name that lies within a longer one is not meant.
    end = pl.col("at") + pl.col("length")
    ordered = found.sort("at", "length", descending=[False, True])
    return (
        ordered.filter(end > end.cum_max().shift(fill_value=0))
        .select("place", "key", "entity_id")
        .unique()
    )
