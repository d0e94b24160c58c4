"""What a page says of its entity before it quotes anything: names, namesakes, directory row."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
import polars as pl

# Evidence that is worth showing beside the name.
CITED = {
    "renamed": "renamed",
    "rename took effect": "renamed",
    "channel renamed": "its name on",
    "stated alias": "stated",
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


def headers(
    registry: pl.DataFrame, names: pl.DataFrame, documents: pl.DataFrame
) -> dict[int, Header]:
    """By entity number, for those that have a page."""
    described = registry.select(
        "entity", "name", "type", "qualifier", "page", "attributes", "listed_in"
    )
    result = {
        entity: Header(name, kind, qualifier, page, msgspec.json.decode(attributes), listed_in)
        for entity, name, kind, qualifier, page, attributes, listed_in in described.drop_nulls(
            "page"
        ).iter_rows()
    }
    numbers = registry.select("entity_id", "entity")
    aliases = (
        names.filter(pl.col("decision") != "UNRESOLVED")
        .join(numbers, on="entity_id")
        .join(documents.select("date", "path", "line", evidence="doc"), on="evidence", how="left")
        .sort(~pl.col("reason").is_in(list(CITED)), "key")
    )
    for entity, name, reason, date, path, line in aliases.select(
        "entity", "name", "reason", "date", "path", "line"
    ).iter_rows():
        header = result.get(entity)
        if header and name != header.name and name not in header.attributes.values():
            cited = (
                (f"{CITED[reason]} {date[:10]}".strip(), path, line)
                if reason in CITED and path
                else ()
            )
            header.aliases.append(Alias(name, *cited))

    bearers: defaultdict[str, list[tuple[str, str | None]]] = defaultdict(list)
    qualified = described.filter(pl.col("qualifier") != "").select("name", "qualifier", "page")
    for name, qualifier, page in qualified.iter_rows():
        bearers[name].append((qualifier, page))
    for header in result.values():
        header.namesakes = [
            each for each in bearers.get(header.name, ()) if each[0] != header.qualifier
        ]
    members = registry.select("name", entity_id="parents").explode("entity_id")
    for name, _, entity in members.join(numbers, on="entity_id").sort("name").iter_rows():
        if entity in result:
            result[entity].members.append(name)
    return result
