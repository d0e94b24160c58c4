"""Every span that names an entity, and the entity that wrote or spoke each section."""

from collections.abc import Iterable

import polars as pl

from corpusmap_pipeline.extraction import participants
from corpusmap_pipeline.extraction.spans import CueKind
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Decision, Reason
from corpusmap_pipeline.resolution.decisions import meanings
from corpusmap_pipeline.settings import KnownEntity
from corpusmap_pipeline.stages.links import finding
from corpusmap_pipeline.storage.tables import OCCURRENCES

# Other things are often named after these: "Air Canada" is not Canada.
NAMED_AFTER = ["person", "place"]
_PLACE = ["doc", "field", "start"]
_END = pl.col("start") + pl.col("surface").str.len_chars()


def resolve(mentions: pl.LazyFrame, names: pl.DataFrame, choices: pl.LazyFrame) -> pl.DataFrame:
    """Each mention with its entity or null: by its document's choice, else by its name."""
    personal = (
        pl.element().struct["kind"].is_in([CueKind.PERSON.value, CueKind.PERSONAL_NAME.value])
    )
    return (
        mentions.filter(pl.col("form") != Form.URL.value)
        .join(meanings(names).lazy(), on="key", how="left")
        .join(choices.rename({"entity_id": "chosen"}), on=["doc", "key"], how="left")
        .select(
            *("doc", "role", "start", "defines", "is_confident", "fields", "starts", "surfaces"),
            entity_id=pl.when(pl.col("reason").is_null()).then("entity_id").otherwise("chosen"),
            is_decided=pl.col("reason").is_not_null(),
            is_personal=pl.col("cues").list.eval(personal).list.any(),
        )
        .collect()
    )


def spans(resolved: pl.DataFrame) -> pl.DataFrame:
    return (
        resolved.drop("start", "role", "defines")
        .rename({"fields": "field", "starts": "start", "surfaces": "surface"})
        .explode("field", "start", "surface")
        .drop_nulls("start")
    )


def spellings(
    names: pl.DataFrame, registry: pl.DataFrame, known: list[KnownEntity]
) -> pl.DataFrame:
    """What to look for. A name of everyday words is looked for only where the user lists it."""
    listed = [keys.key(name) for each in known for name in (each.name, *each.aliases)]
    is_listed, spelling = pl.col("key").is_in(listed), pl.col("spelling")
    is_plain = pl.col("form") != Form.ADDRESS.value
    return (
        names.filter(pl.col("decision") != Decision.UNRESOLVED.value, is_plain)
        .filter(pl.col("distinctive") | is_listed | (pl.col("reason") != Reason.SHORT_FORM.value))
        .join(registry.select("entity_id", "type"), on="entity_id")
        .with_columns(spelling=pl.concat_list("name", pl.col("spellings").fill_null([])))
        .explode("spelling")
        .filter(~spelling.str.contains(r"^_|[+#_]$"))
        .filter(
            pl.col("distinctive")
            | is_listed
            | spelling.str.contains(r"^\p{Lu}.*\P{Lu}..|^\p{Lu}{3,}")
        )
        .select(
            "entity_id",
            spelling.str.strip_prefix("@"),
            "distinctive",
            needs_a_run=~(pl.col("distinctive") | is_listed),
            is_person=(pl.col("type") == "person").fill_null(False),
        )
        .unique()
    )


def more(
    texts: Iterable[pl.LazyFrame],
    wanted: pl.DataFrame,
    given: pl.DataFrame,
    registry: pl.DataFrame,
) -> pl.DataFrame:
    """The occurrences that no mention gives. `given` has the spans of all mentions."""
    found = finding.everywhere(texts, wanted)
    if found.is_empty():
        return OCCURRENCES.empty()
    is_named_after = (
        pl.col("entity_id")
        .is_in(registry.filter(pl.col("type").is_in(NAMED_AFTER))["entity_id"].implode())
        .fill_null(False)
    )
    outer = given.with_columns(
        end=_END, is_closed=pl.col("is_personal") | is_named_after | pl.col("is_decided")
    )
    outer = outer.sort("start", "end", "entity_id").unique(_PLACE, keep="last", maintain_order=True)
    placed = (
        found.with_columns(end=_END, is_named_after=is_named_after)
        .sort("start")
        .join_asof(
            outer.with_columns(outer_start="start"),
            on="start",
            by=["doc", "field"],
            suffix="_outer",
            check_sortedness=False,
        )
    )
    is_inside = (pl.col("end") <= pl.col("end_outer")).fill_null(False)
    is_same = (
        is_inside
        & (pl.col("outer_start") == pl.col("start"))
        & (pl.col("end") == pl.col("end_outer"))
    )
    is_part = is_inside & ~is_same
    has_words = pl.col("surface").str.contains(r"\s")
    is_taken = (
        (is_same & (pl.col("is_decided") | pl.col("entity_id_outer").is_not_null()))
        | (is_inside & (pl.col("entity_id") == pl.col("entity_id_outer")).fill_null(False))
        | (is_part & pl.col("is_closed"))
        | (
            is_part
            & pl.col("is_named_after")
            & (pl.col("is_confident") | ~pl.col("is_person"))
            & ~(pl.col("is_person") & has_words)
        )
    )
    # "Heron Billing" speaks of Heron, but "Grey Heron" is another thing.
    opens_a_run = is_part & (pl.col("outer_start") == pl.col("start"))
    kept = placed.filter(~is_taken.fill_null(False), ~pl.col("needs_a_run") | opens_a_run)
    longest = kept.sort(
        "doc", "field", "start", "end", "entity_id", descending=[False] * 3 + [True, False]
    )
    reach = pl.col("end").cum_max().shift().over("doc", "field", "entity_id")
    return OCCURRENCES.conform(longest.filter((pl.col("end") > reach).fill_null(True)))


def authors(sections: pl.LazyFrame, occurrences: pl.DataFrame) -> pl.DataFrame:
    """Each section's authors, by the spans of its document that spell them."""
    signed = sections.filter(pl.col("author") != "").select("doc", "char_start", "author").collect()
    parts = [
        (author, span.surface)
        for author in signed["author"].unique()
        for span in participants.listed(author)
    ]
    spelt = pl.DataFrame(parts, {"author": pl.String, "surface": pl.String}, orient="row")
    meant = occurrences.select("doc", "surface", "entity_id").unique()
    return (
        signed.join(spelt, on="author")
        .join(meant, on=["doc", "surface"])
        .select("doc", "char_start", "entity_id")
        .unique()
        .sort(pl.all())
    )
