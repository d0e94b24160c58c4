"""Numbers the passages in reading order, and gives each its section and its entities."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from corpusmap_pipeline.search.store.arrays import Array, offsets, ranges
from corpusmap_pipeline.search.store.outline import NONE, SECTION_KINDS
from corpusmap_pipeline.search.store.segment import HEAD, HEADING, IGNORED, TEXT, TITLE, Segment
from corpusmap_pipeline.stages.search_index.columns import DAY, lists, strings
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import AUTHORS, OCCURRENCES, SECTIONS

MOST_COUNTED = 255


def _through(arrays: Sequence[Array], kind: type = np.int64) -> Array:
    return np.concatenate([np.empty(0, kind), *arrays])


def storage(documents: pl.DataFrame, segments: Sequence[Segment]) -> dict[str, Array]:
    """Where each document is stored, and the number in reading order of each stored passage."""
    docs = _through([each.docs for each in segments], np.uint64)
    sizes = _through([np.diff(each.first_passage) for each in segments])
    counts = np.array([len(each.docs) for each in segments], np.int64)
    row_in_segment, segment = ranges(np.zeros_like(counts), counts)
    row = np.empty(len(docs), np.int64)
    row[np.argsort(docs)] = np.argsort(documents["doc"].to_numpy())
    stored_at = np.argsort(row)
    first = offsets(sizes[stored_at])
    return {
        "doc.segment": segment[stored_at].astype(np.int32),
        "doc.row": row_in_segment[stored_at].astype(np.int32),
        "doc.passage": first,
        "stored.passage": ranges(first[row], first[row + 1])[0].astype(np.int32),
    }


def of_map(
    staging: Staging,
    documents: pl.DataFrame,
    entities: pl.DataFrame,
    stored: Mapping[str, Array],
    segments: Sequence[Segment],
) -> dict[str, Array]:
    def in_order(arrays: list[Array], kind: type = np.int64) -> Array:
        ordered: Array = np.empty(len(stored["stored.passage"]), kind)
        ordered[stored["stored.passage"]] = _through(arrays, kind)
        return ordered

    first = stored["doc.passage"]
    doc = np.repeat(np.arange(documents.height), np.diff(first))
    kind = in_order([each.arrays["kind"] for each in segments], np.uint8)
    lengths = in_order([np.diff(each.tokens.at) for each in segments])
    # A place is a document and a character of its text, as one number.
    place = doc << 32 | in_order([each.arrays["start"] for each in segments])
    text = np.flatnonzero((kind >= TEXT) & (kind < HEADING))
    text_places = place[text]

    sections = _sections(staging, documents, entities)
    section = sections["place"].to_numpy().searchsorted(place, "right") - 1
    kind[(kind == TEXT) & ~sections["is_evidence"].to_numpy()[section]] = IGNORED
    unit = documents["unit"].cast(pl.Int32).to_numpy()[doc]
    named = _occurrences(staging, documents, entities)
    in_text = text[text_places.searchsorted(named["place"].to_numpy(), "right") - 1]
    outside = first[named["row"].to_numpy()] + np.where(named["in_title"].to_numpy(), TITLE, HEAD)
    passage = np.where(named["in_text"].to_numpy(), in_text, outside)
    before = offsets(kind == TEXT)
    fingerprints = in_order([each.arrays["fingerprint"] for each in segments])
    return {
        "doc.text_first": first[:-1] + TEXT,
        "doc.text_end": first[:-1] + TEXT + np.bincount(doc[text], minlength=documents.height),
        "unit.length": np.bincount(unit, lengths * (kind != HEADING)).astype(np.float32),
        "token.idf": _token_idf(segments, len(kind)),
        "passage.kind": kind,
        "passage.unit": unit,
        "passage.nth": np.minimum(before[:-1] - before[first[doc]], MOST_COUNTED).astype(np.uint8),
        "passage.section": section.astype(np.int32),
        "passage.terms_before": offsets(lengths),
        "passage.repeats": _repeats(fingerprints, kind == TEXT),
        **_section_arrays(sections, section, text, np.flatnonzero(kind == HEADING)),
        **_written(sections, entities.height),
        **_both_ways(passage, named["entity"].to_numpy(), len(kind), entities.height),
    }


def _place(start: str) -> pl.Expr:
    return pl.col("row").cast(pl.Int64) * 2**32 + pl.col(start).fill_null(0)


def _sections(staging: Staging, documents: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """In reading order. Every document has one at its start."""
    listed = staging.read(SECTIONS).drop_nulls("char_start").join(documents["doc", "row"], on="doc")
    lacking = documents.join(listed.filter(char_start=0), on="doc", how="anti")
    whole = lacking.select("doc", "row", "author", "date", char_start=0, is_evidence=True)
    sections = pl.concat([listed, whole], how="diagonal_relaxed")
    authors = (
        staging.read(AUTHORS)
        .join(entities["entity_id", "entity"], on="entity_id")
        .group_by("doc", pl.col("char_start").cast(pl.Int64))
        .agg(pl.col("entity").min(), everyone="entity")
    )
    return (
        sections.with_columns(pl.col("char_start").cast(pl.Int64), place=_place("char_start"))
        .join(authors, on=["doc", "char_start"], how="left")
        .sort("place")
    )


def _occurrences(staging: Staging, documents: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    return (
        staging.scan(OCCURRENCES)
        .join(documents.lazy().select("doc", "row"), on="doc")
        .join(entities.lazy().select("entity_id", "entity"), on="entity_id")
        .select(
            "row",
            "entity",
            place=_place("start"),
            in_text=pl.col("field") == "text",
            in_title=pl.col("field") == "title",
        )
        .collect()
    )


def _section_arrays(
    sections: pl.DataFrame, section: Array, text: Array, headings: Array
) -> dict[str, Array]:
    """`section` is each passage's; `text` and `headings` are the passages of those kinds."""
    doc = sections["row"].cast(pl.Int32).to_numpy()
    sizes = np.bincount(section[text], minlength=sections.height)
    first = np.append(text, len(section))[offsets(sizes)[:-1]]
    heading = np.full(sections.height, NONE)
    heading[section[headings]] = headings
    starts_topic = (heading != NONE) | (np.diff(doc, prepend=-1) > 0)
    opening = np.flatnonzero(starts_topic)
    closing = np.append(opening, sections.height)[1:] - 1
    kind = pl.col("kind").cast(pl.Enum(SECTION_KINDS), strict=False).to_physical().fill_null(0)
    return {
        "section.doc": doc,
        "section.kind": sections.select(kind.cast(pl.UInt8)).to_series().to_numpy(),
        "section.day": sections.select(DAY).to_series().to_numpy(),
        "section.first": first,
        "section.end": first + sizes,
        "section.author": sections["entity"].cast(pl.Int32).fill_null(NONE).to_numpy(),
        "section.byline": (sections["author"].rank("dense") - 1).to_numpy(),
        **strings("byline", sections["author"].unique().sort()),
        "section.topic": (np.cumsum(starts_topic) - 1).astype(np.int32),
        "topic.first": first[opening],
        "topic.end": (first + sizes)[closing],
        "topic.heading": heading[opening],
    }


