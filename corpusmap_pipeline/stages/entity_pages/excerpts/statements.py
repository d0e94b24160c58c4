"""Decides which of the sentences that name an entity tell of it, and what each is worth."""

from dataclasses import dataclass

import polars as pl

from corpusmap_pipeline.resolution.catalog import descriptors
from corpusmap_pipeline.stages.entity_pages.evidence import ABOUT, SUBJECT
from corpusmap_pipeline.stages.entity_pages.excerpts import grammar, sentences, style
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind
from corpusmap_pipeline.stages.entity_pages.excerpts.style import IS_SPOKEN, has
from corpusmap_pipeline.stages.entity_pages.excerpts.wording import patterns


@dataclass(frozen=True)
class Tuning:
    """What each finding adds to a sentence's score."""

    base: float = 1.2
    subject: float = 1.3
    defined: float = 3.2  # "X is a ..."
    apposed: float = 2.9  # "X, a ...,"
    purpose: float = 2.2  # "X is meant to ..."
    described: float = 1.2  # "X provides ..."
    own_document: float = 0.4  # the share by which those four count for more there
    classifies: float = 1.2
    change: float = 1.2
    written: float = 0.4
    about: float = 0.5
    name: float = 0.3  # for each of up to three entities that it names
    least: float = 0.4  # the score of a sentence that is worth keeping


TUNING = Tuning()
_REST, _LENGTH = pl.col("rest"), pl.col("length")
_IS_PERSON, _IS_SUBJECT = pl.col("is_person"), pl.col("is_subject")
_IS_REFERENCE = pl.col("is_written") & (pl.col("day") == "")  # such as a handbook's page


def about(named: pl.DataFrame) -> pl.DataFrame:
    """The rows whose sentence tells of their entity, with its `score`. `is_a` is its `Kind`."""
    promising = named.with_columns(opens=grammar.opens()).filter(_is_promising())
    # Few tell anything even if they are fit to quote and stand alone, which are slow to test.
    parsed = grammar.parse(sentences.worded(promising)).with_columns(is_alone=True)
    stands_alone = style.stands_alone(pl.col("opens"), _IS_SUBJECT | pl.col("is_apposed"))
    return (
        sentences.quotable(parsed.filter(_kind().is_not_null()))
        .with_columns(is_alone=stands_alone & ~IS_SPOKEN)
        .with_columns(is_a=_kind())
        .drop_nulls("is_a")
        .with_columns(score=_score())
        .filter(pl.col("score") > TUNING.least)
    )


def _kind() -> pl.Expr:
    """Null for a sentence that tells nothing. None tells less because it `is_alone`."""
    is_alone = pl.col("is_alone")
    is_fact = pl.when(_IS_PERSON).then(_is_deed()).otherwise(_is_fact())
    is_mention = pl.when(_IS_PERSON).then(_is_view()).otherwise(_is_mention())
    # Where the verbs are unknown, a sentence that opens with the name is the likeliest to tell.
    is_mention |= ~style.IS_PARSED & pl.col("opens") & (_LENGTH >= 6)
    return (
        pl.when(_defines())
        .then(pl.lit(Kind.DEFINITION.value))
        .when(is_alone & is_fact)
        .then(pl.lit(Kind.FACT.value))
        .when(is_alone & is_mention & pl.col("text").str.contains(r"[.。]\W?$"))
        .then(pl.lit(Kind.MENTION.value))
    )


def _is_promising() -> pl.Expr:
    """A quick test that spares most sentences the slow ones."""
    known = patterns()
    changes = pl.col("before").str.contains(f" {known.changes} (?:[^ ]+ ){{0,3}}$")
    is_changed = rf" {known.verbs} (?:[^ ]+ ){{0,6}}{known.changes}"
    goes_on = rf"^\W?(?: \([^()]*\))?(?:, (?:an?|eine?|which)|{is_changed})(?:\W|$)"
    in_passing = pl.col("is_scarce") | (pl.col("is_rare") & _IS_REFERENCE)
    tells = changes | pl.col("after").str.contains(goes_on) | in_passing
    return pl.col("opens") | (tells & ~IS_SPOKEN)


def _defines() -> pl.Expr:
    known = patterns()
    is_plain = ~has(f"{known.pointing}|{known.casual}") | pl.col("is_alone")
    is_relative = pl.col("is_relative") & is_plain & ~IS_SPOKEN & ~style.opens_with(known.leaning)
    is_described = pl.col("is_described") & ~has(f"{known.reservations}|will")
    explains = (pl.any_horizontal("is_apposed", "has_purpose") | is_described) & pl.col("is_alone")
    return (pl.col("is_defined") & ~has(known.pointing)) | (~_IS_PERSON & (explains | is_relative))


