"""The sections and documents that are about a thing, and the sentence that ends each of them."""

import polars as pl

from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PATH_SEPARATOR
from corpusmap_pipeline.stages.entity_pages.evidence import SUBJECT
from corpusmap_pipeline.stages.entity_pages.excerpts import sentences, style
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind
from corpusmap_pipeline.stages.entity_pages.excerpts.wording import patterns
from corpusmap_pipeline.stages.relations.lines import starts_run
from corpusmap_pipeline.storage.parts import among
from corpusmap_pipeline.storage.stretches import in_order, located

LEAST = 0.6  # the score of a sentence that is worth quoting as an outcome
DEEPEST = 6  # levels of heading
END = 2**32 - 1


def headings(sections: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """The sections whose heading names an entity. `end` takes in their subsections and turns."""
    depth = pl.col("heading").str.count_matches(PATH_SEPARATOR, literal=True).clip(0, DEEPEST - 1)
    last = starts_run("doc").shift(-1, fill_value=True)

    def closed_at(level: int) -> pl.Expr:
        following = pl.when(depth.shift(-1) <= level).then(pl.col("start").shift(-1))
        return pl.when(depth == level).then(
            pl.when(last).then(END).otherwise(following).backward_fill()
        )

    headed = sections.filter(kind=SectionKind.HEADING.value).select(
        *("doc", "start", "line", "day", "topic", "is_evidence"),
        section="start",
        end=pl.coalesce(map(closed_at, range(DEEPEST))).cast(pl.UInt32),
    )
    return (
        in_order(located(spans, headed).drop_nulls("section"))
        .filter(pl.col("start") - pl.col("section") < pl.col("topic").str.len_chars() + 8)
        .filter("is_evidence", pl.col("topic").str.contains(pl.col("surface"), literal=True))
        .with_columns(start="section")
        .unique(["entity_id", "doc", "start"], keep="first", maintain_order=True)
    )


def described(headed: pl.DataFrame) -> pl.DataFrame:
    """With each section's length as `score`, and as `detail` the title in "RFC 12: Bulk export"."""
    around = pl.col("topic").str.splitn(pl.col("surface"), 2).struct
    after = pl.when(pl.col("is_numbered"), ~around[0].str.contains(r"\p{L}")).then(around[1])
    title = after.str.extract(
        r"^\s?(?:[:(]|[-–—] )\s*(\p{Lu}[\w'’-]*(?: \w[\w'’./-]*)+) ?(?:$|[-()\[#])"
    )
    length = (pl.col("end") - pl.col("start")).clip(0, 20_000)
    return headed.with_columns(text="topic", detail=title, score=length)


def stretches(headed: pl.DataFrame, subjects: pl.DataFrame) -> pl.DataFrame:
    """The dated documents that are about a thing, and the dated sections of other documents."""
    whole = subjects.select(
        *("entity_id", "doc", "day", "is_person"),
        topic=pl.lit(None, pl.String),
        start=pl.lit(0, pl.UInt32),
        end=pl.lit(END, pl.UInt32),
        is_own=pl.col("rank") == SUBJECT,
        is_whole=True,
    )
    parts = headed.join(whole, on=["entity_id", "doc"], how="anti")
    parts = parts.with_columns(is_own=False, is_whole=False).select(whole.columns)
    return pl.concat([whole, parts]).filter(pl.col("day") != "", ~pl.col("is_person"))


def outcomes(cut: pl.DataFrame, episodes: pl.DataFrame, stated: pl.DataFrame) -> pl.DataFrame:
    """The sentence that best tells each episode's end. `stated` has the facts of each entity."""
    known = patterns()
    label = rf"^[\s*_-]*(?i:{known.conclusions})[ \d.*]*:"
    concludes = sentences.under_conclusion() | pl.col("raw").str.contains(label)
    is_comment = pl.col("kind").is_in([SectionKind.COMMENT.value, SectionKind.TURN.value])
    is_last_word = is_comment & among(episodes.filter("is_own")["doc"])
    changes = stated.filter("changes", is_a=Kind.FACT.value).select(
        "entity_id", "doc", "start", names_it=True
    )
    endings = (
        cut.filter(among(episodes["doc"]))
        .with_columns(concludes=concludes)
        .join(changes.select("doc", "start", is_fact=True).unique(), ["doc", "start"], "left")
        .filter(pl.col("concludes") | is_last_word | pl.col("is_fact"))
    )
    telling = (
        sentences.quotable(sentences.as_read(endings))
        .filter(
            pl.col("text").str.contains(r"^\P{Ll}") | pl.col("is_fact"),
            ~style.has(f"{known.casual}|{known.pointing}"),
            sentences.under_conclusion() | (pl.col("length") >= 6) | pl.col("is_fact"),
        )
        .with_columns(changes=style.is_change(), plainness=style.plainness())
    )
    spans = episodes.select(
        "entity_id", "doc", "is_own", "is_whole", opens="start", closes="end", title="topic"
    )
    names_it = pl.col("names_it").fill_null(False)
    episode = "entity_id", "doc", "opens"
    lateness = (pl.col("start").rank() / pl.len()).over(episode)
    # In a document that is not its own, any other sentence may tell of something else.
    is_told = names_it | (pl.col("concludes") & ~pl.col("is_whole"))
    return (
        _inside(spans, telling)
        .join(changes, on=["entity_id", "doc", "start"], how="left")
        .filter(pl.when("is_own").then(is_comment).otherwise(is_told))
        .with_columns(
            topic="title",
            score=pl.col("plainness")
            + 3.5 * pl.col("concludes")
            + 0.8 * pl.col("changes")
            + 0.6 * names_it
            # A discussion ends in its outcome, and a conclusion opens with it.
            + (0.6 + 1.0 * pl.col("is_own") - 1.6 * pl.col("concludes")) * lateness,
        )
        .filter(pl.col("score") >= LEAST)
        .sort(-pl.col("score"), "start")
        .unique(episode, keep="first", maintain_order=True)
    )


def _inside(spans: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """Each span with each sentence that starts in it, without pairing all of a document's."""
    numbered = found.sort("doc", "start").with_row_index("row")
    places = numbered.select("doc", "start", "row")
    for edge in "opens", "closes":
        spans = spans.sort("doc", edge).join_asof(
            places.rename({"start": edge, "row": f"{edge}_row"}),
            on=edge,
            by="doc",
            strategy="forward" if edge == "opens" else "backward",
            check_sortedness=False,
        )
    rows = pl.int_ranges("opens_row", pl.col("closes_row") + 1, dtype=pl.UInt32)
    paired = spans.with_columns(row=rows).explode("row").join(numbered.drop("doc"), on="row")
    return paired.filter(pl.col("start") < pl.col("closes"))
