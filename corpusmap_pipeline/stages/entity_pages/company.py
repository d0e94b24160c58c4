"""The people and things that an entity has most to do with. These are counts, not relations."""

import numpy as np
import polars as pl
from msgspec import Struct
from numpy.typing import NDArray

from corpusmap_pipeline.stages.entity_pages.evidence import (
    ABOUT,
    FIELD,
    Evidence,
    best,
    of_entities,
)
from corpusmap_pipeline.stages.relations.statements import Source

CROWD = 14  # a section or record with more entities than this ties no two of them together
FEWEST_UNITS = 2
PEOPLE, THINGS = 5, 9  # shown on a page
BACKGROUND = ["place", "release"]  # these say where and when, and not what
Numbers = NDArray[np.int64]
_MEMBERSHIP = "section", "order", "entity"


class Companion(Struct, frozen=True):
    name: str
    page: str
    is_person: bool
    shared: int  # documents


class Company:
    """Two entities keep company in a section or a record, or where one writes to the other."""

    def __init__(self, evidence: Evidence) -> None:
        entities = evidence.entities
        self.others = entities.filter(
            pl.col("page").is_not_null(), ~pl.col("type").fill_null("").is_in(BACKGROUND)
        ).select("name", "page", "is_person", "size", other="entity")
        is_person = pl.lit(entities["is_person"]).gather("entity")
        named = evidence.named.select(_MEMBERSHIP)
        authors = evidence.authors.select(_MEMBERSHIP)
        writers, things = (
            _uncrowded(authors, CROWD),
            named.filter(~is_person).sort("section").rechunk(),
        )
        together = (
            _uncrowded(named, CROWD)
            .join(authors, on=["section", "entity"], how="anti", maintain_order="left")
            .rechunk()
        )
        recorded = _in_fields(evidence)
        # Each entity on the left keeps company with each on the right that shares its section.
        self.sides = [(writers, things), (things, writers), (together,) * 2, (recorded,) * 2]
        self.counts = entities.height, evidence.units.height
        sent = pl.concat([_answering(evidence), _addressing(evidence, is_person)])
        self.pairs = pl.concat([sent, sent.select(entity="other", other="entity", order="order")])

    def companions(self, some: pl.DataFrame) -> pl.DataFrame:
        """For each of these entities: the closest people, and then the closest things."""
        entities, units = self.counts
        first = some["entity"][0]

        def code(entity: Numbers, other: Numbers, order: Numbers) -> Numbers:
            codes: Numbers = ((entity - first) * entities + other) * units + order
            return codes.compress(entity != other)

        # As one number each, millions of encounters are counted by sorting.
        found = [code(*_columns(of_entities(self.pairs, some), "entity", "other", "order"))]
        found += [code(*_pairs(of_entities(left, some), right)) for left, right in self.sides]
        encounters = np.concatenate(found)
        found.clear()
        encounters.sort()
        pairs = encounters[np.diff(encounters, prepend=-1) > 0] // units
        starts = np.flatnonzero(np.diff(pairs, prepend=-1))
        counts = np.diff(starts, append=len(pairs))
        starts, counts = starts[counts >= FEWEST_UNITS], counts[counts >= FEWEST_UNITS]
        entity, other = np.divmod(pairs[starts], entities)
        shared = pl.col("shared")
        counted = (
            pl.DataFrame({"entity": entity + first, "other": other, "shared": counts})
            .cast(pl.UInt32)
            .join(some.select("entity", own_size="size"), on="entity")
            # Two documents of a hundred say nothing.
            .filter(shared.cast(pl.Float64) ** 3 * 4 >= pl.col("own_size"))
            .join(self.others, on="other")
        )
        # What goes with everything says little of this entity.
        closeness = (shared / (pl.col("size") + 12) ** 0.5).round(6)
        return pl.concat(
            best(counted.filter(is_person=is_person), most, -closeness, "other")
            for is_person, most in ((True, PEOPLE), (False, THINGS))
        ).sort("entity", maintain_order=True)


def _columns(frame: pl.DataFrame, *names: str) -> list[Numbers]:
    return [frame[name].to_numpy().astype(np.int64) for name in names]


def _pairs(left: pl.DataFrame, right: pl.DataFrame) -> tuple[Numbers, Numbers, Numbers]:
    """Each entity on the left, each on the right in its section, and their unit."""
    sections, wanted = right["section"].to_numpy(), left["section"].to_numpy()
    starts = sections.searchsorted(wanted)
    sizes = sections.searchsorted(wanted, "right") - starts
    rows = np.arange(sizes.sum()) + np.repeat(starts - (sizes.cumsum() - sizes), sizes)
    entity, order = (each.repeat(sizes) for each in _columns(left, "entity", "order"))
    return entity, right["entity"].to_numpy()[rows].astype(np.int64), order


def _uncrowded(members: pl.DataFrame, most: int) -> pl.DataFrame:
    """The members of the sections that have few, in order of section."""
    members = members.sort("section")
    sizes = members["section"].rle().struct["len"].to_numpy()
    return members.filter(np.repeat(sizes <= most, sizes)).rechunk()


def _in_fields(evidence: Evidence) -> pl.DataFrame:
    """The entities in a record's fields and title, as if they stood in one section."""
    related = evidence.relations.drop_nulls(["doc", "target"]).filter(evidence=Source.FIELD.value)
    about = evidence.links.filter(rank=ABOUT).join(related, on="doc", how="semi")
    members = (
        related.select("order", section="doc", entity="target"),
        about.select("order", section="doc", entity="entity"),
    )
    return _uncrowded(pl.concat(members).unique(), 2 * CROWD)


def _addressing(evidence: Evidence, is_person: pl.Expr) -> pl.DataFrame:
    """Who writes to whom, unless it is to a crowd."""
    recipients = (
        evidence.links.filter(rank=FIELD)
        .filter(is_person)
        .join(evidence.documents.filter(kind="message"), on="doc", how="semi")
        .filter(pl.len().over("doc") <= CROWD)
        .select("doc", other="entity")
    )
    senders = evidence.authors.filter(start=0)
    return senders.join(recipients, on="doc").select("entity", "other", "order")


def _answering(evidence: Evidence) -> pl.DataFrame:
    """Who writes or speaks next after whom, in a conversation, a meeting or a ticket."""
    turns = evidence.authors.join(evidence.documents.select("doc", "line"), on="doc")
    return (
        turns.sort("order", "line", "start", "entity")
        .with_columns(other=pl.col("entity").shift())
        .filter(pl.col("order") == pl.col("order").shift())
        .select("entity", "other", "order")
    )
