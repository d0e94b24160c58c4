"""What a page says of its entity before it quotes anything: names, namesakes, directory row."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
import polars as pl

from corpusmap_pipeline.extraction.spans import CueKind
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.profile import is_copy
from corpusmap_pipeline.stages.entity_pages.evidence import best
from corpusmap_pipeline.stages.entity_pages.wording import patterns
from corpusmap_pipeline.stages.relations.statements import plain
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS, MENTIONS, NAMES

MOST_PHRASES = 2
# Evidence that is worth showing beside the name.
CITED = {
    Reason.RENAMED.value: "renamed",
    Reason.RENAME_TOOK_EFFECT.value: "renamed",
    Reason.CHANNEL_RENAMED.value: "its name on",
    Reason.STATED_ALIAS.value: "stated",
}


class Alias(NamedTuple):
    name: str
    note: str = ""
    path: str = ""
    line: int = 0


@dataclass
class Header:
    name: str
    type: str | None
    qualifier: str
    page: str
    attributes: dict[str, str]
    listed_in: str | None
    aliases: list[Alias] = field(default_factory=list)
    namesakes: list[tuple[str, str | None]] = field(default_factory=list)  # qualifier, page
    members: list[str] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)  # such as "the Heron library"


def headers(staging: Staging, registry: pl.DataFrame, documents: pl.DataFrame) -> dict[int, Header]:
    """By entity number, for those that have a page."""
    columns = ("entity", "name", "type", "qualifier", "page", "attributes", "listed_in")
    result = {
        entity: Header(name, kind, qualifier, page, _attributes(attributes), listed_in)
        for entity, name, kind, qualifier, page, attributes, listed_in in (
            registry.drop_nulls("page").select(columns).iter_rows()
        )
    }
    numbers = registry.drop_nulls("page").select("entity_id", "entity")
    for entity, alias in _aliases(staging, numbers, documents):
        header = result[entity]
        if alias.name != header.name and alias.name not in header.attributes.values():
            header.aliases.append(alias)

    bearers: defaultdict[str, list[tuple[str, str | None]]] = defaultdict(list)
    qualified = registry.filter(pl.col("qualifier") != "").select("name", "qualifier", "page")
    for name, qualifier, page in qualified.iter_rows():
        bearers[name].append((qualifier, page))
    for header in result.values():
        header.namesakes = [each for each in bearers[header.name] if each[0] != header.qualifier]

    members = registry.select("name", entity_id="parents").explode("entity_id")
    for name, _, entity in members.join(numbers, on="entity_id").sort("name").iter_rows():
        result[entity].members.append(name)
    for entity, noun in _nouns(staging, numbers, documents).iter_rows():
        header = result[entity]
        if header.type != "person" and noun != header.type and noun not in header.name.lower():
            header.phrases.append(f"the {header.name} {noun}")
    return result


def _nouns(staging: Staging, numbers: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """The words for a kind of thing that most often follow each name, as in "the X library"."""
    names = staging.read(NAMES).filter(
        pl.col("decision") != "UNRESOLVED", pl.len().over("key") == 1
    )
    originals = documents.sort("doc_id").filter(~is_copy()).select("doc", "unit")
    counted = (
        staging.scan(MENTIONS)
        .select("doc", "key", "cues")
        .explode("cues")
        .unnest("cues")
        .filter(kind=CueKind.HEAD.value)
        .join(names.join(numbers, on="entity_id").lazy().select("key", "entity"), on="key")
        .join(originals.lazy(), on="doc")
        .group_by("entity", "word")
        .agg(units=pl.col("unit").n_unique().cast(pl.Int64))
        .filter(pl.col("units") > 1, pl.col("word").str.contains(f"^{patterns().kinds}$"))
        .collect()
    )
    return best(counted, MOST_PHRASES, -pl.col("units"), "word").select("entity", "word")


def _attributes(row: str) -> dict[str, str]:
    """A directory row, without its links."""
    fields = msgspec.json.decode(row, type=dict[str, str])
    return {name: plain(value) for name, value in fields.items() if "://" not in value}


def _aliases(
    staging: Staging, numbers: pl.DataFrame, documents: pl.DataFrame
) -> Iterator[tuple[int, Alias]]:
    """Every name of these entities. Those that a document states come first, with its line."""
    names = (
        staging.read(NAMES).filter(pl.col("decision") != "UNRESOLVED").join(numbers, on="entity_id")
    )
    is_stated = pl.col("reason").is_in(list(CITED))
    stated = names.filter(is_stated).rename({"evidence": "doc"}).lazy()
    is_witness = pl.col("doc").is_in(names.filter(is_stated)["evidence"].implode())
    above = pl.col("text").str.head(pl.col("start").fill_null(0)).str.count_matches("\n")
    cited = (
        stated.join(documents.lazy().select("doc", "date", "path", "line"), on="doc")
        .join(
            staging.scan(MENTIONS).filter(is_witness).select("doc", "key", "start"),
            on=["doc", "key"],
            how="left",
        )
        .join(staging.scan(CONTENTS).filter(is_witness).select("doc", "text"), on="doc")
        .sort("key")
        .select("entity", "name", "reason", "date", "path", pl.col("line") + above)
    )
    for entity, name, reason, date, path, line in cited.collect().iter_rows():
        yield entity, Alias(name, f"{CITED[reason]} {date[:10]}".strip(), path, line)
    for entity, name in names.filter(~is_stated).sort("key").select("entity", "name").iter_rows():
        yield entity, Alias(name)
