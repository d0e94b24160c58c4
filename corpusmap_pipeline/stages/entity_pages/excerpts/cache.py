"""Keeps the table `excerpts` current, by reading only the documents whose evidence changed."""

from collections.abc import Iterator

import polars as pl

from corpusmap_pipeline.extraction.spans import TEXT
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.entity_pages.evidence import ABOUT, DAY, NUMBERED, TOPIC, Evidence
from corpusmap_pipeline.stages.entity_pages.excerpts import reading
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind, rows
from corpusmap_pipeline.storage.parts import Lookup, Parts, among
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS, EXCERPTS, OCCURRENCES, SECTIONS

BATCH_BYTES = 12 << 20  # of text
RARE, SCARCE = 32, 6  # documents; an entity with fewer needs sentences that name it in passing
RECORD_FORMATS = ["json", "csv"]


def refresh(run: Run, evidence: Evidence, seed: int) -> None:
    staging, entities = run.staging, _entities(evidence)
    wanted = _digests(evidence, entities, seed)
    done = staging.scan(EXCERPTS).filter(kind=Kind.READ.value).select("doc", "digest").collect()
    current = wanted.join(done.clear() if run.options.force else done, ["doc", "digest"], "semi")
    table = Parts(staging, EXCERPTS)
    table.keep(current["doc"])
    due = wanted.join(current, on="doc", how="anti")
    read = 0
    for batch in _batches(staging, evidence, entities, due["doc"]) if due.height else ():
        marks = rows(due.join(batch.texts, on="doc", how="semi"), Kind.READ)
        table.add(pl.concat([marks, reading.excerpts(batch)]).sort("doc", maintain_order=True))
        run.progress("finding quotations", read := read + marks.height, due.height)
    table.flush()


def _entities(evidence: Evidence) -> pl.DataFrame:
    """All that the reading of a document may know of an entity."""
    return evidence.entities.drop_nulls("page").select(
        *("entity", "entity_id", "is_person"),
        is_numbered=pl.col("name").str.contains(NUMBERED),
        is_rare=pl.col("units") < RARE,
        is_scarce=pl.col("units") < SCARCE,
    )


def _digests(evidence: Evidence, entities: pl.DataFrame, seed: int) -> pl.DataFrame:
    """For each document with an entity. `doc` stands for its text; the rest is corpus-wide."""
    known = entities.select("entity", traits=pl.struct(pl.exclude("entity")).hash())
    linked = (
        evidence.links.join(known, on="entity")
        .group_by("doc")
        .agg(linked=pl.struct("traits", "rank").hash().sum())
    )
    return evidence.documents.join(linked, on="doc").select(
        "doc", digest=pl.struct("linked", "layout", "kind", "language", "day").hash(seed)
    )


def _batches(
    staging: Staging, evidence: Evidence, entities: pl.DataFrame, docs: pl.Series
) -> Iterator[reading.Batch]:
    sections, occurrences = Lookup(staging, SECTIONS), Lookup(staging, OCCURRENCES)
    for texts in _texts(staging, docs):
        some = texts["doc"]
        documents = evidence.documents.filter(among(some))
        links = evidence.links.filter(among(some)).join(entities, on="entity")
        links = links.drop("entity", "order", "count")
        spans = occurrences.rows(some).filter(field=TEXT).drop("field")
        authors = evidence.authors.filter(among(some)).join(entities, on="entity")
        yield reading.Batch(
            texts.with_columns(line=pl.lit(0, pl.UInt32)),
            _sections(sections.rows(some), documents, authors),
            spans.join(links, on=["doc", "entity_id"]),
            links.filter(pl.col("rank") <= ABOUT).join(documents.select("doc", "day"), on="doc"),
        )


def _texts(staging: Staging, docs: pl.Series) -> Iterator[pl.DataFrame]:
    held: list[pl.DataFrame] = []
    size = 0
    for part in staging.parts(CONTENTS):
        if (inside := part.select("doc").collect().filter(among(docs))).height:
            texts = part.filter(among(inside["doc"])).select("doc", "text", "ignored", "format")
            held.append(texts.collect())
            size += int(held[-1]["text"].str.len_bytes().sum())
        if size >= BATCH_BYTES:
            yield pl.concat(held)
            held, size = [], 0
    if held:
        yield pl.concat(held)


def _sections(
    sections: pl.DataFrame, documents: pl.DataFrame, authors: pl.DataFrame
) -> pl.DataFrame:
    """With their `topic`, and the `speaker_id` of a turn, a comment or a message."""
    speakers = (authors.sort("entity").unique(["doc", "start"], keep="first")).select(
        "doc", "start", speaker_id="entity_id"
    )
    traits = documents.select(
        *("doc", "language"),
        first_line="line",
        is_message=pl.col("kind") == "message",
        is_record=pl.col("format").is_in(RECORD_FORMATS),
    )
    is_prose = pl.col("kind").is_in([SectionKind.TEXT.value, SectionKind.HEADING.value])
    is_spoken = pl.col("kind").is_in([SectionKind.TURN.value, SectionKind.COMMENT.value])
    return (
        sections.rename({"char_start": "start", "char_end": "end"})
        .join(traits, on="doc")
        .join(speakers, on=["doc", "start"], how="left")
        .select(
            *("doc", "start", "end", "kind", "heading", "is_evidence", "language"),
            line=pl.col("line") - pl.col("first_line"),
            day=DAY,
            topic=TOPIC,
            speaker_id=pl.when(is_spoken | pl.col("is_message")).then("speaker_id"),
            # A message, a comment or a ticket tells of one occasion, and not of what a thing does.
            is_written=is_prose & ~pl.col("is_message") & ~pl.col("is_record"),
        )
        .sort("doc", "start")
    )
