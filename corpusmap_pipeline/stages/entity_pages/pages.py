"""Gathers the pages of some entities at a time. Only those whose evidence changed are laid out."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.batching import streamed
from corpusmap_pipeline.stages.entity_pages import facts, headers, history, listing, phrases, ties
from corpusmap_pipeline.stages.entity_pages.company import Companion, Company
from corpusmap_pipeline.stages.entity_pages.evidence import Evidence, by_entity, of_entities, place
from corpusmap_pipeline.stages.entity_pages.listing import Listing
from corpusmap_pipeline.stages.entity_pages.outline import Outline
from corpusmap_pipeline.storage.staging import Staging

LINKS_AT_ONCE = 250_000
# Each batch scans the excerpts and the relations, so more would make the time quadratic.
MOST_BATCHES = 32


@dataclass(frozen=True)
class Batch:
    """All that goes on the pages of some entities, as a frame for each kind of row."""

    entities: pl.DataFrame
    frames: dict[type[Struct], pl.DataFrame]  # an entity's rows lie together, in their order
    listing: Listing

    def wanted(self, seed: int) -> pl.DataFrame:
        """The `entity`, `path` and `digest` of every page and .tsv."""
        hashed = (
            frame.select(
                "entity", digest=pl.struct(*row.__struct_fields__, at=place()).hash(seed + n)
            )
            for n, (row, frame) in enumerate(self.frames.items())
        )
        pages = self.entities.select("entity", path="page")
        lists = pages.with_columns(pl.col("path").str.strip_suffix(".md") + ".tsv")
        return pl.concat(
            [
                pages.join(pl.concat(hashed).group_by("entity").sum(), on="entity"),
                lists.join(self.listing.digests(seed), on="entity"),
            ]
        )

    def outlines(self, entities: Collection[int]) -> dict[int, Outline]:
        is_wanted = pl.col("entity").is_in(list(entities))
        rows: dict[type[Struct], Any] = {
            row: by_entity(frame.filter(is_wanted), row) for row, frame in self.frames.items()
        }
        return {
            entity: Outline(header, *(each[entity] for each in [*rows.values()][1:]))
            for entity, (header,) in rows[headers.Header].items()
        }


def batches(staging: Staging, evidence: Evidence, offered: int) -> Iterator[Batch]:
    """`offered` is how many sentences each page may choose among."""
    aliases = headers.aliases(staging, evidence)
    namesakes, members = headers.namesakes(evidence.entities), headers.members(evidence.entities)
    staff = headers.correspondents(evidence.entities, aliases)
    company, states = Company(evidence), history.states(evidence)
    relations = ties.with_topics(staging, evidence.relations)

    def gather(some: pl.DataFrame) -> Batch:
        excerpts = facts.excerpts(staging, evidence, some)
        listed = Listing(evidence, some, excerpts)
        # In the order of `Outline`'s fields.
        frames: dict[type[Struct], pl.DataFrame] = {
            headers.Header: some,
            listing.Total: listed.totals(),
            history.Title: history.titles(excerpts),
            headers.Alias: of_entities(aliases, some),
            headers.Namesake: of_entities(namesakes, some),
            headers.Member: of_entities(members, some),
            headers.Correspondent: of_entities(staff, some),
            phrases.Phrase: phrases.chosen(excerpts, some),
            ties.Tie: ties.stated(evidence, some),
            ties.Part: ties.parts(evidence, relations, some),
            Companion: company.companions(some),
            facts.Fact: facts.offers(excerpts, offered),
            history.Event: history.events(
                some, of_entities(evidence.subjects, some), states, excerpts
            ),
            listing.Entry: listed.entries(),
            listing.Group: listed.groups(),
        }
        return Batch(some, frames, listed)

    paged = evidence.entities.drop_nulls("page")
    cost = (pl.col("units").cast(pl.Int64) + 20).cum_sum()
    turn = cost // (cost.max() // MOST_BATCHES + 1).clip(LINKS_AT_ONCE)
    # Gathering waits on Polars and NumPy, so the next batch is gathered while one is laid out.
    return streamed(gather, (some for _, some in paged.group_by(turn, maintain_order=True)))
