"""Chooses what a page quotes: a definition, and facts that are typical of the entity and unlike."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl
from msgspec import Struct
from rapidfuzz import fuzz, process

from corpusmap_pipeline.names import dictionary
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.stages.entity_pages.evidence import (
    ABOUT,
    NUMBERED,
    SUBJECT,
    best,
    by_entity,
)
from corpusmap_pipeline.stages.entity_pages.wording import LANGUAGES, patterns, word
from corpusmap_pipeline.stages.relations.lines import within


@dataclass(frozen=True)
class Tuning:
    sampled: int = 300  # sentences from which an entity's typical terms are learnt
    terms: int = 40
    offered: int = 20  # sentences among which its facts are chosen
    facts: int = 6
    padded: int = 4  # facts up to which a page takes passing mentions
    least: float = 1.0  # the score of a sentence that is worth quoting
    least_definition: float = 4.4
    alike: int = 70  # per cent of similarity at which two facts are one
    common: float = 5.3  # the Zipf frequency from which a word tells nothing


TUNING = Tuning()
LEAD = 600  # characters within which a document says what it is about
ENTITIES_AT_ONCE = 500  # a row for each word of their sentences must fit in memory
_GOES_ON = r"^(?:[-/_.]\w|s?[A-Za-rt-z0-9])"
TURN = SectionKind.TURN.value


class Fact(Struct, frozen=True):
    text: str
    doc: int
    path: str
    line: int
    page: str  # such as "page 3"; may be empty
    day: str
    speaker: str  # may be empty
    score: float = 0
    defines: bool = False
    is_passing: bool = False  # it names the entity, but tells of something else
    terms: list[str] = []
    weights: list[float] = []
    said: str = ""  # a model's words for it


class Chosen(Struct, frozen=True):
    overview: Fact | None = None
    facts: list[Fact] = []  # the best first


def _has(pattern: str) -> pl.Expr:
    return pl.col("words").str.contains(word(pattern))


def plainness() -> pl.Expr:
    """How well a sentence stands alone as a statement: 0 at best."""
    known, words = patterns(), pl.col("words")
    return -(
        1.2 * words.str.count_matches(word(known.hedges)).clip(0, 3)
        + (1.2 - 0.8 * is_change()) * _has(known.personal)
        + 1.2 * words.str.contains(f"^ {known.leaning} ")
        + 1.2 * (pl.col("kind") == TURN)
        + 0.8 * (pl.col("length") < 7)
        + 0.04 * (pl.col("length") - 28.0).clip(0)
        + 0.2 * pl.col("is_marked_up")
    )


def is_change() -> pl.Expr:
    return _has(patterns().changes)


def is_casual() -> pl.Expr:
    return _has(patterns().casual)


def naming(sentences: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """Each sentence with each entity that it tells of, scored. `spans` has its link's `rank`."""
    text, before, after = pl.col("text"), pl.col("before"), pl.col("after")
    pairs = (
        within(spans, sentences.with_columns(sentence="start"))
        .filter(pl.col("start") < pl.col("end"))
        .unique(["entity", "doc", "sentence"], keep="first", maintain_order=True)
        .with_columns(start="sentence", around=text.str.splitn(pl.col("surface"), 2))
        .with_columns(
            before=pl.col("around").struct[0].str.to_lowercase(), after=pl.col("around").struct[1]
        )
        # A name within a path or a compound is not what is spoken of.
        .filter(~before.str.contains("[a-z0-9_/.-]$"), ~after.str.contains(_GOES_ON))
        .filter(text.str.contains(r"^\W?\P{Ll}") | before.str.contains(r"^\W?$"))
    )
    is_person, is_subject = pl.col("is_person"), pl.col("is_subject")
    is_own = pl.col("rank") == SUBJECT
    definition = pl.max_horizontal(
        3.2 * pl.col("is_defined"),
        2.9 * pl.col("is_apposed"),
        2.2 * pl.col("has_purpose"),
        1.2 * pl.col("is_described"),
    )
    # A person who is spoken to, or named in passing in talk, is not what the sentence tells of.
    is_in_prose = pl.col("is_written") & pl.col("surface").str.contains(" ", literal=True)
    is_hailed = pl.col("surface").str.starts_with("@") | before.str.ends_with("@")
    is_told_of = is_subject & (pl.col("is_written") | ~is_hailed)
    tells_of_person = (is_told_of | is_in_prose) & (pl.col("kind") != TURN)
    continues = pl.col("words").str.contains(f"^ {patterns().continuing} ")
    is_listed = before.str.contains(", (?:and )?$") & after.str.contains("^(?:,| and )")
    return (
        _with_grammar(pairs)
        .filter(~is_person | tells_of_person, pl.col("opens") | (pl.col("kind") != TURN))
        .with_columns(
            score=1.2
            + plainness()
            + 1.3 * is_subject
            - 1.0 * (pl.col("is_modifier") | is_listed)
            + definition * (1 + 0.4 * is_own)
            - 0.7 * (pl.col("is_defined") & (pl.col("length") < 7))
            - 0.2 * (pl.col("is_defined") & ~pl.col("is_written"))
            + 1.2 * is_change()
            + 0.5 * (pl.col("rank") <= ABOUT),
            defines=pl.col("is_defined")
            | (pl.any_horizontal("is_apposed", "has_purpose", "is_described") & ~is_person),
        )
        .filter(pl.col("score") > TUNING.least - 1.5)
        .with_columns(is_fact=pl.col("defines") | pl.col("is_apposed") | _stands_alone())
        .with_columns(pl.col("is_fact") & (pl.col("opens") | ~continues))
    )


