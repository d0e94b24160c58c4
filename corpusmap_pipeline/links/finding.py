"""Finds the registry's names again where the extractor did not give them by themselves."""

import re
from collections.abc import Iterable, Iterator, Mapping

import msgspec
import polars as pl
from ahocorasick_rs import AhoCorasick, MatchKind

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.storage.tables import FOUND

LONGEST_PART = 4  # words
_WORD = re.compile(r"[^\s/-]+")
# Scripts that put no space between words, and Korean, which joins its particles to a name.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]")
SPAN = ("fields", "starts", "surfaces")


def inside_longer_names(
    mentions: pl.LazyFrame, outer: pl.DataFrame, inner: Mapping[str, str]
) -> pl.DataFrame:
    """ "Heron Billing Design" and "planning-Heron" both name Heron.

    `outer` has the keys and names to look into, and `inner` the entities to look for, by key.
    """
    holding = [key for key, name in outer.iter_rows() if any(_parts(name, inner))]
    spans = (
        mentions.filter(pl.col("key").is_in(holding)).select("doc", *SPAN).explode(SPAN).collect()
    )
    parts = [
        (surface, *part)
        for surface in spans["surfaces"].drop_nulls().unique()
        for part in _parts(surface, inner)
    ]
    schema = {
        "surfaces": pl.String,
        "offset": pl.UInt32,
        "surface": pl.String,
        "entity_id": pl.String,
    }
    return FOUND.conform(
        spans.join(pl.DataFrame(parts, schema, orient="row"), on="surfaces").with_columns(
            field="fields", start=pl.col("starts") + pl.col("offset")
        )
    )


def _parts(name: str, inner: Mapping[str, str]) -> Iterator[tuple[int, str, str]]:
    """The longest known names within a name, from the left."""
    words, at = [word.span() for word in _WORD.finditer(name)], 0
    while at < len(words):
        for last in range(min(at + LONGEST_PART, len(words)) - 1, at - 1, -1):
            part = name[words[at][0] : words[last][1]]
            if part != name and (entity := inner.get(keys.key(part))):
                yield words[at][0], part, entity
                at = last
                break
        at += 1


def in_text(parts: Iterable[pl.LazyFrame], spellings: Mapping[str, str]) -> pl.DataFrame:
    """Whole-word matches of exact spellings."""
    frames = [FOUND.empty()]
    if not spellings:
        return frames[0]
    patterns = sorted(spellings)
    matcher = AhoCorasick(patterns, MatchKind.LeftmostLongest)
    for part in parts:
        rows = []
        for doc, ignored, text in part.select("doc", "ignored", "text").collect().iter_rows():
            matches = matcher.find_matches_as_indexes(text)
            aside = msgspec.json.decode(ignored) if matches and ignored else ()
            rows += [
                (doc, "text", start, patterns[which], spellings[patterns[which]])
                for which, start, end in matches
                if _is_edge(text, start)
                and _is_edge(text, end)
                and not any(a <= start < b for a, b in aside)
            ]
        frames.append(FOUND.of(rows))
    return pl.concat(frames)


def _is_edge(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) < 2 or not pair.replace("_", "a").isalnum() or bool(_UNSPACED.search(pair))


def not_yet_given(found: pl.DataFrame, resolved: pl.LazyFrame) -> pl.DataFrame:
    """Drop what starts where a resolved span of the same entity does."""
    given = (
        resolved.join(found.lazy().select("doc").unique(), on="doc")
        .select("doc", "entity_id", *SPAN)
        .explode(SPAN)
        .select("doc", "entity_id", field="fields", start="starts")
    )
    key = ["doc", "field", "start", "entity_id"]
    return (
        found.lazy()
        .join(given, on=key, how="anti")
        .sort(*key, "surface")
        .unique(key, keep="last", maintain_order=True)
        .collect()
    )
