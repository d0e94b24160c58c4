"""The sections and records that are about an entity, and how each of them ended."""

from collections import defaultdict

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PATH_SEPARATOR
from corpusmap_pipeline.stages.entity_pages import facts
from corpusmap_pipeline.stages.entity_pages.evidence import (
    ABOUT,
    NUMBERED,
    SUBJECT,
    Evidence,
    best,
    by_entity,
)
from corpusmap_pipeline.stages.entity_pages.sentences import under_conclusion
from corpusmap_pipeline.stages.entity_pages.wording import patterns
from corpusmap_pipeline.stages.relations import vocabulary
from corpusmap_pipeline.stages.relations.lines import starts_run

LATEST, LONGEST = 6, 6  # episodes read for being recent, and for being long
SHOWN = 4
LEAST = 0.6  # the score of a sentence that is worth quoting as an outcome
DEEPEST = 6  # levels of heading
END = 2**32 - 1


class Event(Struct, frozen=True):
    day: str
    title: str
    path: str
    line: int
    page: str
    text: str  # the outcome: a sentence, or a record's state
    is_quotation: bool
    speaker: str


def headed(evidence: Evidence) -> pl.DataFrame:
    """The sections whose heading names an entity. `end` takes in their subsections and turns."""
    depth = pl.col("heading").str.count_matches(PATH_SEPARATOR, literal=True).clip(0, DEEPEST - 1)
    last = starts_run("doc").shift(-1, fill_value=True)

    def closed_at(level: int) -> pl.Expr:
        following = pl.when(depth.shift(-1) <= level).then(pl.col("start").shift(-1))
        return pl.when(depth == level).then(
            pl.when(last).then(END).otherwise(following).backward_fill()
        )

    headings = evidence.sections.filter(kind=SectionKind.HEADING.value).select(
        *("doc", "line", "day", "topic"),
        section="start",
        end=pl.coalesce(map(closed_at, range(DEEPEST))).cast(pl.UInt32),
    )
    return (
        evidence.spans.join(headings, on=["doc", "section"])
        .filter(
            pl.col("start") - pl.col("section") < pl.col("topic").str.len_chars() + 8,
            pl.col("topic").str.contains(pl.col("surface"), literal=True),
        )
        .sort("start")
        .select("entity", "doc", "order", "line", "day", "topic", "end", "surface", start="section")
        .unique(["entity", "doc", "start"], keep="first")
    )


def titles(evidence: Evidence, headings: pl.DataFrame) -> dict[int, str]:
    """What the headings of two or more documents put after a number: "RFC 12: Bulk export"."""
    numbered = evidence.entities.filter(pl.col("name").str.contains(NUMBERED))
    around = pl.col("topic").str.splitn(pl.col("surface"), 2).struct
    after = pl.when(~around[0].str.contains(r"\p{L}")).then(around[1])
    title = after.str.extract(
        r"^\s?(?:[:(]|[-–—] )\s*(\p{Lu}[\w'’-]*(?: \w[\w'’./-]*)+) ?(?:$|[-()\[#])"
    )
    agreed = (
        headings.join(numbered, on="entity", how="semi")
        .with_columns(title=title)
        .drop_nulls("title")
        .group_by("entity", folded=pl.col("title").str.to_lowercase())
        .agg(pl.col("title").min(), units=pl.col("order").n_unique().cast(pl.Int64))
        .filter(pl.col("units") > 1)
    )
    return dict(best(agreed, 1, -pl.col("units"), "title").select("entity", "title").iter_rows())


def episodes(evidence: Evidence, headings: pl.DataFrame) -> pl.DataFrame:
    """Each thing's latest and longest dated sections, or documents where they are about it."""
    documents = evidence.documents.select("doc", "line", "day", "lines", topic="title")
    whole = (
        evidence.links.filter(pl.col("rank") <= ABOUT)
        .join(documents, on="doc")
        .select(
            *("entity", "doc", "order", "line", "day", "topic"),
            end=pl.lit(END, pl.UInt32),
            start=pl.lit(0, pl.UInt32),
            is_own=pl.col("rank") == SUBJECT,
            is_whole=True,
            extent=pl.col("lines").cast(pl.Int64) * 60,
        )
    )
    parts = (
        headings.drop("surface")
        .join(whole, on=["entity", "doc"], how="anti")
        .with_columns(
            is_own=False,
            is_whole=False,
            extent=(pl.col("end").cast(pl.Int64) - pl.col("start")).clip(0, 20_000),
        )
    )
    things = evidence.entities.filter(~pl.col("is_person"))
    dated = pl.concat([whole, parts]).filter(pl.col("day") != "").join(things, "entity", "semi")
    latest = best(dated, LATEST, ~pl.col("is_own"), "order", -pl.col("line").cast(pl.Int64), "doc")
    longest = best(dated, LONGEST, -pl.col("extent"), "order", "line", "doc")
    return pl.concat([latest, longest]).unique().join(_states(evidence), on="doc", how="left")


