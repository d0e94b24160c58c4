"""Tests of a sentence's wording. Each needs the columns that `sentences.worded` adds."""

import polars as pl

from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.stages.entity_pages.excerpts.wording import patterns

IS_SPOKEN = pl.col("kind") == SectionKind.TURN.value
# `words.yaml` has the words of these languages. In others they mean other things, as "i" does.
IS_PARSED = pl.col("language").is_in(["", "en", "de"])


def has(pattern: str) -> pl.Expr:
    """Whether some whole words match."""
    return pl.col("words").str.contains(f" (?:{pattern}) ")


def opens_with(pattern: str) -> pl.Expr:
    return pl.col("words").str.contains(f"^ (?:{pattern}) ")


def plainness() -> pl.Expr:
    """How plain and firm a statement it is: 0 at best."""
    known = patterns()
    return -(
        1.2 * has(known.hedges)
        + 1.2 * has(known.personal)
        + 1.2 * opens_with(known.leaning)
        + 1.2 * IS_SPOKEN
        + 0.6 * has(known.reservations)
        + 0.7 * has("will")  # a plan is worth less than what is so
        + 0.6 * ~pl.col("text").str.contains(r"[.。]\W?$")
        + 1.0 * (pl.col("length") < 7)
        + 0.05 * (pl.col("length") - 26.0).clip(0)
        + 0.3 * pl.col("text").str.count_matches("[(:;`]").clip(0, 4)
    )


def is_change() -> pl.Expr:
    """Whether it tells of a decision, or of a change of state."""
    return has(patterns().changes)


def is_undatable() -> pl.Expr:
    """Whether it holds only for a time, and nothing says when that was."""
    return (pl.col("day") == "") & has(patterns().moments)


def stands_alone(opens: pl.Expr, is_clause: pl.Expr) -> pl.Expr:
    """Whether a reader who has not seen its surroundings can follow it, and take it as meant.

    `opens` is whether the entity's name comes first, so that a later pronoun can stand for it.
    `is_clause` is whether the sentence is known to have a subject and a verb.
    """
    known, text = patterns(), pl.col("text")
    opens_badly = opens_with(f"{known.leaning}|{known.orders}|{known.verbs}|[a-z]+(?:ed|ing)")
    is_fragment = (~opens & (opens_badly | text.str.contains(r"^[\p{Ll}\W]"))) | opens_with(
        "for example|in addition|in fact|in theory"
    )
    is_infinitive = (pl.col("language") == "de") & ~text.str.contains(" [a-zäöüß]+(?:t|te|en) .* ")
    has_verb = has(f"{known.verbs}|{known.changes}|we|[a-z]{{2,}}ed") & text.str.contains(
        r"[.。]\W?$"
    )
    has_verb |= (pl.col("language") != "en") & text.str.contains("[.。]$") & ~is_infinitive
    is_remark = has(f"{known.personal}|{known.casual}|{known.hedges}") & IS_PARSED
    is_remark |= text.str.contains(
        r"!\W?$|[;:] .*[;:] |; [^.]*$|[-=]>|^[^ ]+(?: [^ ]+){0,3}: |(?:^|[ (])[#_]"
    )
    # A pronoun that comes before any other noun has its referent in an earlier sentence.
    is_early = opens_with(f"(?:[^ ]+ +){{2,4}}{known.objects}")
    leans = pl.when(opens).then(is_early).otherwise(has(known.pronouns)) | has(known.pointing)
    leans |= text.str.contains(r" (?:of|for|with|to|on|in|about|do|does|did) that(?:\W?$|,)")
    return (
        (is_clause | has_verb)
        & ~(is_fragment | is_remark | (leans & IS_PARSED) | is_undatable())
        & (pl.col("length") <= 42)
    )
