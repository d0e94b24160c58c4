"""Finds descriptors: the noun phrases beside a name that say what it is, as in "X, a web server".

Types are chosen by them, and a page shows them where no sentence defines its entity.
"""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files

import msgspec
import polars as pl

from corpusmap_pipeline.language import stop_words
from corpusmap_pipeline.names import dictionary, lexicon

REACH = 110  # characters read on either side of a name
SHORTEST_ENDING = 6  # letters of an English noun that a compound may end in
LETTER = "A-Za-zÀ-ÿ"  # Unicode's classes would make every pattern many times slower
_WORD = f"[{LETTER}0-9][{LETTER}0-9/+-]*"
_NAME = r"[A-Z][A-Za-z0-9.-]*"
_OPENS, _CLOSES = r"[`*\x22“\[]{0,3}", r"[`*\x22”]{0,3}(?:\]\([^()\s]*\))?"


class Pattern(StrEnum):
    DEFINITION = "definition"  # "X is a web server", "X, a web server", "Server: X"
    TITLE = "title"  # "the company X"
    EXAMPLE = "example"  # "web servers such as X", "X and other web servers"
    COMPOUND = "compound"  # "the X library", "X-Protokoll", "the X, Y and Z clients"


class KindWords(msgspec.Struct, frozen=True):
    nouns: str = ""
    classifiers: str = ""
    titles: str = ""
    before: str = ""
    after: str = ""


class Words(msgspec.Struct, frozen=True):
    kinds: dict[str, KindWords]
    copulas: str
    articles: str
    determiners: str
    asides: str
    callings: str
    examples: str
    conjunctions: str
    others: str
    prepositions: str
    opinions: str


@cache
def words() -> Words:
    return msgspec.yaml.decode((files(__package__) / "descriptors.yaml").read_bytes(), type=Words)


@cache
def entries(listed: str) -> tuple[str, ...]:
    """The entries of a list that commas separate."""
    return tuple(filter(None, map(str.strip, listed.split(","))))


def either(choices: Iterable[str]) -> str:
    """A pattern for any of these, the longest first, that Python and Polars both read."""
    ordered = sorted(set(choices), key=lambda choice: (-len(choice), choice))
    return "(?:{})".format("|".join(choice.replace(".", r"\.") for choice in ordered))


def any_of(*lists: str) -> str:
    return either(entry for listed in lists for entry in entries(listed))


@cache
def kinds() -> dict[str, str]:
    """The kind of thing that each noun shows."""
    usual = lexicon.kinds().items()
    listed = {job: name for name, kind in usual if name != "person" for job in kind.jobs.split()}
    own = {
        noun: name
        for name, kind in words().kinds.items()
        for nouns in (kind.nouns, kind.classifiers, kind.titles)
        for noun in entries(nouns)
    }
    return listed | lexicon.heads() | own


@cache
def naming_nouns() -> set[str]:
    """The nouns that show a kind at the end of a name, as in "Heron Markup Language"."""
    return {noun for kind in words().kinds.values() for noun in entries(kind.classifiers)}


@lru_cache(1 << 14)
def noun_of(word: str) -> str | None:
    """The noun for a kind that this word is, or is a plural or a compound of."""
    last = word.rpartition("-")[2].lower()
    forms = [last, lexicon.singular(last)]
    is_german = word.rpartition("-")[2].istitle()
    if is_german:
        forms += [last.removesuffix("e"), last.removesuffix("n"), last.removesuffix("en")]
    if found := next((form for form in forms if form in kinds()), None):
        return found
    shortest = SHORTEST_ENDING - 2 * is_german
    endings = (form[at:] for form in forms for at in range(3, len(form) - shortest + 1))
    found = next((ending for ending in endings if ending in kinds()), None)
    return (
        None if not found or dictionary.is_everyday(last) else found
    )  # an "ecosystem" is no system


def find(contexts: pl.DataFrame) -> pl.DataFrame:
    """The rows that hold a descriptor, with its `pattern`, `phrase` and head `noun`.

    Each row has the text `before` and `after` a name, on one line, and the name's `surface`.
    """
    before, after = pl.col("before").str.tail(REACH), pl.col("after").str.head(REACH)
    near = contexts.with_columns(
        left=before.str.replace(f"{_OPENS}$", ""), right=after.str.replace(f"^{_CLOSES}", "")
    )
    found = pl.concat(
        near.filter(applies).with_columns(pattern=pl.lit(pattern.value), phrase=phrase)
        for pattern, applies, phrase in _rules()
    ).drop("left", "right")
    phrase, head = pl.col("phrase"), pl.col("phrase").str.extract("([^ ]+)$")
    found = found.filter(~phrase.str.replace(" and ", " ").str.contains(_spoilt())).with_columns(
        noun=head
    )
    nouns = {word: noun_of(word) for word in found["noun"].unique()}
    known = pl.col("noun").replace_strict(nouns, return_dtype=pl.String)
    return found.with_columns(noun=known).drop_nulls("noun")


@cache
def function_words() -> str:
    german = stop_words("de") - kinds().keys()
    return either(word for word in lexicon.FUNCTION_WORDS | german if word.isalpha())


def introductory() -> str:
    """The words before a name that closes an opening phrase: "On the topic of X, a friend said"."""
    return f"^(?i-u:{any_of(words().prepositions)}) [^,]*$"


