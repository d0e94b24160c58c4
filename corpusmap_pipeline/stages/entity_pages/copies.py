"""The text of whatever cannot be read in place, under `documents/`."""

from collections.abc import Iterator

import polars as pl

from corpusmap_pipeline import markdown
from corpusmap_pipeline.digests import hash64, of_source
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS

# A conversation's messages may lie in any part, so conversations are gathered this many at a time.
MESSAGES_AT_ONCE = 100_000


def wanted(documents: pl.DataFrame, seed: int) -> pl.DataFrame:
    placed = pl.struct("doc", "line", "address").hash(hash64(seed, of_source(markdown.__file__)))
    copied = documents.filter(~pl.col("in_place")).with_columns(digest=placed)
    return copied.group_by("path").agg(pl.col("digest").bitwise_xor())


def texts(staging: Staging, documents: pl.DataFrame, due: pl.Series) -> Iterator[tuple[str, str]]:
    """The path and text of each copy that is due. No viewer runs or fetches anything in one."""
    # An object's address stands at the end, so that no line moves.
    remote = documents.filter(pl.col("address") != "", pl.col("path").is_in(due.implode()))
    cited = ("\nSource: " + pl.col("address").unique().sort() + "\n").str.join("")
    sources = dict(remote.group_by("path").agg(cited).iter_rows())
    for path, text in _joined(staging, documents, due):
        yield path, markdown.disarm(text + sources.get(path, ""))


def _joined(staging: Staging, documents: pl.DataFrame, due: pl.Series) -> Iterator[tuple[str, str]]:
    chosen = documents.filter(pl.col("path").is_in(due.implode()), ~pl.col("in_place"))
    chosen = chosen.select("doc", "path", "line", "unit", message=pl.col("kind") == "message")
    singles, messages = chosen.filter(~pl.col("message")), chosen.filter("message")
    body = pl.col("head") + pl.col("text") + "\n"
    for part in staging.parts(CONTENTS) if singles.height else ():
        yield from _among(part, singles).select("path", body).collect().iter_rows()
    turns = -(-messages.height // MESSAGES_AT_ONCE)
    is_mail = pl.col("channel") == ""
    heading = pl.when(is_mail).then("title").otherwise("channel").str.replace_all("\n", " ")
    for turn in range(turns):
        some = _among(staging.scan(CONTENTS), messages.filter(pl.col("unit") % turns == turn))
        yield from (
            some.select(
                "path",
                "line",
                heading=heading,
                body=pl.when(is_mail).then(body + "\n").otherwise(body),
            )
            .sort("line")
            .group_by("path")
            .agg(pl.col("heading").first(), pl.col("body").str.join(""))
            .select("path", pl.format("# {}\n\n{}", "heading", "body"))
            .collect()
            .iter_rows()
        )


def _among(contents: pl.LazyFrame, chosen: pl.DataFrame) -> pl.LazyFrame:
    return contents.filter(pl.col("doc").is_in(chosen["doc"].implode())).join(
        chosen.lazy(), on="doc"
    )
