"""Opens each entity's most telling documents, and takes its quotations and history from them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.stages.entity_pages import facts, history, sentences
from corpusmap_pipeline.stages.entity_pages.evidence import ABOUT, SUBJECT, Evidence, best
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS

CLOSEST, NEWEST = 150, 50  # documents read for one entity
OPENING = 20_000  # characters within which a document says what it is about
RECORD_FORMATS = ["json", "csv"]
_CANDIDATE = (
    *("entity", "doc", "order", "start", "line", "page", "section", "kind", "day"),
    *("text", "words", "score", "defines", "is_subject"),
)


@dataclass(frozen=True)
class Quotations:
    offered: defaultdict[int, list[facts.Fact]]
    events: defaultdict[int, list[history.Event]]


class Reading:
    """What is to be read for each entity. Its quotations depend on nothing else."""

    def __init__(self, evidence: Evidence, headings: pl.DataFrame) -> None:
        self.evidence = evidence
        counts = evidence.spans.group_by("entity", "doc").agg(spans=pl.len().cast(pl.Int64))
        links = evidence.links.join(counts, on=["entity", "doc"], how="left")
        links = links.filter(pl.col("spans").is_not_null() | (pl.col("rank") == SUBJECT))
        closeness = (
            pl.col("rank") != SUBJECT,
            ~pl.col("defines"),
            -pl.col("spans").fill_null(0) * (1 + (pl.col("rank") == ABOUT)),
        )
        chosen = (
            best(links, CLOSEST, *closeness, "order", "doc"),
            best(links, NEWEST, "order", "doc"),
        )
        self.links = pl.concat(chosen).select("entity", "doc", "rank").unique()
        self.spans = evidence.spans.select("entity", "doc", "start", "surface").join(
            self.links, on=["entity", "doc"]
        )
        self.episodes = history.episodes(evidence, headings)
        self.speakers = _speakers(evidence)
        self.pieces = evidence.documents.filter(
            pl.col("kind") != "message", ~pl.col("format").is_in(RECORD_FORMATS)
        )["doc"]

    def digests(self) -> dict[int, int]:
        """By entity. `doc` stands for a document's text, and the rest is decided corpus-wide."""
        evidence = self.evidence
        of_sections = (
            evidence.sections.join(self.speakers, ["doc", "start"], "left")
            .group_by("doc")
            .agg(sections=pl.struct("start", "day", "is_evidence", "speaker").hash().bitwise_xor())
        )
        documents = evidence.documents.join(of_sections, on="doc", how="left").join(
            evidence.units.select("order", began="date"), on="order"
        )
        seen = documents.select("doc", seen=pl.struct("path", "line", "began", "sections").hash())
        frames = self.links, self.spans, self.episodes.drop("order")
        hashed = (
            frame.join(seen, on="doc").select("entity", row=pl.struct(pl.exclude("entity")).hash())
            for frame in frames
        )
        return dict(pl.concat(hashed).group_by("entity").agg(pl.col("row").bitwise_xor()).rows())

    def quotations(self, staging: Staging, entities: Collection[int]) -> Quotations:
        evidence = self.evidence
        about = evidence.entities.filter(pl.col("entity").is_in(list(entities)))
        about = about.select("entity", "name", "is_person")
        spans = self.spans.join(about, on="entity")
        own = self.links.filter(rank=SUBJECT).join(about, on="entity")
        episodes = self.episodes.join(about, on="entity", how="semi")
        place = pl.col("start")
        wanted = pl.concat(
            [
                spans.select("doc", "start", end=place + 1),
                own.select("doc", start=0, end=OPENING),
                episodes.filter(pl.col("is_own") | ~pl.col("is_whole")).select(
                    "doc", "start", "end"
                ),
            ],
            how="vertical_relaxed",
        ).cast({"start": pl.UInt32, "end": pl.UInt32})
        opened = evidence.documents.join(wanted, on="doc", how="semi").select("doc", "line")
        candidates, told = [], []
        for part in [*staging.parts(CONTENTS)] or [CONTENTS.empty().lazy()]:
            texts = part.select("doc", "text", "ignored", "format").join(opened.lazy(), on="doc")
            found = self._sentences(texts.collect(), wanted)
            named = facts.naming(found, spans.join(found, on="doc", how="semi"))
            candidates += [
                named.filter("is_fact").select(_CANDIDATE),
                facts.opening(found, own).select(_CANDIDATE),
            ]
            told.append(history.outcomes(found, episodes, named))
        named = self._cited(pl.concat(candidates)).join(
            evidence.entities.select("entity", "name"), on="entity"
        )
        paths = evidence.documents.select("doc", "path")
        return Quotations(
            facts.offers(named),
            history.events(episodes.join(paths, on="doc"), self._cited(pl.concat(told))),
        )

    def _sentences(self, texts: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
        sections = self.evidence.sections.join(texts, on="doc", how="semi")
        found = sentences.whole(texts, sections, wanted.join(texts, on="doc", how="semi"))
        # A message, a comment or a ticket tells of one occasion, and not of what a thing does.
        is_prose = pl.col("kind").is_in([SectionKind.TEXT.value, SectionKind.HEADING.value])
        return found.with_columns(is_written=is_prose & pl.col("doc").is_in(self.pieces.implode()))

    def _cited(self, quoted: pl.DataFrame) -> pl.DataFrame:
        return (
            quoted.join(self.evidence.documents.select("doc", "path", "language"), on="doc")
            .join(self.speakers.rename({"start": "section"}), on=["doc", "section"], how="left")
            .with_columns(pl.col("speaker").fill_null(""))
        )


def _speakers(evidence: Evidence) -> pl.DataFrame:
    """Who speaks in each turn, comment and message."""
    messages = evidence.documents.filter(kind="message")["doc"].implode()
    is_spoken = pl.col("kind").is_in([SectionKind.TURN.value, SectionKind.COMMENT.value])
    spoken = evidence.sections.filter(is_spoken | pl.col("doc").is_in(messages))
    return (
        evidence.authors.rename({"section": "start"})
        .join(spoken, on=["doc", "start"], how="semi")
        .join(evidence.entities.select("entity", "name"), on="entity")
        .group_by("doc", "start")
        .agg(speaker=pl.col("name").min())
    )