def _stands_alone() -> pl.Expr:
    """Whether a sentence that defines nothing still informs a reader who has not seen the rest."""
    known, words, is_subject = patterns(), pl.col("words"), pl.col("is_subject")
    is_order = words.str.contains(f"^ {known.orders} ") & ~pl.col("opens")
    is_addressed = pl.col("text").str.starts_with("@") & ~is_subject
    leans = words.str.contains(f"^ {known.leaning} ") & ~pl.col("opens")
    is_person = pl.col("is_person")
    is_loose = is_casual() | (_has(known.personal) & (is_person | ~is_subject))
    is_talk = (pl.col("kind") == TURN) | leans | (_has(known.hedges) & ~is_subject)
    # What one correspondent says of another is part of an argument, unless it gives a job.
    is_remark = ~pl.col("is_written") & ~_has(known.jobs)
    is_slight = is_person & ((pl.col("length") < 7) | is_remark)
    points = _has(known.pointing) | (is_person & _has(known.demonstratives))
    return ~(is_order | is_addressed | is_loose | points) & (is_change() | ~(is_talk | is_slight))


def _with_grammar(pairs: pl.DataFrame) -> pl.DataFrame:
    """The name's part in its sentence, from the words `before` and `after` it."""
    known, before, after = patterns(), pl.col("before"), pl.col("after")
    opens, rest = pl.col("opens"), pl.col("rest")
    # The name may follow its article, or stand in brackets after its long form.
    is_first = before.str.contains(rf"^(?:(?:as|in|for) \w+, )?(?:{known.articles} )?[`\x22“@]?$")
    is_bracketed = before.str.contains(r"^[\w -]{1,50} \($") & after.str.contains(r"^s?\)")
    # The first words of a document about it may put the owner's name before its own.
    is_lead = (pl.col("rank") <= ABOUT) & (pl.col("start") < LEAD) & pl.col("is_written")
    is_branded = is_lead & pl.col("text").str.contains(r"^(?:The )?\p{Lu}\w+ \p{Lu}")
    is_branded &= before.str.contains(r"^(?:the )?\w+ $")
    closing = r"^s?[`\x22”)]{0,2}(?: (?:team|project|library|tool))?"
    closing += r"(?: \([^()]{1,60}\)|, or [^,]{1,30},)?"
    is_neutral = ~rest.str.contains(rf"^,? (?:\w+ ){{0,2}}{known.articles} {known.opinions}\W")
    # A phrase that has a verb of its own is a clause.
    is_phrase = ~rest.str.contains(rf"^.[^,]*? {known.verbs} ")
    is_gloss = rest.str.contains(r"^(?::| [-–—]) (?i:an?|eine?) ") & is_phrase
    is_apposed = rest.str.contains(r"^, (?:an?|eine?) [\w -]{12,}(?:[,.(]|$)") & is_phrase
    is_relative = rest.str.contains(rf"^, which {known.defining} [\w -]{{12}}")
    verb = rf"^ (?:\w+ly |also |now )?(?:{known.verbs}|\p{{Ll}}+(?:ed|[^s]s|t)|said) "
    is_modifier = rest.str.contains(f"^ {known.jobs} ")
    is_about = rest.str.contains(rf"^ (?:is (?:about|for) \p{{Ll}}+ing|{known.purposes}) ")
    is_about &= ~rest.str.contains(" to be ", literal=True)
    is_habitual = rest.str.contains(r"^ \p{Ll}{2,}[^si\W]s ")
    describes = rest.str.contains(f"^ {known.describing} ") | (is_lead & is_habitual)
    return pairs.with_columns(
        opens=is_first | is_bracketed | is_branded,
        rest=after.str.replace(closing, "").str.replace(f"^( is| ist) {known.asides} ", "$1 "),
    ).with_columns(
        is_defined=opens & is_neutral & (rest.str.contains(f"^ {known.defining} ") | is_gloss),
        is_apposed=is_neutral & (is_apposed | is_relative) & ~before.str.ends_with(", "),
        is_described=opens & describes & pl.col("is_written") & ~_has(known.reservations),
        has_purpose=opens & is_about,
        is_subject=opens & rest.str.contains(verb) & ~is_modifier,
        is_modifier=is_modifier,
    )


