"""Takes every kind of excerpt from a batch of documents."""

from dataclasses import dataclass

import polars as pl

from corpusmap_pipeline.resolution.catalog import descriptors
from corpusmap_pipeline.resolution.catalog.typing import WEAK_NOUNS
from corpusmap_pipeline.stages.entity_pages.evidence import ABOUT, IS_ATTENDANCE, SUBJECT
from corpusmap_pipeline.stages.entity_pages.excerpts import episodes, leads, sentences, statements
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind, rows
from corpusmap_pipeline.stages.entity_pages.excerpts.style import IS_SPOKEN
from corpusmap_pipeline.stages.entity_pages.excerpts.wording import patterns
from corpusmap_pipeline.storage.stretches import in_order, located

OPENING = 20_000  # characters within which a document says what it is about
MOST_OF_A_KIND = 3  # for one entity from one document
_GOES_ON = r"^(?:[-/_.][A-Za-z0-9]|s?[A-Za-rt-z0-9])"


@dataclass(frozen=True)
class Batch:
    texts: pl.DataFrame
    sections: pl.DataFrame  # in order
    spans: (
        pl.DataFrame
    )  # the names in the text, each with its entity's traits and its link's `rank`
    links: pl.DataFrame  # with the same traits


def excerpts(batch: Batch) -> pl.DataFrame:
    headings = episodes.headings(batch.sections, batch.spans)
    stretches = episodes.stretches(headings, batch.links.filter(pl.col("rank") <= ABOUT))
    own = batch.links.filter(rank=SUBJECT)
    # These are read whole, and not only where they name an entity.
    searched = pl.concat(
        [
            own.select("doc", start=pl.lit(0, pl.UInt32), end=pl.lit(OPENING, pl.UInt32)),
            stretches.filter(pl.col("is_own") | ~pl.col("is_whole")).select("doc", "start", "end"),
            headings.select("doc", "start", end=pl.col("start") + leads.LEAD),
        ]
    )
    wanted = pl.concat([searched, batch.spans.select("doc", "start", end=pl.col("start") + 1)])
    cut = sentences.cut(batch.texts, batch.sections, wanted)
    cut = cut.filter(~pl.col("topic").str.contains(f"^(?i:{patterns().specimens})\\W*$"))
    named = _named(cut, pl.concat([batch.spans, _unlinked(cut, batch.links, batch.spans)]))
    things = named.filter(~pl.col("is_person"))

    whole = named.filter(
        ~pl.col("before").str.contains("[A-Za-z0-9_/.-]$"), ~pl.col("after").str.contains(_GOES_ON)
    )
    stated = statements.about(whole)
    quotations = pl.concat(
        [
            rows(stated, pl.col("is_a")),
            rows(leads.of_documents(cut, own, batch.spans), Kind.DEFINITION),
            rows(leads.of_entries(cut, headings, things), Kind.DEFINITION),
            rows(leads.of_answers(cut, headings), Kind.DEFINITION),
            rows(leads.of_speakers(cut), Kind.FACT),
        ]
    )
    best = quotations.sort(-pl.col("score"), "line", "text", "kind").unique(
        ["doc", "entity_id", "text"], keep="first", maintain_order=True
    )
    return pl.concat(
        [
            best.filter(pl.int_range(pl.len()).over("doc", "entity_id", "kind") < MOST_OF_A_KIND),
            rows(episodes.outcomes(cut, stretches, stated), Kind.OUTCOME),
            rows(episodes.described(headings), Kind.HEADING),
            rows(_descriptors(things), Kind.DESCRIPTOR),
            rows(_titles(things), Kind.TITLE),
            rows(_listings(whole), Kind.LISTING),
        ]
    )


