"""Chooses the descriptors and headings that say what an entity is, where no sentence does."""

import polars as pl
from msgspec import Struct
from rapidfuzz import fuzz

from corpusmap_pipeline.names import lexicon
from corpusmap_pipeline.resolution.catalog import descriptors
from corpusmap_pipeline.resolution.catalog.typing import BELONGINGS, OCCASIONS, VAGUE, WEAK_NOUNS
from corpusmap_pipeline.stages.entity_pages.evidence import bare_heading, best, place
from corpusmap_pipeline.stages.entity_pages.excerpts.kinds import Kind
from corpusmap_pipeline.stages.entity_pages.excerpts.wording import patterns
from corpusmap_pipeline.stages.relations import vocabulary

DESCRIPTORS, HEADINGS, LISTINGS = 2, 8, 6  # among which a page chooses
ALIKE = 85  # per cent of similarity at which two headings are one
# Kinds that are near enough for a descriptor of one to suit an entity of another.
MADE_THINGS = ["product", "software", "component", "technology", "project"]
BODIES = ["organisation", "team"]


class Phrase(Struct, frozen=True):
    """A descriptor or a heading, with a place that has it."""

    kind: str
    text: str
    path: str
    line: int
    day: str


def unlike(found: list[Phrase]) -> list[Phrase]:
    """Without those that nearly repeat an earlier one."""
    kept: list[Phrase] = []
    for each in found:
        if all(fuzz.token_set_ratio(each.text, other.text) < ALIKE for other in kept):
            kept.append(each)
    return kept


def chosen(found: pl.DataFrame, some: pl.DataFrame) -> pl.DataFrame:
    traits = some.select("entity", "name", "type")
    return pl.concat(
        choice(found.filter(kind=kind.value).join(traits, on="entity")).select(
            "entity", *Phrase.__struct_fields__
        )
        for kind, choice in (
            (Kind.DESCRIPTOR, _descriptors),
            (Kind.HEADING, _headings),
            (Kind.LISTING, _listings),
        )
    ).sort("entity", maintain_order=True)


def _distinct(rows: pl.DataFrame) -> pl.DataFrame:
    """Each text at its latest place, with the number of `units` that have it."""
    same = "entity", "folded"
    return (
        rows.with_columns(folded=pl.col("text").str.to_lowercase())
        .with_columns(units=pl.col("order").n_unique().over(same).cast(pl.Int64))
        .sort("order", "line", "text", "score")
        .unique(same, keep="first")
    )


def _descriptors(rows: pl.DataFrame) -> pl.DataFrame:
    """Those that agree with the entity's type, so that each vouches for the other."""
    kind = pl.col("detail").replace_strict(
        descriptors.kinds(), default=None, return_dtype=pl.String
    )
    typed = pl.col("type").replace(descriptors.kinds())
    is_bare = pl.col("score") < 1  # "the Heron library", where a phrase is a "library for forms"
    agrees = (kind == typed) | (kind.is_in(MADE_THINGS) & typed.is_in(MADE_THINGS))
    agrees |= (kind == "standard") & (typed == "software")  # a program is often named for one
    agrees |= (kind.is_in(BODIES) & typed.is_in(BODIES)) | (typed.is_in(VAGUE) & ~is_bare)
    agrees &= ~pl.col("detail").is_in(WEAK_NOUNS) | ~is_bare | (kind == typed)
    agrees &= pl.col("text").str.contains("[ -]") | (kind == typed)
    # A type of the corpus's own is a noun itself, and any other noun would contradict it.
    is_own = ~pl.col("type").is_in(list(lexicon.kinds()))
    agrees &= ~is_own | (pl.col("detail") == pl.col("type"))
    agrees &= ~pl.col("detail").is_in(BELONGINGS - OCCASIONS - {"team"})
    says_more = ~pl.col("name").str.to_lowercase().str.contains(pl.col("detail"), literal=True)
    says_more &= (pl.col("detail") != pl.col("type")) | (pl.col("score") > 1)
    worth = (pl.col("score") + pl.col("units").log() + (kind == typed)).round(3)
    good = _distinct(rows).filter(agrees, says_more).sort(-worth, "folded")
    ranked = best(good.unique(["entity", "detail"], keep="first"), DESCRIPTORS, -worth, "folded")
    return ranked.filter(
        (place() == 0) | (pl.col("score") > 2) | (~is_bare & (pl.col("units") > 1))
    )


def _headings(rows: pl.DataFrame) -> pl.DataFrame:
    """Headings that say something besides the name. Those whose words recur are most typical."""
    text = pl.col("text")
    bare = pl.when(pl.col("day") == "").then(text).otherwise(bare_heading(text))
    plain = _distinct(
        rows.filter(pl.col("type").ne_missing("person")).with_columns(text=bare)
    ).filter(
        text.str.contains(r"^\p{L}[\w ,.:/&'’()-]+$"),
        text.str.len_chars().is_between(9, 61),
        ~text.str.contains(r"\d{3}|\w/\w+/|[.:]$"),
    )
    words = (
        plain.select(
            "entity", "folded", "name", word=pl.col("folded").str.extract_all(r"\p{L}{4,}")
        )
        .explode("word")
        .filter(
            ~pl.col("name")
            .str.to_lowercase()
            .str.replace_all(r"\W", "")
            .str.contains(pl.col("word"), literal=True)
        )
        .filter(~pl.col("word").str.contains(f"^{patterns().routine}$"))
        .with_columns(uses=pl.len().over("entity", "word"))
        .group_by("entity", "folded")
        .agg(pl.col("uses").max().cast(pl.Int64), words=pl.len().cast(pl.Int64))
    )
    worth = pl.col("uses").clip(1, 2) + pl.col("words").clip(1, 3) + (pl.col("day") == "")
    ranked = plain.join(words, on=["entity", "folded"])
    return best(ranked, HEADINGS, -worth, -pl.col("score"), "folded")


def _listings(rows: pl.DataFrame) -> pl.DataFrame:
    """Only the lists whose heading or title says what their entries are."""
    labels = pl.concat([rows["title"], rows["text"]]).unique()
    is_titled = pl.col("title").is_in([label for label in labels if _names_a_part(label)])
    is_headed = pl.col("text").is_in([label for label in labels if _names_entries(label)])
    is_bare = (pl.col("title") == pl.col("text")) | (pl.col("title") == "")
    under = pl.when(is_bare).then("text").otherwise(pl.format("{} › {}", "title", "text"))
    headed = rows.filter(is_titled | is_headed).with_columns(text=under)
    return best(_distinct(headed), LISTINGS, "path", "line", "text")


def _names_a_part(label: str) -> bool:
    """Whether it is a word for people who play some part, such as "Maintainers"."""
    return vocabulary.is_part(vocabulary.of_field(label).relation)


def _names_entries(label: str) -> bool:
    """The same, or a few words that end in the plural of a kind: "Current customers"."""
    last = label.strip(" :").rpartition(" ")[2]
    is_plural = descriptors.noun_of(last) not in (None, last.lower())
    return _names_a_part(label) or (is_plural and label.count(" ") < 3)
