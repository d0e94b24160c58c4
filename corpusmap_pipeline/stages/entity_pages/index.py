"""`index.md`: the sources, their fields, and the leading people and things."""

from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

import msgspec
import polars as pl

from corpusmap_pipeline.extraction.labels import field_word
from corpusmap_pipeline.search.store.arrays import load
from corpusmap_pipeline.search.store.index import GRAPH
from corpusmap_pipeline.search.store.summary import Field, Summary
from corpusmap_pipeline.stages.entity_pages import facts
from corpusmap_pipeline.stages.entity_pages.evidence import Evidence
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind as ExcerptKind
from corpusmap_pipeline.stages.entity_pages.outline import Outline
from corpusmap_pipeline.stages.entity_pages.rendering import template
from corpusmap_pipeline.stages.relations.vocabulary import OF_A_PERSON, Relation
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import TYPES

LEADING = 50  # entities, shared among the types
FEWEST, MOST = 2, 12  # of one type
FOLDERS = 8
FIELDS = 16
DATES = ("date", "created", "updated")  # search has filters of its own for these
LEAST_SHARE = 0.02  # of the documents, that have a field worth naming


class Place(NamedTuple):
    """A source, or a top folder or file of one."""

    name: str
    documents: int
    first: str | None
    last: str | None
    formats: list[str]


class Leader(NamedTuple):
    outline: Outline
    summary: str


class Kind(NamedTuple):
    name: str | None
    definition: str
    folder: str
    pages: int
    leaders: list[Leader]


def leaders(evidence: Evidence) -> pl.DataFrame:
    """The entities with most documents, and a few of every type. People come first."""
    paged = evidence.entities.drop_nulls("page").sort("units", "entity", descending=[True, False])
    overall, in_type = pl.int_range(pl.len()), pl.int_range(pl.len()).over("type")
    is_leading = (overall < LEADING) | (in_type < FEWEST) | pl.col("is_person")
    return (
        paged.with_columns(pages=pl.len().over("type"))
        .filter(is_leading & (in_type < MOST))
        .sort(~pl.col("is_person"), maintain_order=True)
    )


def text(
    staging: Staging,
    evidence: Evidence,
    leading: pl.DataFrame,
    outlines: Mapping[int, Outline],
) -> str:
    definitions = dict(staging.read(TYPES).select("name", "definition").iter_rows())
    kinds = [
        Kind(
            name,
            definitions.get(name, ""),
            some["page"][0].rpartition("/")[0],
            some["pages"][0],
            [Leader(outlines[e], _summary(outlines[e])) for e in some["entity"]],
        )
        for (name,), some in leading.group_by("type", maintain_order=True)
    ]
    documents = evidence.documents
    return template("index.md").render(
        documents=documents.height,
        pages=evidence.entities["page"].count(),
        sources=[
            (source, _main_folders(documents.filter(source=source.name)))
            for source in _places(documents, pl.col("source"))
        ],
        fields=_fields(staging),
        kinds=kinds,
    )


def _main_folders(documents: pl.DataFrame) -> list[Place]:
    """The largest, unless they are a few of many alike, as the monthly files of an archive are."""
    folders = _places(documents, _top_folder(documents))
    shown, others = (
        sum(each.documents for each in some) for some in (folders[:FOLDERS], folders[FOLDERS:])
    )
    return folders[:FOLDERS] if shown >= others else []


def _top_folder(documents: pl.DataFrame) -> pl.Expr:
    """The highest level at which the files part. Single documents lie in no folder."""
    first, last = (file.split("/")[:-1] for file in documents["file"].sort().gather([0, -1]))
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
    prefix = "".join(f"{folder}/" for folder, _ in shared)
    folder = pl.col("file").str.strip_prefix(prefix).str.extract("^([^/]*/)")
    return pl.coalesce(prefix + folder, pl.when(pl.len().over("file") > 1).then("file"))


def _places(documents: pl.DataFrame, name: pl.Expr) -> list[Place]:
    day = pl.when(pl.col("day") != "").then("day")
    rows = (
        documents.with_columns(name=name)
        .drop_nulls("name")
        .group_by("name")
        .agg(
            documents=pl.len(),
            first=day.min(),
            last=day.max(),
            formats=pl.col("format").unique().sort(),
        )
        .sort("documents", "name", descending=[True, False])
    )
    return [Place(*row) for row in rows.iter_rows()]


def _fields(staging: Staging) -> list[Field]:
    summary = msgspec.json.decode(load(staging.paths(GRAPH)[0])["summary"].data, type=Summary)
    common = (field for field in summary.fields if field.share >= LEAST_SHARE)
    return [field for field in common if field_word(field.name) not in DATES][:FIELDS]


def _summary(outline: Outline) -> str:
    """A few words: a job, a title or a definition, or else what the entity goes with."""
    if role := next((tie for tie in outline.ties if tie.relation == Relation.ROLE), None):
        return role.name
    if outline.title:
        return outline.title
    if overview := facts.choose(outline.offered, []).overview:
        return f'"{overview.text}"'
    if described := outline.phrased(ExcerptKind.DESCRIPTOR):
        return described[0].text
    members = [part.name for part in outline.parts if part.relation in OF_A_PERSON]
    things = [each.name for each in outline.companions if not each.is_person]
    people = [each.name for each in outline.companions if each.is_person]
    if members and not outline.is_person:
        return f"with {', '.join(members[:3])}"
    lead = "mostly on" if outline.is_person and things else "named with"
    return f"{lead} {', '.join((things or people)[:3])}" if things or people else ""
