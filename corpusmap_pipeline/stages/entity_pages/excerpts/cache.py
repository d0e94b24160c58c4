"""Keeps the table `excerpts` current, by reading only the documents whose evidence changed."""

from functools import partial

import polars as pl

from corpusmap_pipeline.extraction.spans import TEXT
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.entity_pages.evidence import DAY, NUMBERED, TOPIC, Evidence
from corpusmap_pipeline.stages.entity_pages.excerpts import reading
from corpusmap_pipeline.stages.links.roles import RANK
from corpusmap_pipeline.storage import caching
from corpusmap_pipeline.storage.caching import Work, with_digest
from corpusmap_pipeline.storage.keyed import Keyed
from corpusmap_pipeline.storage.parts import Lookup
from corpusmap_pipeline.storage.sorting import positions
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import (
    AUTHORS,
    CONTENTS,
    EXCERPTED,
    EXCERPTS,
    LINKED,
    LINKS,
    OCCURRENCES,
    SECTIONS,
)

RARE, SCARCE = 32, 6  # documents; an entity with fewer needs sentences that name it in passing
RECORD_FORMATS = ["json", "csv"]


def refresh(run: Run, evidence: Evidence, code: str) -> None:
    staging, entities = run.staging, _entities(evidence)
    traits = entities.select("entity", traits=pl.struct(pl.exclude("entity")).hash())
    named = evidence.links.lazy().select("doc", "entity").join(traits.lazy(), on="entity")
    inputs = caching.documents(staging, "date", "kind", "language")
    inputs = with_digest(inputs, "traits", named.drop("entity")).drop_nulls("traits")
    boilerplate = staging.scan(SECTIONS).filter(~pl.col("is_evidence")).select("doc", "char_start")
    inputs = with_digest(inputs, "linked", staging.scan(LINKED))
    inputs = with_digest(inputs, "boilerplate", boilerplate)
    cache = run.cache(EXCERPTED, [EXCERPTS], code)
    cache.update(inputs, partial(_reader, staging, evidence, entities))
    cache.seal()


def _entities(evidence: Evidence) -> pl.DataFrame:
    """All that the reading of a document may know of an entity."""
    return evidence.entities.drop_nulls("page").select(
        *("entity", "entity_id", "name", "is_person"),
        is_numbered=pl.col("name").str.contains(NUMBERED),
        is_rare=pl.col("units") < RARE,
        is_scarce=pl.col("units") < SCARCE,
    )


def _reader(staging: Staging, evidence: Evidence, entities: pl.DataFrame) -> Work:
    contents, sections, occurrences, linked, authored = (
        Lookup(staging, table) for table in (CONTENTS, SECTIONS, OCCURRENCES, LINKS, AUTHORS)
    )
    paged = Keyed(entities, "entity_id")

    def work(inputs: pl.DataFrame) -> list[pl.DataFrame]:
        docs = inputs["doc"]
        documents = evidence.documents[positions(evidence.documents["doc"], docs)]
        links = linked.rows(docs, "entity_id", "role").select("doc", "entity_id", rank=RANK)
        links = paged.added_to(links).drop_nulls("entity").drop("entity")
        spans = occurrences.rows(docs).filter(field=TEXT).drop("field")
        authors = paged.added_to(authored.rows(docs)).drop_nulls("entity")
        texts = contents.rows(docs, "text", "ignored", "format")
        batch = reading.Batch(
            texts.with_columns(line=pl.lit(0, pl.UInt32)),
            _sections(sections.rows(docs), documents, authors),
            spans.join(links, on=["doc", "entity_id"]),
            links.join(documents.select("doc", "day"), on="doc"),
        )
        return [reading.excerpts(batch).sort("doc", maintain_order=True)]

    return work


def _sections(
    sections: pl.DataFrame, documents: pl.DataFrame, authors: pl.DataFrame
) -> pl.DataFrame:
    """With their `topic`, and the `speaker_id` of a turn, a comment or a message."""
    speakers = (
        authors.sort("entity")
        .unique(["doc", "char_start"], keep="first")
        .select("doc", start="char_start", speaker_id="entity_id")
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