def opening(sentences: pl.DataFrame, own: pl.DataFrame) -> pl.DataFrame:
    """The sentence in which an entity's own document says what it is about."""
    is_summary = pl.col("topic").str.contains(f"^(?i:{patterns().summaries})$")
    is_first = pl.col("start") - pl.col("section") < 400
    found = (
        sentences.filter(
            pl.col("kind").is_in([SectionKind.TEXT.value, SectionKind.HEADING.value]),
            pl.col("text").str.contains(r"^\P{Ll}"),
            ~pl.col("is_item"),
            pl.col("opens_paragraph"),
            pl.col("length") >= 7,
            ~pl.col("words").str.contains(f"^ {patterns().leaning} ")
            | pl.col("words").str.starts_with(" this "),
            is_summary | (is_first & (pl.col("start") < LEAD)),
        )
        .sort(~is_summary, "start")
        .unique("doc", keep="first")
    )
    score = 5.4 + 3.5 * is_summary + plainness()
    # A ticket opens with its matter. Another page may open with anything.
    is_numbered = pl.col("name").str.contains(NUMBERED)
    defines = pl.col("text").str.contains(
        rf"^This |^(?:[^,(]+,? ?){{1,2}}(?:\(.*\),? )?{patterns().defining} "
    )
    return (
        own.join(found, on="doc")
        .filter(defines | (~pl.col("is_person") & (is_summary | is_numbered)))
        .with_columns(score=score, defines=True, is_subject=True)
    )


