"""Gives each document its id, its conversation, and the file and line where an agent reads it."""

from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

import polars as pl

from corpusmap_pipeline.names.filenames import make_unique, slug
from corpusmap_pipeline.stages.documents import sections, threads, titles
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS

PAUSE_MINUTES = 30
LONGEST_RUN = 200  # messages; a channel that never pauses is still cut into readable files
HEADING_LINES = 2  # of a conversation's file
DEEPEST = 6  # folders under documents/
_DECIDING = (
    *("doc", "doc_id", "source", "file", "key", "kind", "title", "date", "fingerprint"),
    *("channel", "channel_id", "thread", "message_id", "lines", "head_lines", "in_place"),
)


class Location(NamedTuple):
    """Where a source's files are."""

    start: str  # how their names begin
    folder: str = ""  # what that stands for: a path from the map,
    address: str = ""  # or else an address that no page can link to, such as a bucket's


def write(staging: Staging, locations: dict[str, Location]) -> None:
    """Stage the tables `documents` and `sections`."""
    staging.write(DOCUMENTS, place(staging.scan(CONTENTS), locations))
    sections.write(staging)


def place(contents: pl.LazyFrame, locations: dict[str, Location]) -> pl.DataFrame:
    """`locations` is by source. A file that has only an address gets a copy."""

    def by_source(values: list[object]) -> pl.Expr:
        return pl.col("source").replace_strict(list(locations), values)

    starts, folders, addresses = zip(*locations.values(), strict=True)
    inner = pl.col("file").str.slice(by_source([*map(len, starts)]))
    store = by_source([*addresses])
    documents = contents.filter(pl.col("kind") != "row").with_columns(
        doc_id="given_id",
        head_lines=pl.col("head").str.count_matches("\n", literal=True),
        in_place=pl.col("in_place") & (store == ""),
        address=pl.when(store != "").then(store + inner).otherwise(pl.lit("")),
    )
    # Each step may copy the frame, so the other columns join it only at the end.
    frame = documents.select(_DECIDING).with_row_index().collect()
    frame = make_unique(titles.distinct(frame), "doc_id", by="doc", mark="~")
    frame = _in_units(threads.joined(frame))
    path = pl.coalesce(pl.format("documents/{}.md", "copy"), by_source([*folders]) + inner)
    frame = frame.join(_copies(frame), on="unit", how="left").with_columns(path=path)
    frame = frame.select("index", *(name for name in frame.columns if name in DOCUMENTS.columns))
    frame = frame.sort("doc_id")
    others = documents.select(name for name in DOCUMENTS.columns if name not in frame.columns)
    return frame.hstack(others.collect()[frame["index"]]).drop("index")


def _in_units(frame: pl.DataFrame) -> pl.DataFrame:
    """Adds each document's `unit`, and its `line` there."""
    is_message = pl.col("kind") == "message"
    singles = frame.filter(~is_message).with_columns(unit="doc", line=pl.col("head_lines") + 1)
    messages = _in_conversations(frame.filter(is_message))
    return pl.concat([singles, messages], how="diagonal_relaxed")


def _copies(frame: pl.DataFrame) -> pl.DataFrame:
    """The units that cannot be read in place, each with the stem of its `copy`."""
    described = ("file", "doc_id", "key", "kind", "channel", "title", "date")
    copies = frame.select("unit", *described).filter(~frame["in_place"])
    copies = copies.filter(pl.col("unit").is_first_distinct())
    rows = copies.select(described).iter_rows()
    stems = pl.Series([_stem(*row) for row in rows], dtype=pl.String)
    unique = make_unique(copies.select("unit", "doc_id", copy=stems), "copy", by="doc_id")
    return unique.drop("doc_id")


def _in_conversations(messages: pl.DataFrame) -> pl.DataFrame:
    """A conversation is a thread, else a run of messages in one channel with no long pause."""
    channel = pl.when(pl.col("channel_id") != "").then("channel_id").otherwise("channel")
    stream = pl.struct("source", channel.alias("room"), "thread")
    time = (pl.col("date") + "T00:00:00").str.head(19).str.to_datetime("%FT%T", strict=False)
    paused = (time.diff() > pl.duration(minutes=PAUSE_MINUTES)) & (pl.col("thread") == "")
    starts = stream.ne_missing(stream.shift()) | paused.fill_null(False)
    # Mail is set off by an empty line.
    height = pl.col("head_lines") + pl.col("lines") + (pl.col("channel") == "")
    # Ids that end in a counter sort by it, so messages of the same minute keep their order.
    in_order = ("date", pl.col("doc_id").str.len_bytes(), "doc_id")
    return (
        messages.sort("source", channel, "thread", *in_order)
        .with_columns(run=starts.cum_sum())
        .with_columns(cut=pl.int_range(pl.len()).over("run") // LONGEST_RUN)
        .with_columns(unit=pl.col("doc").min().over("run", "cut"))
        .with_columns(
            line=height.cum_sum().over("unit") - height + pl.col("head_lines") + HEADING_LINES + 1
        )
    )


def _stem(file: str, doc_id: str, key: str, kind: str, channel: str, title: str, date: str) -> str:
    """A copy's path, less its ending. A conversation is named after its first message."""
    if kind == "message":
        top = f"{slug(file.partition('/')[0])}/" if "/" in file else ""
        if channel:
            return f"{top or 'chat/'}{slug(channel)}/{slug(date[:16].replace(':', ''))}"
        return f"{top or 'mail/'}{slug(f'{date[:10]} {title}')}"
    if doc_id == file:
        return _folders(file)
    return f"{_folders(file)}/{slug(key if doc_id.startswith(f'{file}#') else doc_id)}"


@lru_cache(1 << 10)
def _folders(file: str) -> str:
    path = PurePosixPath(file)
    return "/".join(map(slug, (*path.parent.parts[:DEEPEST], path.stem)))
