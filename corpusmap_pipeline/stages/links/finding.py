"""Finds the accepted names everywhere, also where the extractor gave no span of their own."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl
from ahocorasick_rs import AhoCorasick

from corpusmap_pipeline.extraction import blanking, grouping
from corpusmap_pipeline.extraction.spans import TEXT, TITLE
from corpusmap_pipeline.resolution.profile import BOILERPLATE_DOCUMENTS

# Scripts that put no space between words, and Korean, which joins its particles to a name.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]")
_FOUND = {
    "doc": pl.UInt64,
    "field": pl.String,
    "start": pl.UInt32,
    "surface": pl.String,
    "pattern": pl.UInt32,
    "context": pl.UInt64,
}


class Found(NamedTuple):
    doc: int
    field: str
    start: int
    surface: str
    pattern: int
    context: int | None


def everywhere(texts: Iterable[pl.LazyFrame], spellings: pl.DataFrame) -> pl.DataFrame:
    """Whole-word matches, in any letter case and with any one mark or space between the words.

    `texts` have `doc`, `fingerprint`, `title`, `text` and `ignored`. `spellings` have `spelling`,
    `distinctive`, `is_person` and `entity_id`; one that is not distinctive must match exactly.
    """
    patterns = spellings.with_columns(plain=_flattened(pl.col("spelling")).str.strip_chars())
    patterns = patterns.filter(pl.col("plain") != "").sort(pl.all())
    distinct = patterns["plain"].unique(maintain_order=True)
    matcher = AhoCorasick([_bounded(each) for each in distinct] or ["\0"])
    frames, copies = [pl.DataFrame(schema=_FOUND)], []
    for part in texts:
        rows = part.with_columns(
            flat_title=_flattened(pl.col("title")), flat_text=_flattened(pl.col("text"))
        ).collect()
        found = [
            each for row in rows.drop("fingerprint").iter_rows() for each in _in(matcher, *row)
        ]
        frames.append(pl.DataFrame(list(zip(*found, strict=True)) or None, _FOUND, orient="col"))
        copies.append(rows.select("doc", "fingerprint"))
    if not copies:
        return frames[0].with_columns(entity_id=pl.lit(None, pl.String), distinctive=False)
    repeats = pl.col("fingerprint").n_unique().over("context")
    is_boilerplate = pl.col("context").is_not_null() & (repeats >= BOILERPLATE_DOCUMENTS)
    return (
        pl.concat(frames)
        .join(pl.concat(copies), on="doc")
        .with_columns(plain=pl.lit(distinct).gather("pattern"), is_boilerplate=is_boilerplate)
        .join(patterns, on="plain")
        .filter(pl.col("distinctive") | (pl.col("surface") == pl.col("spelling")))
        .filter(pl.col("is_person") | ~pl.col("is_boilerplate"))
    )


def _flattened(text: pl.Expr) -> pl.Expr:
    """In lower case, with a space for each mark, and as long as it was."""
    return (
        text.str.replace_all("İ", "I", literal=True)
        .str.replace_all(r"[^\w ]|_", " ")
        .str.to_lowercase()
    )


def _bounded(pattern: str) -> str:
    before, after = ("" if _UNSPACED.match(edge) else " " for edge in (pattern[0], pattern[-1]))
    return f"{before}{pattern}{after}"


def _in(
    matcher: AhoCorasick,
    doc: int,
    title: str,
    text: str,
    ignored: str,
    flat_title: str,
    flat_text: str,
) -> Iterator[Found]:
    for start, end, pattern in _matches(matcher, flat_title):
        yield Found(doc, TITLE, start, title[start:end], pattern, None)
    if matches := _matches(matcher, flat_text):
        evidence, lead = blanking.evidence(text, ignored), grouping.lead_end(text)
        for start, end, pattern in matches:
            if evidence[start] != " " and not _is_in_a_host_name(text, start):
                context = grouping.context(evidence, start, end) if start >= lead else None
                yield Found(doc, TEXT, start, text[start:end], pattern, context)


def _is_in_a_host_name(text: str, start: int) -> bool:
    """A link to a site says nothing of the site."""
    scheme = text.rfind("://", max(0, start - 40), start)
    return scheme >= 0 and not re.search(r"[/\s]", text[scheme + 3 : start])


def _matches(matcher: AhoCorasick, flat: str) -> list[tuple[int, int, int]]:
    padded = f" {flat} "
    return [
        (start - (padded[start] != " "), end - 1 - (padded[end - 1] == " "), pattern)
        for pattern, start, end in matcher.find_matches_as_indexes(padded, overlapping=True)
    ]