def _token_idf(segments: Sequence[Segment], passages: int) -> Array:
    """The idf of each 16-bit token, which a few terms share."""
    tokens = _through([(each.terms & np.uint64(2**16 - 1)).astype(int) for each in segments])
    holding = np.bincount(tokens, _through([np.diff(each.postings.at) for each in segments]), 2**16)
    return np.asarray(np.log((passages + 1) / (holding + 1)), np.float32)


def _repeats(fingerprints: Array, is_counted: Array) -> Array:
    """For each passage that counts, how many that count have its fingerprint."""
    _, which, counts = np.unique(fingerprints[is_counted], return_inverse=True, return_counts=True)
    repeats = np.ones(len(fingerprints), np.uint8)
    repeats[is_counted] = np.minimum(counts, MOST_COUNTED)[which]
    return repeats


def _written(sections: pl.DataFrame, entities: int) -> dict[str, Array]:
    """Each entity's sections, those that it wrote with others included."""
    pairs = sections.with_row_index("section").select("section", "everyone").explode("everyone")
    section, entity = (column.to_numpy() for column in pairs.drop_nulls().get_columns())
    return lists("entity_sections", entity, section, entities)


def _both_ways(passage: Array, entity: Array, passages: int, entities: int) -> dict[str, Array]:
    return {
        **lists("passage_entities", passage, entity, passages),
        **lists("entity_passages", entity, passage, entities),
    }