def _spoilt() -> str:
    """A word that no describing phrase has."""
    unfit = f"(?:^| )(?:{function_words()}|{any_of(words().opinions)})(?: |$)"
    # An opening participle or adverb belongs to the sentence: "supported clients such as X".
    return f"{unfit}|^[a-z]+(?:ed|ly|es) "


@cache
def _rules() -> list[tuple[Pattern, pl.Expr, pl.Expr]]:
    """Each pattern, with a quick test of a row and the phrase that it gives."""
    known, left, right = words(), pl.col("left"), pl.col("right")
    article, conjunction = f"(?i-u:{any_of(known.articles)})", any_of(known.conjunctions)
    classifier = any_of(*(kind.classifiers for kind in known.kinds.values()))
    title = any_of(*(kind.titles for kind in known.kinds.values()))

    # A phrase ends at a mark, a function word, a verb or a participle.
    participle = "(?:built|meant|written|[a-z]{3,}(?:ed|ing)) "
    participle += "(?:to|for|with|by|on|in|from|as|at|around|the|an?)"
    ends = rf"(?:[,;:!)]|\.(?: |$)|$| [(-]| (?:{function_words()}|{participle}) )"
    opening = rf"^((?:[a-z]+ and )?(?:{_WORD} ){{0,4}}?{_WORD}){ends}"

    def after(lead: str) -> pl.Expr:
        return right.str.replace(lead, "").str.extract(opening)

    def before(link: str) -> pl.Expr:
        """The phrase that ends here starts after the last mark or function word."""
        plain = left.str.replace(link, "").str.extract(rf"((?:{_WORD} ){{0,2}}{_WORD})$")
        return plain.str.replace(rf"^(?:.* )?(?i:{function_words()}|[a-z]+(?:ed|ing|ly|es)) ", "")

    copula = rf"(?:, which)? {any_of(known.copulas)}(?: {any_of(known.asides)})? {article}"
    apposition = r"(?:,|:| [-–—]) (?:an?|our|eine?)| \((?:an?|eine?)"
    defined = rf"^(?: \([^()]{{1,60}}\))?(?:{copula}|{apposition}) "
    is_object = left.str.contains(rf"(?:^| )(?i-u:{any_of(known.prepositions)})(?: the)? $")
    is_subject = ~is_object | (
        right.str.contains(r"^(?:,| \()") & ~left.str.contains(introductory())
    )
    # "An application server (X)", "our billing service, X,"
    introduced = rf"(?:^| )(?:an?|our|eine?) (?:{_WORD} ){{1,2}}{_WORD}"
    is_introduced = left.str.contains(rf"{introduced} \($") & right.str.starts_with(")")
    is_introduced |= left.str.contains(f"{introduced}, $") & right.str.contains(r"^(?:, [a-z]|\.$)")
    called = rf",? {any_of(known.callings)} $"
    titled = rf"(?:^| )(?i-u:{title}) $"
    # A label is short, and its value is the name alone.
    labelled = rf"^[ *#-]*((?:{_WORD} )?{_WORD})\**:\** $"
    examples = rf"[, (]+{any_of(known.examples)},? (?:{_NAME}(?:,|,? {conjunction}) ){{0,4}}$"
    of_many = rf"(?:[a-z]s|[A-Z][a-zäöüß]+(?:e|en|er)|(?:^| )an? (?:{_WORD} ?){{1,4}}){examples}"
    listed = rf"(?:, {_NAME}){{0,4}},? {conjunction} "
    among = rf"^{listed}{any_of(known.others)} "
    is_alone = right.str.contains(rf"^(?:[,;:!)]|\.(?: |$)|$| [(<-]| {function_words()} )")
    determined = rf"(?:^| )(?i-u:{any_of(known.determiners)}) (?:{_NAME}(?:,|,? and) ){{0,4}}$"
    is_first = ~left.str.contains("(?:,| and) $")
    compound = rf"^((?: \([A-Z]+\)| [A-Z]{{2,5}})?[ -](?i-u:{classifier}))(?: team|{ends})"
    coordinated = rf"^(?:{listed}{_NAME})? ({classifier})(?: teams|s{ends})"
    is_classified = right.str.contains(f"[ -](?i-u:{classifier})") & left.str.contains(determined)
    is_plural = right.str.contains(f"^{listed}") | ~is_first
    return [
        (Pattern.DEFINITION, right.str.contains(defined) & is_subject, after(defined)),
        (Pattern.DEFINITION, left.str.contains(called), before(called)),
        (Pattern.DEFINITION, is_introduced, before(r"(?: \(|, )$")),
        (Pattern.TITLE, left.str.contains(titled) & is_alone, left.str.extract("([^ ]+) $")),
        (
            Pattern.DEFINITION,
            left.str.contains(labelled) & (right == ""),
            left.str.extract(labelled).str.replace("^[A-Za-z]+ing ", ""),
        ),
        (Pattern.EXAMPLE, left.str.contains(of_many) & is_alone, before(examples)),
        (Pattern.EXAMPLE, right.str.contains(among), after(among)),
        (
            Pattern.COMPOUND,
            is_classified & is_first,
            pl.col("surface") + right.str.extract(compound),
        ),
        (Pattern.COMPOUND, is_classified & is_plural, right.str.extract(coordinated)),
    ]
