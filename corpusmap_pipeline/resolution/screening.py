"""Objections to a name that only the other names of the corpus can show."""

from collections import Counter
from collections.abc import Iterator, Mapping

import polars as pl

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.resolution import evidence, standing
from corpusmap_pipeline.resolution.catalog.typing import Typer
from corpusmap_pipeline.resolution.profile import Claim, Name
from corpusmap_pipeline.resolution.words import Words

ALSO_A_TOWN = "a town of the same name"
SERIES_MEMBERS = 3  # "RFC 2119" is of a series; a lone "ABC 7" is not


def objections(
    names: Mapping[str, Name],
    counted: pl.DataFrame,
    claims: list[Claim],
    words: Words,
    typer: Typer,
) -> dict[str, str]:
    """Why each name that is no entity is none."""
    numbered = counted.filter(pl.col("form") == "numbered", pl.col("sure") > 0)
    series = Counter(key.partition("-")[0] for key in numbered["key"])
    _note_domains(names, counted)
    _note_towns(names)
    found = {key: _objection(name, series, words, typer) for key, name in names.items()}
    for claim in claims:
        if claim.kind == "acronym" and found[claim.other] == standing.A_KIND:
            found[claim.key] = standing.A_KIND
    people = (name for name in names.values() if " " in name.name and name.is_person)
    for key in {keys.key(person.name.partition(" ")[0]) for person in people} & names.keys():
        if evidence.is_bare_surname(names[key]):
            found[key] = standing.FIRST_NAME
    for key, name in names.items():
        if not found[key] and _speaks_of_another_name(name, names, found, words):
            found[key] = "a name among ordinary words"
        if name.name.endswith("s") and found.get(key[:-1]) == standing.A_KIND:
            found[key] = standing.A_KIND
    return {key: reason for key, reason in found.items() if reason}


def shared_surnames(names: Mapping[str, Name]) -> Iterator[str]:
    for surname, bearers in evidence.bearers_by_surname(names).items():
        if len(bearers) > 1 and surname in names and evidence.is_bare_surname(names[surname]):
            yield surname


def _objection(name: Name, series: Counter[str], words: Words, typer: Typer) -> str | None:
    if typer.names_a_type(name.key) or (
        name.form == "acronym"
        and series[name.key] >= SERIES_MEMBERS
        and name.key not in keys.well_known()
    ):
        return standing.A_KIND
    if name.form != "numbered" or standing.is_banned(name):
        return standing.objection(name, words)
    family = name.key.partition("-")[0]
    if len(name.key) < 5 and len(family) == 1 and not name.subject:
        return "too short to tell"
    if series[family] >= SERIES_MEMBERS:
        return None
    is_spaced = " " in name.name and family not in keys.well_known() and not name.subject
    return "no such series" if is_spaced or not name.sure else None


def _speaks_of_another_name(
    name: Name, names: Mapping[str, Name], found: Mapping[str, str | None], words: Words
) -> bool:
    """ "Heron Setup" is about Heron, if that is the commoner name and "Setup" no kind."""
    first, *rest = name.name.split()
    other = names.get(keys.key(first))
    if (
        not (rest and other)
        or found[other.key]
        or other.docs <= name.docs
        or name.cues.keys() - {"in prose"}
        or name.subject
    ):
        return False
    last = rest[-1].lower()
    if other.key in keys.well_known() and keys.well_known()[other.key].type == "place":
        return False
    return words.is_ordinary(last) and last not in lexicon.heads() and last not in lexicon.tails()


def _note_domains(names: Mapping[str, Name], counted: pl.DataFrame) -> None:
    """People have addresses at organisations, which is a cue to the type of the domain's name."""
    domains = counted.filter(pl.col("form") == "address")["key"].str.extract(r"@(?:.*\.)?(.*)\.")
    for domain, count in Counter(map(keys.key, domains.drop_nulls())).items():
        if domain in names and domain not in lexicon.MAIL_PROVIDERS:
            names[domain].cues["has a domain"] = count


def _note_towns(names: Mapping[str, Name]) -> None:
    """One "Phoenix, Arizona" does not make a place of "the Phoenix migration"."""
    for name in names.values():
        if "is city" in name.cues and name.key not in keys.well_known():
            as_thing = sum(n for cue, n in name.cues.items() if cue.startswith(("the ", "named ")))
            if as_thing >= name.cues["is city"]:
                name.cues[ALSO_A_TOWN] = name.cues.pop("is city")
