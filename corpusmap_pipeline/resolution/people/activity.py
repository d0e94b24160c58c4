"""Where and when people take part, which can show that two of one name are two."""

from functools import cache, cached_property
from typing import NamedTuple

import polars as pl

from corpusmap_pipeline.names.roles import Role
from corpusmap_pipeline.resolution.corpus import Corpus

LISTS_TO_TELL = 10
CIRCLE = 10  # people
_TAKES_PART = [Role.AUTHOR.value, Role.FIELD.value, Role.SPEAKER.value]


class Activity(NamedTuple):
    listed: frozenset[int] = frozenset()  # documents that list them as recipient or attendee
    wrote_in: frozenset[int] = frozenset()  # conversations
    first: str | None = None
    last: str | None = None

    def overlaps(self, other: "Activity") -> bool:
        """Without dates, nothing shows that one came after the other."""
        if not (self.first and self.last and other.first and other.last):
            return True
        return self.first <= other.last and other.first <= self.last


class Activities:
    def __init__(self, corpus: Corpus) -> None:
        role, date = pl.col("role"), pl.col("date").replace("", None)
        self._table = (
            corpus.mentions.filter(role.is_in(_TAKES_PART))
            .select("doc", "key", "role")
            .join(corpus.documents.lazy().select("doc", "unit", "date"), on="doc")
            .group_by("key")
            .agg(
                listed=pl.col("doc").filter(role == Role.FIELD.value),
                wrote_in=pl.col("unit").filter(role == Role.AUTHOR.value),
                first=date.min(),
                last=date.max(),
            )
            .collect(engine="streaming")
        )
        self._rows = {key: at for at, key in enumerate(self._table["key"])}
        self.of = cache(self._of)

    def _of(self, key: str) -> Activity:
        if key not in self._rows:
            return Activity()
        _, listed, wrote_in, first, last = self._table.row(self._rows[key])
        return Activity(frozenset(listed), frozenset(wrote_in), first, last)

    def are_listed_together(self, first: str, second: str) -> bool:
        """One list names two people. A long run of lists may name one twice by mistake."""
        one, other = self.of(first).listed, self.of(second).listed
        return 4 * len(one & other) > min(len(one), len(other))

    def alternate(self, first: str, second: str) -> bool:
        """Whether two names are often listed with the same people, but never with each other."""
        one, other = self.of(first), self.of(second)
        fewer = min(len(one.listed), len(other.listed))
        if fewer < LISTS_TO_TELL or 20 * len(one.listed & other.listed) > fewer:
            return False
        circles = self._circle(one), self._circle(other)
        return one.overlaps(other) and 2 * len(circles[0] & circles[1]) >= CIRCLE

    def _circle(self, activity: Activity) -> set[str]:
        """Those who are most often in the same lists."""
        docs = pl.Series(list(activity.listed), dtype=pl.UInt64)
        listed = self._lists[self._lists["listed"].search_sorted(docs), "key"].explode()
        shared = listed.to_frame().group_by("key").len()
        return set(shared.top_k(CIRCLE, by=["len", "key"])["key"])

    @cached_property
    def _lists(self) -> pl.DataFrame:
        """The names that each document lists, in the order of the documents' numbers."""
        pairs = self._table.select("key", "listed").explode("listed").drop_nulls()
        return pairs.group_by("listed").agg("key").sort("listed")
