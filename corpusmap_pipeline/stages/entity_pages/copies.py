"""The text of whatever cannot be read in place, under `documents/`."""

from collections.abc import Iterator

import polars as pl

from corpusmap_pipeline import markdown
from corpusmap_pipeline.digests import hash64, of_source
from corpusmap_pipeline.storage import caching
from corpusmap_pipeline.storage.parts import Lookup
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS

# A conversation's messages may lie in any part, so conversations are gathered this many at a time.
MESSAGES_AT_ONCE = 50_000


def copied(staging: Staging) -> pl.DataFrame:
    """The documents that have a copy."""
    columns = "doc", "path", "line", "address", "kind", "unit"
    return staging.scan(DOCUMENTS).filter(~pl.col("in_place")).select(columns).collect()


def wanted(documents: pl.DataFrame, seed: int) -> pl.DataFrame:
    placed = pl.struct("doc", "line", "address").hash(hash64(seed, of_source(markdown.__file__)))
    return documents.group_by("path").agg(digest=placed.bitwise_xor())


def texts(staging: Staging, documents: pl.DataFrame, due: pl.Series) -> Iterator[tuple[str, str]]:
    """The path and text of each copy that is due. No viewer runs or fetches anything in one."""
    # An object's address stands at the end, so that no line moves.
    remote = documents.filter(pl.col("address") != "", pl.col("path").is_in(due.implode()))
    cited = ("\nSource: " + pl.col("address").unique().sort() + "\n").str.join("")
    sources = dict(remote.group_by("path").agg(cited).iter_rows())
    for path, text in _joined(staging, documents, due):
        yield path, markdown.disarm(text + sources.get(path, ""))


def _joined(staging: Staging, documents: pl.DataFrame, due: pl.Series) -> Iterator[tuple[str, str]]:
    chosen = documents.filter(pl.col("path").is_in(due.implode()))
    if chosen.is_empty():
        return
    contents, body = Lookup(staging, CONTENTS), pl.col("head") + pl.col("text") + "\n"
    unthreaded = chosen.filter(pl.col("kind") != "message").select("doc", "path")
    singles = caching.documents(staging).join(unthreaded, on="doc", maintain_order="left")
    for some in caching.batches(singles):
        read = contents.rows(some["doc"], "head", "text").join(some, on="doc")
        yield from read.select("path", body).iter_rows()

    messages = chosen.filter(kind="message").select("doc", "path", "line", "unit")
    is_mail = pl.col("channel") == ""
    heading = pl.when(is_mail).then("title").otherwise("channel").str.replace_all("\n", " ")
    turn = pl.col("unit") % (messages.height // MESSAGES_AT_ONCE + 1)
    for _, some in messages.group_by(turn):
        yield from (
            contents.rows(some["doc"], "head", "text", "title", "channel")
            .join(some, on="doc")
            .sort("line")
            .select(
                "path", heading=heading, body=pl.when(is_mail).then(body + "\n").otherwise(body)
            )
            .group_by("path")
            .agg(pl.col("heading").first(), "body")
            .select("path", pl.format("# {}\n\n{}", "heading", pl.col("body").list.join("")))
            .iter_rows()
        )
