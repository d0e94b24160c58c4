"""Sentences that say what an entity is by their place, though they may not name it."""

import polars as pl

from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.stages.entity_pages.evidence import SUBJECT
from corpusmap_pipeline.stages.entity_pages.excerpts import sentences, style
from corpusmap_pipeline.stages.entity_pages.excerpts.wording import patterns

LEAD = 600  # characters within which a document or a section says what it is about
_PROSE = pl.col("kind").is_in([SectionKind.TEXT.value, SectionKind.HEADING.value])


def of_documents(cut: pl.DataFrame, own: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """The sentence in which an entity's own document says what it is about."""
    known = patterns()
    is_summary = pl.col("topic").str.contains(f"^(?i:{known.summaries})$")
    is_first = (pl.col("start") - pl.col("section") < 400) & (pl.col("start") < LEAD)
    openings = cut.join(own, on="doc", how="semi").filter(
        _PROSE, "opens_paragraph", ~pl.col("is_item"), is_summary | is_first
    )
    found = (
        sentences.quotable(sentences.as_read(openings))
        .filter(
            pl.col("text").str.contains(r"^\P{Ll}"),
            pl.col("length") >= 7,
            ~style.opens_with(known.leaning) | style.opens_with("this"),
        )
        .sort(~is_summary, "start")
        .unique("doc", keep="first")
    )
    defines = pl.col("text").str.contains(
        rf"^(?:This |(?:[^,(]+,? ?){{1,2}}(?:\(.*\),? )?{known.defining} )"
    )
    is_named = pl.col("text").str.contains(pl.col("surface"), literal=True).fill_null(False)
    is_named &= pl.col("is_written") & ~pl.col("is_numbered")
    is_named &= ~style.has(f"{known.pointing}|{known.personal}") & ~style.opens_with(known.orders)
    # A ticket opens with its matter. Another page may open with anything.
    tells = ~pl.col("is_person") & (
        (is_summary & ~style.opens_with("we|wir")) | pl.col("is_numbered") | is_named
    )
    naming = spans.filter(rank=SUBJECT).select("entity_id", "doc", "surface").unique()
    return (
        own.drop("day")
        .join(found, on="doc")
        .join(naming, on=["entity_id", "doc"], how="left")
        .filter(tells | (defines & ~style.opens_with("dies|we|wir")))
        .filter(pl.col("is_numbered") | ~style.is_undatable())
        .with_columns(score=5.4 + 3.5 * is_summary + style.plainness())
    )


def of_entries(cut: pl.DataFrame, headings: pl.DataFrame, things: pl.DataFrame) -> pl.DataFrame:
    """In a glossary, a gloss follows a heading or a table's first cell that is the name alone."""
    is_whole = pl.col("topic").str.len_chars() <= pl.col("surface").str.len_chars() + 2
    headed = headings.filter(is_whole, ~pl.col("is_person")).select(
        "entity_id", "doc", start=pl.col("start") + pl.col("topic").str.len_chars()
    )
    cells = things.filter(
        pl.col("before") == "", pl.col("after") == "", ~pl.col("opens_paragraph")
    ).select("entity_id", "doc", start="end")
    following = cut.filter("is_written", pl.col("day") == "", ~pl.col("is_item")).sort(
        "doc", "start"
    )
    glosses = (
        pl.concat([headed, cells])
        .sort("doc", "start")
        .join_asof(
            following,
            on="start",
            by="doc",
            strategy="forward",
            tolerance=10,
            check_sortedness=False,
        )
        .drop_nulls("raw")
        .pipe(sentences.as_read)
    )
    opens = pl.col("text").str.contains(f"^{patterns().gloss}")
    is_phrase = ~pl.col("text").str.contains(rf"^[^,(]*? {patterns().verbs} ") | pl.col(
        "text"
    ).str.contains(r"^(?:[^ ]+ ){2,6}(?:that|which|who) ")
    return (
        sentences.quotable(glosses.filter(opens, is_phrase))
        .filter(~style.has(patterns().pointing), ~style.has(patterns().personal))
        .with_columns(score=5.0 + style.plainness())
    )


def of_answers(cut: pl.DataFrame, headings: pl.DataFrame) -> pl.DataFrame:
    """The first sentence under a heading such as "What is Heron?"."""
    rest = _without_name()
    asked = headings.filter(rest.str.contains(f"^(?i:{patterns().questions})\\W*$"))
    names_it = pl.col("words").str.contains(pl.col("surface").str.to_lowercase(), literal=True)
    names_it |= style.opens_with("an?|it is|eine?")
    firsts = cut.filter("is_written", "opens_paragraph").unique(["doc", "section"], keep="first")
    answers = asked.select("entity_id", "doc", "section", "surface").join(
        firsts, on=["doc", "section"]
    )
    return (
        sentences.quotable(sentences.as_read(answers))
        .filter(pl.col("length") >= 7, ~style.has(patterns().pointing), names_it)
        .with_columns(score=9.0 + style.plainness())
    )


def _without_name() -> pl.Expr:
    """A heading, with "X" in place of the name."""
    around = pl.col("topic").str.splitn(pl.col("surface"), 2).struct
    return around[0] + "X" + around[1].str.strip_prefix("s")


def of_speakers(cut: pl.DataFrame) -> pl.DataFrame:
    """Where someone gives their own job: "I am the maintainer of the billing service"."""
    known = patterns()
    said = cut.drop_nulls("speaker_id").filter(
        pl.col("raw").str.contains(rf"^\s*(?:\*\*.*\*\*:? )?{known.introductions} ")
    )
    job = (
        rf"^{known.introductions} (?:also )?{known.articles} (?:[^ ]+ ){{0,3}}(?i-u:{known.jobs})\W"
    )
    return (
        sentences.quotable(sentences.as_read(said))
        .filter(
            pl.col("text").str.contains(job),
            ~style.has(f"(?:{known.pointing}|{known.hedges}|not|but|so|new)"),
        )
        .with_columns(entity_id="speaker_id", score=5.0 + style.plainness())
    )
