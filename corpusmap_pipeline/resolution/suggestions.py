"""What a curator should look at first: frequent names with no page, and pages that may be one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpusmap_pipeline.names import gazetteer, keys
from corpusmap_pipeline.names.reasons import Reason

BIGGEST_PAGES = 1000  # that are compared with each other
LEAST_CHANCE = 0.2  # of a name that is worth a curator's time
_DOUBTS = [Reason.WEAK.value, Reason.ORDINARY.value]
_SHORT_FORMS = [
    Reason.FIRST_NAME.value,
    Reason.PART_OF_A_NAME.value,
    Reason.SHARED_SHORT_FORM.value,
]


class Unresolved(NamedTuple):
    name: str
    docs: int


class Duplicate(NamedTuple):
    """`name` has the smaller page, with `docs` documents."""

    name: str
    other: str
    docs: int


def unresolved(names: pl.DataFrame, most: int, short_forms: bool = False) -> list[Unresolved]:
    """From the table `names`: those that nearly got a page, the most frequent first.

    With `short_forms`, also the given names and surnames that may be anyone's.
    """
    reason = pl.col("reason")
    is_near = reason.is_in(_DOUBTS) & (pl.col("score") >= LEAST_CHANCE)
    is_wanted = is_near | (reason.is_in(_SHORT_FORMS) & short_forms)
    near = names.filter(pl.col("entity_id").is_null(), is_wanted, pl.col("docs") > 1)
    ranked = near.sort("docs", "key", descending=[True, False]).head(most)
    return [Unresolved(*row) for row in ranked.select("name", "docs").iter_rows()]


def duplicates(pages: pl.DataFrame, most: int) -> list[Duplicate]:
    """`pages` has `name`, `type`, `qualifier` and `docs`. Those with most documents come first."""
    biggest = (
        pages.filter(pl.col("qualifier") == "", ~pl.col("name").str.contains(r"\d"))
        .sort("docs", "name", descending=[True, False])
        .head(BIGGEST_PAGES)
    )
    docs = dict(biggest.select("name", "docs").iter_rows())
    people = biggest.filter(pl.col("type") == "person")["name"].to_list()
    things = biggest.filter(pl.col("type").ne_missing("person"))["name"].to_list()
    pairs = {*_alike(people), *_alike(things), *_shortened(people), *_abbreviated(things)}
    by_size = (sorted(pair, key=lambda name: (docs[name], name)) for pair in pairs)
    found = {Duplicate(name, other, docs[name]) for name, other in by_size}
    return sorted(found, key=lambda each: (-each.docs, each))[:most]


def _alike(names: list[str]) -> Iterator[tuple[str, str]]:
    """Long names that are one keystroke apart. A well-known name is no slip, and has none.

    Nor is another initial a slip: "Annex A" is not "Annex B".
    """
    keyed = {name: keys.key(name) for name in names}
    long = {
        n: key for n, key in keyed.items() if len(key) > 6 and key not in gazetteer.well_known()
    }
    for name, key in long.items():
        close = process.extract(key, long, scorer=OSA.distance, score_cutoff=1)
        yield from (
            (name, other)
            for *_, other in close
            if other != name and _initials(other) == _initials(name)
        )


def _initials(name: str) -> str:
    return name[0].upper() + "".join(filter(str.isupper, name[1:]))


def _shortened(people: list[str]) -> Iterator[tuple[str, str]]:
    """A single name that begins just one other person's."""
    spelt = {name: keys.key(name) for name in people}
    for name in (name for name in people if " " not in name and len(spelt[name]) > 3):
        longer = [other for other, key in spelt.items() if key.startswith(spelt[name])]
        if len(longer) == 2:
            yield longer[0], longer[1]


def _abbreviated(things: list[str]) -> Iterator[tuple[str, str]]:
    """An acronym and the one name that has its letters."""
    spelt_out = defaultdict(list)
    for name in things:
        spelt_out["".join(word[0] for word in name.split()).upper()].append(name)
    for name in things:
        if len(name) > 2 and len(spelt_out[name]) == 1:
            yield name, spelt_out[name][0]