def offers(candidates: pl.DataFrame) -> defaultdict[int, list[Fact]]:
    """Each entity's best sentences, with those of their terms that are typical of it."""
    offered: defaultdict[int, list[Fact]] = defaultdict(list)
    for _, some in candidates.group_by(pl.col("entity") // ENTITIES_AT_ONCE):
        offered.update(_offers(some))
    return offered


def _offers(candidates: pl.DataFrame) -> defaultdict[int, list[Fact]]:
    place = "order", "path", "line", "start"
    distinct = candidates.sort(-pl.col("score"), *place).unique(["entity", "words"], keep="first")
    sample = best(distinct, TUNING.sampled, -pl.col("score"), *place).with_row_index("row")
    typical = _typical_terms(sample)
    # The latest word counts for more.
    day = pl.when(pl.col("day") != "").then("day")
    lateness = (day.rank("dense") / day.drop_nulls().n_unique()).over("entity").fill_null(0.5)
    # An order or a caption has no such verb. The lists can tell only in their own languages.
    has_verb = _has(rf"(?:{patterns().verbs}|{patterns().changes}|\w\w+ed)") | pl.col("is_subject")
    is_verbless = pl.col("language").is_in(LANGUAGES) & ~has_verb
    scored = sample.join(typical, on="row", how="left").with_columns(
        pl.col("terms", "weights").fill_null([]),
        score=pl.col("score") - 1.5 * is_verbless + 1.2 * lateness**4 * ~pl.col("defines"),
        is_passing=~(pl.col("is_subject") | pl.col("defines") | is_change()),
        said=pl.lit(""),
    )
    worth = (pl.col("score") + pl.col("weights").list.sum().sqrt()).round(4)
    return by_entity(best(scored, TUNING.offered, -worth, *place), Fact)


def _typical_terms(sample: pl.DataFrame) -> pl.DataFrame:
    """A term is typical if several documents use it of the entity, and the language seldom does."""
    # Numbers are compared far faster than strings.
    languages = pl.Enum(sample["language"].drop_nulls().unique().sort())
    terms = (
        sample.select(
            *("row", "entity", "order"),
            pl.col("language").cast(languages).to_physical(),
            term=pl.col("words").str.extract_all(r"\p{L}[\w-]{2,}").list.unique(),
        )
        .explode("term")
        .drop_nulls("term")
    )
    shared = (
        terms.group_by("entity", "term", "order")
        .agg(pl.col("language").min())
        .group_by("entity", "term")
        .agg(pl.col("language").min(), units=pl.len())
        .filter(pl.col("units") > 1)
        .with_columns(language=pl.lit(languages.categories).gather("language"))
        .join(sample.select("entity", "name").unique(), on="entity")
        .filter(~pl.col("name").str.to_lowercase().str.contains(pl.col("term"), literal=True))
    )
    words = shared.select("term", "language").unique()
    zipf = pl.Series([dictionary.zipf(*each) for each in words.iter_rows()], dtype=pl.Float64)
    idf = (TUNING.common - pl.col("zipf")).clip(0, 2.5)
    weighed = shared.join(words.with_columns(zipf=zipf), on=["term", "language"]).with_columns(
        weight=(idf * pl.col("units").log()).round(4)
    )
    weight = pl.col("weight")
    top = best(weighed.filter(weight > 0), TUNING.terms, -weight, "term").select(
        "entity", "term", weight=(weight / weight.max().over("entity").clip(4)).round(4)
    )
    return (
        terms.join(top, on=["entity", "term"])
        .sort("row", "term")
        .group_by("row")
        .agg(terms="term", weights="weight")
    )


def choose(offered: list[Fact], quoted: list[str]) -> Chosen:
    """Each next fact is the one that adds most to those before it, and to what is `quoted`."""
    covered: set[str] = set()

    def worth(fact: Fact) -> float:
        pairs = zip(fact.terms, fact.weights, strict=True)
        return fact.score + float(sum(w for term, w in pairs if term not in covered) ** 0.5)

    definitions = (f for f in offered if f.defines and worth(f) >= TUNING.least_definition)
    overview = max(definitions, key=worth, default=None)
    seen = [*quoted, overview.text] if overview else list(quoted)
    covered.update(overview.terms if overview else ())
    facts: list[Fact] = []
    left = [fact for fact in offered if fact is not overview]
    while left and len(facts) < TUNING.facts:
        # A page needs few definitions.
        repeats = 1.5 * sum(fact.defines for fact in (overview, *facts) if fact)
        fact = max(left, key=lambda each: worth(each) - repeats * each.defines)
        if worth(fact) < TUNING.least:
            break
        left.remove(fact)
        if fact.is_passing and len(facts) >= TUNING.padded:
            continue
        if not process.extractOne(fact.text, seen, scorer=fuzz.ratio, score_cutoff=TUNING.alike):
            facts.append(fact)
            seen.append(fact.text)
            covered.update(fact.terms)
    return Chosen(overview, facts)
