"""Chooses what a page quotes: a definition, and facts that differ from each other."""

from dataclasses import dataclass

import polars as pl
from msgspec import Struct
from rapidfuzz import fuzz, process

from corpusmap_pipeline.stages.entity_pages.evidence import Evidence, best
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind
from corpusmap_pipeline.storage.sorting import positions
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import EXCERPTS


@dataclass(frozen=True)
class Tuning:
    offered: int = 10  # sentences among which a page's facts are chosen
    offered_to_a_model: int = 20
    facts: int = 4
    padded: int = 3  # facts up to which a page takes passing mentions
    least: float = 1.0  # the score of a sentence that is worth quoting
    least_definition: float = 4.4
    alike: int = 70  # per cent of similarity at which two facts are one


TUNING = Tuning()


class Fact(Struct, frozen=True):
    text: str
    doc: int
    path: str
    line: int
    page: str | None  # such as "page 3"
    day: str
    speaker: str | None
    defines: bool  # it may stand as the overview
    is_passing: bool  # it names the entity, but tells of something else
    said: str  # a model's words for it; may be empty


class Chosen(Struct, frozen=True):
    overview: Fact | None = None
    facts: list[Fact] = []  # the best first


def excerpts(staging: Staging, evidence: Evidence, some: pl.DataFrame) -> pl.DataFrame:
    """Those of some entities, with their documents' `path`, `title` and `order`."""
    ids = some.select("entity_id", "entity")
    places = evidence.documents.select("order", "path", "title", first_line="line")
    read = staging.scan(EXCERPTS).filter(pl.col("entity_id").is_in(ids["entity_id"].implode()))
    rows = read.collect().join(ids, on="entity_id")
    return (
        rows.hstack(places[positions(evidence.documents["doc"], rows["doc"])])
        .join(
            evidence.entities.select(speaker_id="entity_id", speaker="name"), "speaker_id", "left"
        )
        .with_columns(line=pl.col("line") + pl.col("first_line"))
        .drop("entity_id", "speaker_id", "first_line")
    )


def offers(found: pl.DataFrame, most: int) -> pl.DataFrame:
    """Each entity's best sentences, the best first."""
    kind, score = pl.col("kind"), pl.col("score")
    sentences = found.filter(kind.is_in([Kind.DEFINITION, Kind.FACT, Kind.MENTION]))
    is_definition = kind == Kind.DEFINITION.value
    # The latest word counts for more.
    day = pl.col("day").str.to_date("%Y-%m-%d", strict=False).to_physical()
    age = (day.max().over("entity") - day).fill_null(365) / 365
    worth = (score + 1.2 * ~is_definition / (1 + age)).round(3)
    is_passing = kind == Kind.MENTION.value
    ranked = best(
        sentences.with_columns(worth=worth).filter(pl.col("worth") >= TUNING.least),
        most,
        *(is_passing, -pl.col("worth"), "order", "line", "text"),
    )
    return ranked.with_columns(
        defines=is_definition & (score >= TUNING.least_definition),
        is_passing=is_passing,
        said=pl.lit(""),
    )


def choose(offered: list[Fact], quoted: list[str]) -> Chosen:
    """The best definition, and then the best facts that are unlike it and what is `quoted`."""
    overview = next((fact for fact in offered if fact.defines), None)
    seen = [*quoted, overview.text] if overview else list(quoted)
    facts: list[Fact] = []
    for fact in offered:
        room = (0 if overview else TUNING.padded) if fact.is_passing else TUNING.facts
        # A page needs few definitions.
        repeats = fact.defines and sum(each.defines for each in facts) > 1
        if len(facts) >= room or repeats:
            continue
        if not process.extractOne(fact.text, seen, scorer=fuzz.ratio, score_cutoff=TUNING.alike):
            facts.append(fact)
            seen.append(fact.text)
    return Chosen(overview, facts)
