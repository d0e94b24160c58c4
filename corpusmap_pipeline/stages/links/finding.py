"""Finds the accepted names where the extractor gave them no span of their own."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import polars as pl

from corpusmap_pipeline.extraction import blanking, grouping
from corpusmap_pipeline.extraction.spans import TEXT, TITLE
from corpusmap_pipeline.resolution.profile import BOILERPLATE_DOCUMENTS
from corpusmap_pipeline.stages.links.spellings import Matcher

# Other things are often named after these: "Air Canada" is not Canada.
NAMED_AFTER = ["person", "place"]
_PLACE = ["doc", "field", "start"]
_IN_CONTEXT = {"match": pl.UInt32, "surface": pl.String, "context": pl.UInt64}


def found(
    texts: pl.DataFrame, given: pl.DataFrame, matcher: Matcher, spellings: pl.DataFrame
) -> pl.DataFrame:
    """The rows of `found` for some documents.

    `texts` has their `title`, `text` and `ignored`, and `given` the spans of their mentions.
    """
    given = given.with_columns(end=pl.col("start") + pl.col("surface").str.len_chars())
    settled = given.filter(pl.col("is_decided") | pl.col("entity_id").is_not_null())
    matches = (
        pl.concat(
            matcher.matches(texts[field]).with_columns(field=pl.lit(field))
            for field in (TITLE, TEXT)
        )
        .with_columns(doc=pl.lit(texts["doc"]).gather("row"))
        .join(settled, on=[*_PLACE, "end"], how="anti")
        .sort("row")
        .with_row_index("match")
    )
    spelt = pl.DataFrame([*_in_context(texts, matches)], _IN_CONTEXT, orient="row")
    candidates = (
        matches.join(spelt, on="match")
        .join(spellings, on="pattern")
        .filter(pl.col("exact").is_null() | (pl.col("surface") == pl.col("exact")))
    )
    kept = _free(candidates, given.join(candidates, on=["doc", "field"], how="semi"))
    longest = kept.sort(*_PLACE, "end", "entity_id", descending=[False] * 3 + [True, False])
    reach = pl.col("end").cum_max().shift().over("doc", "field", "entity_id")
    # A person is named on purpose, even in a template.
    return longest.filter((pl.col("end") > reach).fill_null(True)).with_columns(
        context=pl.when(pl.col("type").ne_missing("person")).then("context")
    )


def boilerplate(rows: pl.LazyFrame, documents: pl.LazyFrame) -> pl.Series:
    """The contexts in `found` that many different documents repeat."""
    return (
        rows.select("doc", "context")
        .drop_nulls()
        .join(documents.select("doc", "fingerprint"), on="doc")
        .unique(["context", "fingerprint"])
        .group_by("context")
        .len()
        .filter(pl.col("len") >= BOILERPLATE_DOCUMENTS)
        .collect(engine="streaming")["context"]
    )


def _in_context(
    texts: pl.DataFrame, matches: pl.DataFrame
) -> Iterator[tuple[int, str, int | None]]:
    """The number, exact text and context of each match that stands in evidence."""
    rows = matches.select("row", "match", "field", "start", "end").iter_rows()
    documents = texts.select("title", "text", "ignored")
    for row, own in groupby(rows, itemgetter(0)):
        title, text, ignored = documents.row(row)
        evidence, lead = blanking.evidence(text, ignored), grouping.lead_end(text)
        for _, match, field, start, end in own:
            if field == TITLE:
                yield match, title[start:end], None
            elif evidence[start] != " " and not _is_in_a_host_name(text, start):
                context = grouping.context(evidence, start, end) if start >= lead else None
                yield match, text[start:end], context


def _is_in_a_host_name(text: str, start: int) -> bool:
    """A link to a site says nothing of the site."""
    scheme = text.rfind("://", max(0, start - 40), start)
    return scheme >= 0 and not re.search(r"[/\s]", text[scheme + 3 : start])


def _free(candidates: pl.DataFrame, given: pl.DataFrame) -> pl.DataFrame:
    """The candidates that do not merely repeat, or lie within, the name of a mention."""
    is_named_after = pl.col("type").is_in(NAMED_AFTER).fill_null(False)
    outer = (
        given.select(
            *(*_PLACE, "is_confident"),
            outer_start="start",
            outer_end="end",
            outer_entity="entity_id",
            is_closed=pl.col("is_personal") | is_named_after | pl.col("is_decided"),
        )
        .sort("start", "outer_end", "outer_entity", "is_closed", "is_confident")
        .unique(_PLACE, keep="last", maintain_order=True)
    )
    placed = candidates.sort("start").join_asof(
        outer, on="start", by=["doc", "field"], check_sortedness=False
    )
    starts_alike = pl.col("outer_start") == pl.col("start")
    is_inside = pl.col("end") <= pl.col("outer_end")
    is_part = is_inside & ~(starts_alike & (pl.col("end") == pl.col("outer_end")))
    is_namesake = is_named_after & (
        (pl.col("type") != "person")
        | (pl.col("is_confident") & ~pl.col("surface").str.contains(r"\s"))
    )
    is_taken = (is_inside & (pl.col("entity_id") == pl.col("outer_entity"))) | (
        is_part & (pl.col("is_closed") | is_namesake)
    )
    # "Heron Billing" speaks of Heron, but "Grey Heron" is another thing.
    opens_a_run = is_part & starts_alike
    return placed.filter(~is_taken.fill_null(False), pl.col("stands_alone") | opens_a_run)