def _states(evidence: Evidence) -> pl.DataFrame:
    """Each record's state, such as "Closed, Fixed"."""
    states = vocabulary.entries(vocabulary.words().states)
    return (
        evidence.relations.filter(pl.col("relation").is_in(states))
        .sort(pl.col("relation") != states[0], "line", "value")
        .group_by("doc")
        .agg(
            state=pl.col("value").unique(maintain_order=True).str.join(", "),
            state_line=pl.col("line").first(),
        )
    )


def outcomes(sentences: pl.DataFrame, read: pl.DataFrame, named: pl.DataFrame) -> pl.DataFrame:
    """The sentence that best tells each episode's end. `named` pairs entities and sentences."""
    labelled = rf"^(?i:{patterns().conclusions})[ \d.]*:"
    concludes = under_conclusion() | pl.col("text").str.contains(labelled)
    is_comment = pl.col("kind").is_in([SectionKind.COMMENT.value, facts.TURN])
    own = read.filter("is_own")["doc"].implode()
    telling = sentences.with_columns(
        concludes=concludes, changes=facts.is_change(), plainness=facts.plainness()
    ).filter(
        pl.col("concludes") | pl.col("changes") | (is_comment & pl.col("doc").is_in(own)),
        pl.col("text").str.contains(r"^\P{Ll}"),
        ~facts.is_casual(),
    )
    stretches = read.filter(pl.col("state").is_null() | pl.col("is_own")).select(
        "entity", "doc", "is_own", "is_whole", opens="start", closes="end", title="topic"
    )
    names_it = pl.col("names_it").fill_null(False)
    is_told = pl.col("concludes") | (pl.col("changes") & (pl.col("kind") != facts.TURN))
    episode = "entity", "doc", "opens"
    lateness = (pl.col("start").rank() / pl.len()).over(episode)
    return (
        _inside(stretches, telling)
        .join(
            named.filter(pl.col("is_written") | pl.col("opens")).select(
                "entity", "doc", "start", names_it=True
            ),
            on=["entity", "doc", "start"],
            how="left",
        )
        # In a whole document, and in talk, any sentence may tell of something else.
        .filter(
            pl.when("is_own").then(is_comment).otherwise(is_told & (names_it | ~pl.col("is_whole")))
        )
        .with_columns(
            score=pl.col("plainness")
            + 3.5 * pl.col("concludes")
            + 0.8 * pl.col("changes")
            + 0.6 * names_it
            # A discussion ends in its outcome, and a conclusion opens with it.
            + (0.6 + 1.0 * pl.col("is_own") - 1.6 * pl.col("concludes")) * lateness
        )
        .filter(pl.col("score") >= LEAST)
        .sort(-pl.col("score"), "start")
        .unique(episode, keep="first")
    )


def _inside(stretches: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Each stretch with each sentence that starts in it, without pairing all of a document's."""
    numbered = sentences.sort("doc", "start").with_row_index("row")
    places = numbered.select("doc", "start", "row")
    for edge in "opens", "closes":
        stretches = stretches.sort("doc", edge).join_asof(
            places.rename({"start": edge, "row": f"{edge}_row"}),
            on=edge,
            by="doc",
            strategy="forward" if edge == "opens" else "backward",
            check_sortedness=False,
        )
    rows = pl.int_ranges("opens_row", pl.col("closes_row") + 1, dtype=pl.UInt32)
    paired = stretches.with_columns(row=rows).explode("row").join(numbered.drop("doc"), on="row")
    return paired.filter(pl.col("start") < pl.col("closes"))


def events(read: pl.DataFrame, told: pl.DataFrame) -> defaultdict[int, list[Event]]:
    """Each entity's history, the latest first: its last episodes, and its first with an outcome."""
    columns = "entity", "order", *Event.__struct_fields__
    recorded = read.filter(pl.col("state").is_not_null(), ~pl.col("is_own")).with_columns(
        title="topic",
        line="state_line",
        text="state",
        is_quotation=False,
        page=pl.lit(""),
        speaker=pl.lit(""),
    )
    newest_first = (
        pl.concat([recorded.select(columns), told.with_columns(is_quotation=True).select(columns)])
        .sort("entity", "day", "path", "line", "title", "text", descending=True)
        .unique(["entity", "order"], keep="first", maintain_order=True)
        .unique(["entity", "title", "text"], keep="first", maintain_order=True)
    )
    place, count = pl.int_range(pl.len()).over("entity"), pl.len().over("entity")
    is_shown = (place < SHOWN - 2) | (place == count - 1) | (place == (count + SHOWN - 3) // 2)
    return by_entity(newest_first.filter(is_shown), Event)
