"""Puts Entity Pages together. A page's digest covers all its evidence, so most need no reading."""

from collections.abc import Collection, Iterator

import polars as pl

from corpusmap_pipeline.digests import hash64
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.entity_pages import advice, company, facts, history, layout, ties
from corpusmap_pipeline.stages.entity_pages.evidence import Evidence
from corpusmap_pipeline.stages.entity_pages.headers import headers
from corpusmap_pipeline.stages.entity_pages.layout import Outline
from corpusmap_pipeline.stages.entity_pages.listing import Listing
from corpusmap_pipeline.stages.entity_pages.quoting import Quotations, Reading
from corpusmap_pipeline.storage.tables import WRITTEN

Texts = Iterator[tuple[str, str]]  # paths from the map, and what to write there


class Pages:
    def __init__(self, run: Run, documents: pl.DataFrame) -> None:
        self.run, self.evidence = run, Evidence.of(run.staging)
        self.unfinished: list[str] = []  # pages that a model failed to write
        headings = history.headed(self.evidence)
        self.listing = Listing(self.evidence, headings)
        self.reading = Reading(self.evidence, headings)
        totals, entries, groups = (
            self.listing.totals(),
            self.listing.entries(),
            self.listing.groups(),
        )
        stated, parts = ties.stated(self.evidence), ties.parts(self.evidence)
        close = company.companions(self.evidence)
        titles = history.titles(self.evidence, headings)
        self.outlines = {
            e: Outline(
                header,
                totals[e],
                stated[e],
                parts[e],
                close[e],
                entries[e],
                groups[e],
                titles.get(e, ""),
            )
            for e, header in headers(run.staging, self.evidence.entities, documents).items()
        }

    def wanted(self, seed: int) -> pl.DataFrame:
        """The path and digest of every page and .tsv."""
        read = self.reading.digests()
        pages = [
            (outline.header.page, hash64(seed, outline, read.get(entity)))
            for entity, outline in self.outlines.items()
        ]
        lists = [
            (self.outlines[entity].tsv, hash64(seed, digest))
            for entity, digest in self.listing.digests().items()
        ]
        return WRITTEN.of(pages + lists)

    def due(self, paths: Collection[str]) -> list[int]:
        return [entity for entity, each in self.outlines.items() if each.header.page in paths]

    def texts(self, entities: list[int], quotations: Quotations) -> Texts:
        offered = {entity: quotations.offered[entity] for entity in entities}
        written = {}
        if advisers.version(self.run, "pages") is not None:
            written = advice.written(self.run, self.outlines, offered)
        self.unfinished = [self.outlines[e].header.page for e, page in written.items() if not page]
        for entity in entities:
            outline, events = self.outlines[entity], quotations.events[entity]
            chosen = written.get(entity) or facts.choose(offered[entity], [e.text for e in events])
            yield outline.header.page, layout.page(outline, chosen, events)

    def lists(self, paths: Collection[str]) -> Texts:
        entities = [entity for entity, each in self.outlines.items() if each.tsv in paths]
        return ((self.outlines[entity].tsv, text) for entity, text in self.listing.tables(entities))
