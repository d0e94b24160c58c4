"""Finds the part that a name plays in its sentence, from the words `before` and `after` it."""

import polars as pl

from corpusmap_pipeline.resolution.catalog import descriptors
from corpusmap_pipeline.stages.entity_pages.evidence import ABOUT
from corpusmap_pipeline.stages.entity_pages.excerpts.leads import LEAD
from corpusmap_pipeline.stages.entity_pages.excerpts.wording import patterns

# The first words of a document that is about the entity.
IS_LEAD = (pl.col("rank") <= ABOUT) & (pl.col("start") < LEAD) & pl.col("is_written")
# What may close a name before its verb: a quotation mark, its kind, or another name for it.
_CLOSING = (
    r"^s?[`\x22”)]{0,2}(?: (?:team|project|library|tool|module|client|upgrade))?"
    r"(?: \([^()]{1,60}\)|, or [^,]{1,30},)?"
)
_WORD = "[^ ,;:]+"
_REST, _BEFORE, _OPENS = pl.col("rest"), pl.col("before"), pl.col("opens")


def opens() -> pl.Expr:
    """Whether the name comes first, or after its article, its long form or its owner's name."""
    opening = rf"^(?i-u:(?:(?:as|in|for) \w+, )?(?:{patterns().articles} )?)[`\x22“@]?$"
    is_bracketed = _BEFORE.str.contains(r"^[A-Za-z0-9 -]{1,50} \($")
    is_bracketed &= pl.col("after").str.contains(r"^s?\)")
    is_branded = IS_LEAD & _BEFORE.str.contains(r"^(?:The )?[A-Z][A-Za-z]+ $")
    is_branded &= pl.col("surface").str.contains("^[A-Z]")
    return _BEFORE.str.contains(opening) | is_bracketed | is_branded


def parse(named: pl.DataFrame) -> pl.DataFrame:
    """With `rest`, the text after the name and what closes it, and a column for each finding."""
    known = patterns()
    rest = pl.col("after").str.replace(_CLOSING, "")
    rest = rest.str.replace(f"^( is| ist) {known.asides} ", "$1 ")
    opinion = rf"^,? (?:which )?(?:[^ ]+ )?{known.articles} (?:[^ ]+ )?{known.opinions}[ .,]"
    is_neutral = pl.col("is_neutral")
    is_apposed = _REST.str.contains(r"^, (?:an?|eine?) [^,.;:(]{12,}(?:[,.(]|$)")
    is_gloss = _REST.str.contains(rf"^(?::| [-–—]) (?i-u:{known.gloss})") & ~pl.col("is_person")
    is_relative = _REST.str.contains(rf"^, which {known.defining} [^,.;:(]{{12}}")
    # "X is a component, that ..." has said nothing by its comma.
    is_copula = _REST.str.contains(f"^ {known.defining} [^ ,]+(?:$|[ .])")
    is_about = _REST.str.contains(rf"^ (?:is about [a-z]+ing|{known.purposes}) ")
    is_habitual = _REST.str.contains(r"^ [a-z]{2,}[a-hj-rt-z]s ") & ~pl.col("is_modifier")
    describes = _REST.str.contains(f"^ {known.describing} ") | (IS_LEAD & is_habitual)
    return (
        named.with_columns(rest=rest)
        .with_columns(
            is_modifier=_is_modifier(),
            is_neutral=~_REST.str.contains(opinion),
            # A phrase that has a verb of its own is a clause.
            is_phrase=~_REST.str.contains(rf"^.[^,]*? {known.verbs} "),
            is_set_off=~_BEFORE.str.contains(f", $|{descriptors.introductory()}"),
        )
        .with_columns(
            is_subject=_OPENS & _has_verb() & ~pl.col("is_modifier"),
            is_defined=_OPENS & is_neutral & (is_copula | (is_gloss & pl.col("is_phrase"))),
            is_apposed=is_neutral & is_apposed & pl.all_horizontal("is_phrase", "is_set_off"),
            is_relative=is_neutral & is_relative,
            is_described=_OPENS & describes & pl.col("is_written"),
            has_purpose=_OPENS & is_about & ~_REST.str.contains(" to be ", literal=True),
            changes=_changes(),
        )
    )


def _has_verb() -> pl.Expr:
    verb = f"(?:{patterns().verbs}|[a-z]+(?:ed|[^s ]s)|said)"
    is_german = (pl.col("language") != "en") & _REST.str.contains("^ [a-zäöüß]+(?:t|te|ten) ")
    return _REST.str.contains(f"^ (?:[a-z]+ly |also |now |no longer )?{verb} ") | is_german


def _is_modifier() -> pl.Expr:
    """In "Heron pages are slow" and "Heron engineer Mira Osei", the subject is not Heron."""
    known = patterns()
    noun = f"{known.jobs}|{descriptors.either(descriptors.kinds())}s|based|related|users"
    noun += f"|[a-z]+s (?:(?:that )?{known.verbs}|[a-z]+ed|already|and|of|in|for)"
    return _REST.str.contains(f"^ (?:{noun}) ") & ~_REST.str.contains(
        f"^ (?:{known.verbs}|{known.describing}|{known.workings}) "
    )


def _changes() -> pl.Expr:
    """Whether a word for a decision or a change stands close enough to the name to be about it."""
    known = patterns()
    # German puts the participle last.
    gap = f"(?:{_WORD} ){{0,3}}|(?:wurde|wird|ist|hat) [^,;]* "
    follows = _REST.str.contains(rf"^(?:, which)? (?:{gap}){known.changes}(?:$|[ .,])")
    follows &= _REST.str.contains(f"^(?:, which| {known.verbs}) ") | (_OPENS & _has_verb())
    precedes = _BEFORE.str.contains(rf" {known.changes} (?:{_WORD} ){{0,3}}$")
    is_whole = _REST.str.contains(f"^(?:$|[.,;]| {descriptors.function_words()} )")
    return follows | (precedes & (is_whole | _BEFORE.str.ends_with(" that ")))
