"""The people and things that an entity has most to do with. These are counts, not relations."""

import numpy as np
import polars as pl
from msgspec import Struct

from corpusmap_pipeline.search.store.arrays import ranges
from corpusmap_pipeline.stages.entity_pages.evidence import ABOUT, FIELD, Evidence, of_entities
from corpusmap_pipeline.stages.relations.statements import Source
from corpusmap_pipeline.storage.sorting import (
    Numbers,
    argsort,
    is_early,
    ordered,
    pair,
    positions,
    runs,
)

CROWD = 14  # a section or record with more entities than this ties no two of them together
FEWEST_UNITS = 2
PEOPLE, THINGS = 5, 9  # shown on a page
BACKGROUND = ["place", "release"]  # these say where and when, and not what


class Companion(Struct, frozen=True):
    name: str
    page: str
    is_person: bool
    shared: int  # documents


class Rosters:
    """The entities of each section."""

    def __init__(self, members: pl.DataFrame, sections: int) -> None:
        section, entity = _columns(members, "section", "entity")
        self.entities = entity[argsort(section)]
        sizes = np.bincount(section + 1, minlength=sections + 1)
        self.starts = sizes.cumsum(dtype=np.uint32)

    def of(self, sections: Numbers) -> tuple[Numbers, Numbers]:
        """The entities of these sections in turn, and for each the place of its section."""
        rows, owner = ranges(self.starts[sections], self.starts[1:][sections])
        return self.entities[rows], owner


class Company:
    """Two entities keep company in a section or a record, or where one writes to the other."""

    def __init__(self, evidence: Evidence) -> None:
        self.entities = entities = evidence.entities
        is_background = entities["type"].fill_null("").is_in(BACKGROUND)
        self.is_shown = (entities["page"].is_not_null() & ~is_background).to_numpy()
        self.bits = entities.height.bit_length(), evidence.units.height.bit_length()
        is_person = pl.lit(entities["is_person"]).gather("entity")
        named, authors = evidence.named, evidence.authors.select("entity", "section")
        writers, things = _uncrowded(authors, CROWD), named.filter(~is_person)
        together = _uncrowded(named, CROWD)
        written, wanted = (
            each.select(pair("entity", "section")).to_series() for each in (authors, together)
        )
        together = together.filter(positions(written.sort(), wanted).is_null())
        recorded, record_orders = _in_fields(evidence)
        orders = evidence.sections["order"].to_numpy()
        # Each entity on the left keeps company with each on the right that shares its section.
        self.sides = [
            (left, Rosters(right, len(units)), units)
            for left, right, units in (
                (writers, things, orders),
                (things, writers, orders),
                (together, together, orders),
                (recorded, recorded, record_orders),
            )
        ]
        sent = pl.concat([_answering(evidence), _addressing(evidence, is_person)]).unique()
        received = sent.select(entity="other", other="entity", order="order")
        self.pairs = ordered(pl.concat([sent, received]), "entity")

    def companions(self, some: pl.DataFrame) -> pl.DataFrame:
        """For each of these entities: the closest people, and then the closest things."""
        entity, other, shared = self._counted(some)
        size, is_person = _columns(self.entities, "size", "is_person")
        # Two documents of a hundred say nothing.
        is_telling = shared.astype(float) ** 3 * 4 >= size[entity]
        is_telling &= (entity != other) & self.is_shown[other]
        entity, other, shared = entity[is_telling], other[is_telling], shared[is_telling]
        # What goes with everything says little of this entity.
        closeness = (shared / np.sqrt(size[other] + 12) * 1e6).round()
        group = 2 * entity + ~is_person[other]
        rows = argsort(group, -closeness)
        group = group[rows]
        rows = rows[np.where(group % 2, is_early(THINGS, group), is_early(PEOPLE, group))]
        counts = pl.DataFrame({"entity": entity[rows], "shared": shared[rows]}).cast(pl.UInt32)
        found = counts.hstack(self.entities.select("name", "page", "is_person")[other[rows]])
        return found.join(some, on="entity", how="semi", maintain_order="left")

    def _counted(self, some: pl.DataFrame) -> tuple[Numbers, Numbers, Numbers]:
        """Each entity, each other that it meets in enough units, and in how many."""
        entity_bits, unit_bits = self.bits
        first = some["entity"][0]

        def code(
            entity: Numbers, order: Numbers, other: Numbers, owner: Numbers | slice
        ) -> Numbers:
            own = (entity.astype(np.int64) - first) << (entity_bits + unit_bits) | order
            codes = other.astype(np.int64)
            codes <<= unit_bits
            codes |= own[owner]
            return codes

        # As one number each, millions of encounters are counted by sorting.
        entity, order, other = _columns(of_entities(self.pairs, some), "entity", "order", "other")
        found = [code(entity, order, other, slice(None))]
        for left, rosters, orders in self.sides:
            entity, section = _columns(of_entities(left, some), "entity", "section")
            found.append(code(entity, orders[section], *rosters.of(section)))
        encounters = np.concatenate(found)
        found.clear()
        encounters.sort()
        pairs = encounters[is_early(1, encounters)]
        pairs >>= unit_bits
        starts, counts = runs(pairs)
        enough = np.flatnonzero(counts >= FEWEST_UNITS)
        pairs = pairs[starts[enough]]
        return (pairs >> entity_bits) + first, pairs & ((1 << entity_bits) - 1), counts[enough]


def _columns(frame: pl.DataFrame, *names: str) -> list[Numbers]:
    return [frame[name].to_numpy() for name in names]


def _uncrowded(members: pl.DataFrame, most: int) -> pl.DataFrame:
    """The members of the sections that have few."""
    sections = members["section"].to_numpy()
    return members.filter(pl.Series((np.bincount(sections) <= most)[sections])).rechunk()


def _in_fields(evidence: Evidence) -> tuple[pl.DataFrame, Numbers]:
    """The entities in a record's fields and title, as if it were a section, and each one's unit."""
    related = evidence.relations.select("doc", "target", "evidence").drop_nulls()
    related = related.filter(evidence=Source.FIELD.value).select("doc", entity="target")
    about = evidence.subjects.filter(rank=ABOUT).join(related, on="doc", how="semi")
    members = pl.concat([related, about.select("doc", "entity")]).unique()
    records = members.select("entity", section=positions(evidence.documents["doc"], members["doc"]))
    return ordered(_uncrowded(records, 2 * CROWD), "entity"), evidence.documents["order"].to_numpy()


def _addressing(evidence: Evidence, is_person: pl.Expr) -> pl.DataFrame:
    """Who writes to whom, unless it is to a crowd."""
    messages = evidence.documents.select("doc", "kind").filter(kind="message")
    recipients = (
        evidence.links.filter(rank=FIELD)
        .filter(is_person)
        .join(messages, on="doc", how="semi")
        .filter(pl.len().over("doc") <= CROWD)
        .select("doc", other="entity")
    )
    senders = evidence.authors.filter(start=0)
    return senders.join(recipients, on="doc").select("entity", "other", "order")


def _answering(evidence: Evidence) -> pl.DataFrame:
    """Who writes or speaks next after whom, in a conversation, a meeting or a ticket."""
    return (
        ordered(
            evidence.authors.select("order", "line", "start", "entity"), "order", "line", "start"
        )
        .with_columns(other=pl.col("entity").shift())
        .filter(pl.col("order") == pl.col("order").shift())
        .select("entity", "other", "order")
    )