def _is_fact() -> pl.Expr:
    """Whether it says what became of a thing, or something of it that stays true."""
    known = patterns()
    is_lasting = (
        _REST.str.contains(f"^ (?:also |now )?(?:{known.workings}|{known.describing}) ")
        | _IS_REFERENCE
    )
    is_lasting &= ~_REST.str.contains("^ is not ")
    is_firm = ~has("will") & pl.col("text").str.contains(r"[.。]\W?$")
    is_lasting &= is_firm | pl.col("is_rare")
    # An undated list of changes is mostly a plan.
    is_news = pl.col("changes") & (~_IS_REFERENCE | (_IS_SUBJECT & is_firm) | pl.col("is_rare"))
    # Nobody writes a ticket's number in passing, and a dated word on it is its progress.
    is_progress = pl.col("is_numbered") & pl.col("is_scarce") & (pl.col("day") != "")
    return (_IS_SUBJECT & is_lasting) | ((is_news | is_progress) & ~_is_incidental())


def _is_incidental() -> pl.Expr:
    """Whether the name is one of a list, or stands in brackets or before another noun."""
    is_listed = pl.col("before").str.contains(r"(?:,|/| and) $|\([^()]*$")
    is_listed |= _REST.str.contains("^(?:, [A-Z]|/| and [A-Z])")
    is_subject = _IS_SUBJECT | pl.col("before").str.ends_with(" that ")
    return ~is_subject & (is_listed | pl.col("is_modifier"))


def _is_mention() -> pl.Expr:
    """The fewer documents a thing has, the less a sentence must say of it to be worth a place."""
    known = patterns()
    # What a thing is holds for a while. What it did on one day seldom matters.
    is_state = _REST.str.contains("^ is (?:[a-z]+ly )?[a-z-]+ ") & ~_REST.str.contains(
        "^ is (?:[a-z]+ly )?(?:[a-z]+ing|on|in|still|now|one|about) "
    )
    is_statement = _IS_SUBJECT & is_state & (_LENGTH >= 8) & ~has(known.reservations)
    in_passing = pl.col("is_rare") & _IS_REFERENCE & (_LENGTH >= 8)
    in_passing |= pl.col("is_scarce") & (_LENGTH >= 5)
    return (is_statement | in_passing) & ~_is_incidental() & ~has(known.sayings)


def _is_deed() -> pl.Expr:
    """Whether it says what a person is, leads or has made."""
    known = patterns()
    # German puts the participle last.
    did = rf"^ (?:(?:[a-z]+ ){{0,2}}|hat [^,;]* |wurde [^,;]* ){known.deeds}(?:\W|$)"
    is_described = _IS_REFERENCE & pl.col("surface").str.contains(" ", literal=True)
    acts = _IS_SUBJECT & (_REST.str.contains(did) | pl.col("changes") | is_described)
    is_reported = _REST.str.contains(f"^ (?:[a-z]+ )?{known.sayings}[ ,]")
    is_hailed = pl.col("surface").str.starts_with("@") | pl.col("before").str.ends_with("@")
    acts &= ~is_reported & (pl.col("is_written") | ~is_hailed) & (_LENGTH >= 6)
    acts &= pl.col("text").str.ends_with(".")
    return acts | (pl.col("is_apposed") & has(known.jobs))


def _is_view() -> pl.Expr:
    """Whether minutes report what a person said or did about another entity."""
    is_view = _IS_SUBJECT & (pl.col("names") > 1) & (_LENGTH >= 10)
    is_view &= ~_REST.str.contains("^ (?:also )?(?:agree|encourage)")  # with what went before
    is_view &= _REST.str.contains(f"^ (?:[a-z]+ )?{patterns().sayings} ")
    is_only = pl.col("is_scarce") & pl.col("surface").str.contains(" ", literal=True)
    return pl.col("is_written") & (is_view | (is_only & (_LENGTH >= 6)))


def _score() -> pl.Expr:
    known = patterns()
    definition = pl.max_horizontal(
        TUNING.defined * pl.col("is_defined"),
        TUNING.apposed * pl.any_horizontal("is_apposed", "is_relative"),
        TUNING.purpose * pl.col("has_purpose"),
        TUNING.described * pl.col("is_described"),
    )
    # The plainest definitions name a kind: "is a server", rather than "is the heart of".
    noun = descriptors.either(descriptors.kinds())
    classifies = pl.col("after").str.contains(rf" ist? (?:an?|eine?) (?:[^ ]+ ){{0,4}}{noun}[ .,]")
    return (
        TUNING.base
        + style.plainness()
        + TUNING.subject * _IS_SUBJECT
        + definition * (1 + TUNING.own_document * (pl.col("rank") == SUBJECT))
        + TUNING.classifies * (pl.col("is_defined") & classifies)
        + TUNING.change * (pl.col("changes") | (_IS_PERSON & has(known.jobs)))
        + TUNING.written * pl.col("is_written")
        + TUNING.about * (pl.col("rank") <= ABOUT)
        + TUNING.name * pl.col("names").clip(0, 3)
    )
