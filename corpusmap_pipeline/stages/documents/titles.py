"""Replaces a title that does not tell its document from others, by one from the file's path."""

import polars as pl

# How many different files make a title a template's. Drafts of one paper share a longer title.
SHARED_SHORT_TITLE, SHARED_TITLE = 4, 8
SHORT_TITLE_WORDS = 2
_FOLDER_PAGE = r"(?i)^(?:readme|_?index)$"


def distinct(documents: pl.DataFrame) -> pl.DataFrame:
    """Only whole files are renamed: tickets and mails may well share a subject."""
    is_file = (pl.col("kind") == "document") & (pl.col("doc_id") == pl.col("file"))
    title = pl.col("title")
    parts = pl.col("file").str.replace(r"([^/])\.[^./]*$", "${1}").str.split("/")
    is_folder_page = parts.list.last().str.contains(_FOLDER_PAGE) & (parts.list.len() > 1)
    parts = pl.when(is_folder_page).then(parts.list.head(parts.list.len() - 1)).otherwise(parts)
    name = parts.list.last()

    is_short = title.str.count_matches(r"\S+") <= SHORT_TITLE_WORDS
    limit = pl.when(is_short).then(SHARED_SHORT_TITLE).otherwise(SHARED_TITLE)
    is_shared = pl.col("fingerprint").n_unique().over(title.str.to_lowercase()) >= limit
    needs_folder = (pl.col("fingerprint").n_unique().over("name") > 1) | ~pl.col(
        "name"
    ).str.contains(r"\p{L}")
    renamed = (
        documents.select("doc", "doc_id", "file", "kind", "title", "fingerprint")
        .filter(is_file)
        .filter(is_shared | title.str.contains(_FOLDER_PAGE))
        .with_columns(name=name, with_folder=parts.list.tail(2).list.join(" / "))
        .select("doc", renamed=pl.when(needs_folder).then("with_folder").otherwise("name"))
    )
    joined = documents.join(renamed, on="doc", how="left", maintain_order="left")
    return joined.with_columns(title=pl.coalesce("renamed", "title")).drop("renamed")
