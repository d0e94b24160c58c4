"""What a page says of its entity before it quotes anything: names, namesakes, directory row."""

import polars as pl
from msgspec import Struct

from corpusmap_pipeline.names.reasons import Decision, Reason
from corpusmap_pipeline.stages.entity_pages.evidence import Evidence, best
from corpusmap_pipeline.storage.parts import Lookup, among
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS, MENTIONS, NAMES

MOST_NAMESAKES, MOST_MEMBERS = 4, 9
# Evidence that is worth showing beside the name.
CITED = {
    Reason.RENAMED.value: "renamed",
    Reason.RENAME_TOOK_EFFECT.value: "renamed",
    Reason.CHANNEL_RENAMED.value: "its name on",
    Reason.STATED_ALIAS.value: "stated",
}
# Search knows these names too, but a reader learns nothing from them.
UNSHOWN = [Reason.PLURAL.value, Reason.MISSPELLING.value]


class Header(Struct, frozen=True):
    name: str
    type: str | None
    qualifier: str
    page: str
    attributes: str  # its directory row, as JSON
    listed_in: str | None


class Alias(Struct, frozen=True):
    name: str
    note: str | None  # such as "renamed 2026-03-02", with the place that says so
    path: str | None
    line: int | None


class Namesake(Struct, frozen=True):
    qualifier: str
    page: str | None
    count: int  # of all its namesakes


class Member(Struct, frozen=True):
    """One of the people whose links an organisation inherits."""

    name: str
    count: int


class Correspondent(Struct, frozen=True):
    """One of the people whose address is at an organisation's domain."""

    name: str
    page: str
    domain: str
    count: int


def correspondents(entities: pl.DataFrame, aliased: pl.DataFrame) -> pl.DataFrame:
    """Those at the organisation's commonest domain, the best known first."""
    domain = pl.col("name").str.to_lowercase().str.extract(r"@([a-z0-9]+(?:\.[a-z]{2,3}){1,2})$")
    bodies = (
        entities.drop_nulls("page").filter(type="organisation").select("entity", label="anchor")
    )
    people = entities.filter("is_person").select("name", "page", "size", person="entity")
    found = (
        aliased.select(person="entity", domain=domain)
        .drop_nulls()
        .unique()
        .join(people, on="person")
        .join(bodies, left_on=pl.col("domain").str.split(".").list.first(), right_on="label")
        .with_columns(count=pl.len().over("entity", "domain").cast(pl.Int64))
        .sort("entity", -pl.col("count"), "domain")
        .filter(pl.col("domain") == pl.col("domain").first().over("entity"), pl.col("count") > 1)
    )
    return best(found, MOST_MEMBERS, -pl.col("size"), "person")


def aliases(staging: Staging, evidence: Evidence) -> pl.DataFrame:
    """Each entity's other names. Those that a document states come first, with its line."""
    paged = evidence.entities.drop_nulls("page")
    own = paged.select("entity_id", "entity", "attributes", main="name")
    names = (
        staging.scan(NAMES)
        .filter(pl.col("decision") != Decision.UNRESOLVED.value)
        .filter(~pl.col("reason").is_in(UNSHOWN).fill_null(False))
        .select("entity_id", "key", "name", "reason", doc="evidence")
        .collect()
        .join(own, on="entity_id")
        .filter(pl.col("name") != pl.col("main"))
        .filter(~pl.col("attributes").str.contains(pl.format(':"{}"', "name"), literal=True))
    )
    stated = names.filter(pl.col("reason").is_in(list(CITED))).drop_nulls("doc")
    places = staging.scan(DOCUMENTS).select("doc", "date", "path", "line")
    cited = _cited(staging, stated.join(places.filter(among(stated["doc"])).collect(), on="doc"))
    return names.join(cited, on=["entity", "key"], how="left").sort(
        "entity", pl.col("path").is_null(), "key"
    )


def _cited(staging: Staging, stated: pl.DataFrame) -> pl.DataFrame:
    docs = stated["doc"].unique()
    starts, texts = MENTIONS.empty().select("doc", "key", "start"), CONTENTS.empty()
    if stated.height:
        starts = Lookup(staging, MENTIONS).rows(docs, "key", "start")
        texts = Lookup(staging, CONTENTS).rows(docs, "text")
    above = pl.col("text").str.head(pl.col("start").fill_null(0)).str.count_matches("\n")
    note = pl.format("{} {}", pl.col("reason").replace(CITED), pl.col("date").str.head(10))
    return (
        stated.join(starts, on=["doc", "key"], how="left")
        .join(texts.select("doc", "text"), on="doc")
        .select("entity", "key", "path", pl.col("line") + above, note=note.str.strip_chars())
    )


def namesakes(entities: pl.DataFrame) -> pl.DataFrame:
    qualified = entities.filter(pl.col("qualifier") != "").with_columns(
        bearers=pl.len().over("name"), rank=pl.int_range(pl.len()).over("name")
    )
    first = qualified.filter(pl.col("rank") <= MOST_NAMESAKES)
    others = first.select("name", "qualifier", "page", "bearers", other="entity")
    pairs = (
        entities.drop_nulls("page").select("entity", "name", own="qualifier").join(others, "name")
    )
    count = pl.col("bearers") - (pl.col("own") != "")
    pairs = pairs.filter(pl.col("own") != pl.col("qualifier")).with_columns(count=count)
    return best(pairs, MOST_NAMESAKES, "other")


def members(entities: pl.DataFrame) -> pl.DataFrame:
    parents = entities.drop_nulls("page").select("entity_id", "entity")
    listed = entities.select("name", entity_id="parents").explode("entity_id")
    counted = listed.join(parents, on="entity_id").with_columns(count=pl.len().over("entity"))
    return best(counted, MOST_MEMBERS, "name")
