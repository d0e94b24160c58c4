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
from corpusmap_pipeline.storage.keyed import Keyed

# Other things are often named after these: "Air Canada" is not Canada.
NAMED_AFTER = ["person", "place"]
# A span's ends as numbers that rise through a batch. They sort and join faster than three columns.
_FIELD = (2 * pl.col("row").cast(pl.Int64) + (pl.col("field") == TITLE)) * 2**32
_PLACES = {"opens": _FIELD + pl.col("start"), "closes": _FIELD + pl.col("end")}
_IN_CONTEXT = {"match": pl.UInt32, "surface": pl.String, "context": pl.UInt64}


def found(
    texts: pl.DataFrame, given: pl.DataFrame, matcher: Matcher, spellings: Keyed
) -> pl.DataFrame:
    """The rows of `found` for some documents.

    `texts` has their `title`, `text` and `ignored`, and `given` the spans of their mentions.
    """
    docs = texts.select("doc").with_row_index("row")
    given = (
        given.filter(pl.col("field").is_in([TITLE, TEXT]))
        .pipe(Keyed(docs, "doc").added_to)
        .with_columns(end=pl.col("start") + pl.col("surface").str.len_chars())
        .with_columns(**_PLACES)
    )
    settled = given.filter(pl.col("is_decided") | pl.col("entity_id").is_not_null())
    matches = (
        pl.concat(
            matcher.matches(texts[field]).with_columns(field=pl.lit(field))
            for field in (TITLE, TEXT)
        )
        .with_columns(doc=pl.lit(texts["doc"]).gather("row"), **_PLACES)
        .join(settled.select(*_PLACES), on=[*_PLACES], how="anti")
        .sort("row")
        .with_row_index("match")
    )
    spelt = pl.DataFrame([*_in_context(texts, matches)], _IN_CONTEXT, orient="row")
    candidates = (
        matches.join(spelt, on="match")
        .join(spellings.having(matches["pattern"]), on="pattern")
        .filter(pl.col("exact").is_null() | (pl.col("surface") == pl.col("exact")))
    )
    longest = _free(candidates, given).sort(
        "doc", "opens", "closes", "entity_id", descending=[False, False, True, False]
    )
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
    # Only the last mention that starts no later than a candidate is compared with it.
    starts = given.select(opens="opens", outer_opens="opens").sort("opens")
    placed = candidates.sort("opens").join_asof(starts, on="opens")
    outer = (
        given.filter(pl.col("opens").is_in(placed["outer_opens"].implode()))
        .select(
            "is_confident",
            outer_opens="opens",
            outer_closes="closes",
            outer_entity="entity_id",
            is_closed=pl.col("is_personal") | is_named_after | pl.col("is_decided"),
        )
        .sort("outer_closes", "outer_entity", "is_closed", "is_confident")
        .unique("outer_opens", keep="last")
    )
    placed = placed.join(outer, on="outer_opens", how="left")
    starts_alike = pl.col("outer_opens") == pl.col("opens")
    is_inside = pl.col("closes") <= pl.col("outer_closes")
    is_part = is_inside & ~(starts_alike & (pl.col("closes") == pl.col("outer_closes")))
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