def _unlinked(cut: pl.DataFrame, links: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """Spans for "Woodpecker is ...". A capital shows nothing there, so the name is not linked.

    In a document that names the entity elsewhere, the verb leaves little doubt.
    """
    surface = pl.col("raw").str.extract(r"^\s*([A-Za-z]+) (?:is|was|has|ist|war) ")
    openings = cut.select("doc", "start", surface=surface).drop_nulls()
    openings = openings.join(spans, on=["doc", "start"], how="anti")
    things = links.filter(~pl.col("is_person")).with_columns(word=pl.col("name").str.to_lowercase())
    folded = openings.with_columns(word=pl.col("surface").str.to_lowercase())
    return folded.join(things, on=["doc", "word"]).select(spans.columns)


def _named(cut: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """Each sentence with each entity that it names, and its text `before` and `after` the name."""
    places = cut.select("doc", "start", "end").with_row_index("sentence")
    pairs = (
        located(in_order(spans), places)
        .filter(pl.col("start") < pl.col("end"))
        .unique(["entity_id", "sentence"], keep="first", maintain_order=True)
        .drop("doc", "start", "end")
    )
    read = cut[pairs["sentence"].rle().struct["value"]].pipe(sentences.as_read)
    around = pl.col("text").str.splitn(pl.col("surface"), 2)
    return (
        pairs.hstack(read[pairs["sentence"].rle_id()])
        .with_columns(
            around=around.struct.rename_fields(["before", "after"]), names=pl.len().over("sentence")
        )
        .unnest("around")
        .drop_nulls("after")
    )


def _descriptors(things: pl.DataFrame) -> pl.DataFrame:
    found = descriptors.find(things.filter(~pl.col("before").str.contains("[A-Za-z0-9_.-]$")))
    is_definition = pl.col("pattern") == descriptors.Pattern.DEFINITION.value
    is_compound = pl.col("pattern") == descriptors.Pattern.COMPOUND.value
    # An "FTP client" is not FTP.
    is_short = pl.col("surface").str.contains("^[A-Z0-9]+$|[A-Z]{3}$") & ~pl.col("noun").is_in(
        WEAK_NOUNS
    )
    words = pl.col("phrase").str.count_matches("[ -]") + 1
    # "Tools such as X" is shown as "tool".
    singular = pl.col("phrase").str.replace(r"ies$", "y").str.replace(r"([^su])s$", "$1")
    return (
        found.filter(~IS_SPOKEN | ~is_definition)
        .filter(~pl.col("text").str.ends_with("?"), ~(is_compound & is_short))
        .with_columns(
            text=pl.when(is_compound).then("phrase").otherwise(singular),
            detail="noun",
            score=pl.when(is_compound)
            .then(0.5 + 1.5 * pl.col("phrase").str.contains(r"\)| [A-Z]{2,5} "))
            .otherwise(words.clip(1, 2) + (is_definition & (words > 1))),
        )
        .sort("line", "start", "text")
        .unique(["doc", "entity_id", "text"], keep="first", maintain_order=True)
    )


def _titles(things: pl.DataFrame) -> pl.DataFrame:
    """The words after a number: "RFC 12: Bulk export", "RFC 12, bulk export,"."""
    word = "[A-Za-z][A-Za-z0-9/-]*"
    title = rf"^(?:(?:: | [-–—] | \()([A-Z][A-Za-z-]*(?: {word}){{1,7}})(?:$|\)| [(-])"
    title += rf"|, ((?:[a-z]+-[a-z]+|{word} {word})(?: {word}){{0,3}})[,.](?: |$))"
    found = pl.col("after").str.extract_groups(title).struct
    is_clause = pl.col("detail").str.contains(f"^(?:and|or|but|which|so) | {patterns().verbs} ")
    titled = things.filter("is_numbered").with_columns(detail=pl.coalesce(found[0], found[1]))
    return titled.filter(~is_clause).with_columns(text=None)


def _listings(named: pl.DataFrame) -> pl.DataFrame:
    """In a reference page, a list of bare names says something of each by its heading."""
    entries = named.filter(
        "is_item",
        "is_written",
        pl.col("day") == "",
        pl.col("before").is_in(["", "@"]),
        pl.col("after") == "",
    )
    return (
        entries.filter(pl.col("topic") != "", ~IS_ATTENDANCE)
        .with_columns(text="topic")
        .unique(["doc", "entity_id", "text"], keep="first", maintain_order=True)
    )
