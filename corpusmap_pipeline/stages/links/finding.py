"""Finds the registry's names again where the extractor did not give them by themselves."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping

import msgspec
import polars as pl
from ahocorasick_rs import AhoCorasick, MatchKind

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.storage.tables import FOUND

# Scripts that put no space between words, and Korean, which joins its particles to a name.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]")
SPAN = ("fields", "starts", "surfaces")


def inside_longer_names(
    mentions: pl.LazyFrame, outer: pl.DataFrame, inner: Mapping[str, str], things: Container[str]
) -> pl.DataFrame:
    """ "Heron Billing Design" and "planning-Heron" both name Heron.

    `outer` has the keys and names to look into, and `inner` the entities to look for, by key.
    `things` are those of them that keep their identity beside any other word.
    """
    holding = [key for key, name in outer.iter_rows() if any(_parts(name, inner, things))]
    spans = (
        mentions.filter(pl.col("key").is_in(holding)).select("doc", *SPAN).explode(SPAN).collect()
    )
    parts = [
        (surface, offset, part, inner[keys.key(part)])
        for surface in spans["surfaces"].drop_nulls().unique()
        for offset, part in _parts(surface, inner, things)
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


def _parts(
    name: str, inner: Mapping[str, str], things: Container[str]
) -> Iterator[tuple[int, str]]:
    """One more word may make another thing of a person or a place, as in "Air Canada"."""
    for offset, part in keys.known_parts(name, inner, whole=False):
        before, after = name[:offset].split(), name[offset + len(part) :].split()
        is_plain = not before and all(
            lexicon.is_common(word.lower()) and word.lower() not in lexicon.heads()
            for word in after
        )
        is_apart = (
            before[-1:] == ["of"]
            or " " not in name
            or (is_plain and len(after) == 1 and keys.key(part) not in keys.well_known())
        )
        # "Data Sync" in a longer phrase is two words, whatever "DataSync" may be.
        is_phrase = " " in part and all(map(lexicon.is_common, part.lower().split()))
        # "MongoDB Atlas" is its maker's Atlas, not ours.
        is_anothers = any(
            key in inner or key in keys.well_known() for key in map(keys.key, before[-1:])
        )
        if (is_apart or (inner[keys.key(part)] in things and not is_anothers)) and not is_phrase:
            yield offset, part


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
        resolved.join(found.lazy(), on=["doc", "entity_id"], how="semi")
        .select("doc", "entity_id", *SPAN)
        .explode(SPAN)
        .select("doc", "entity_id", field="fields", start="starts")
    )
    return found.lazy().join(given, on=FOUND.key, how="anti").collect() if found.height else found
