"""All that resolution knows of a corpus."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import polars as pl

from corpusmap_pipeline.extraction.spans import ClaimKind
from corpusmap_pipeline.resolution import directory, labels, profile
from corpusmap_pipeline.resolution.profile import Statement
from corpusmap_pipeline.resolution.usage import Usage

_PLACE = ("doc", "doc_id", "source", "file", "unit", "date", "channel", "channel_id")


class Corpus:
    def __init__(
        self,
        contents: pl.LazyFrame,
        documents: pl.LazyFrame,
        sections: pl.LazyFrame,
        mentions: pl.LazyFrame,
    ) -> None:
        """`documents` are in the order of their ids."""
        with ThreadPoolExecutor(1) as thread:
            # These two keep only one core busy, so they run beside the sums over all mentions.
            usage, rows = thread.submit(Usage, contents), thread.submit(directory.rows, contents)
            placed = documents.select(*_PLACE, is_copy=profile.is_copy()).collect()
            copies = placed.filter("is_copy")["doc"].implode()
            self.documents, self.all_mentions = placed.drop("is_copy"), mentions
            self.mentions = mentions.filter(~pl.col("doc").is_in(copies))
            self.is_boilerplate = profile.boilerplate(self.mentions)
            self.spellings = profile.spellings(self.mentions, self.is_boilerplate)
            self.counted = profile.counts(self.spellings)
            self.claims = profile.claims(mentions)
            originals = self.claims.filter(~pl.col("doc").is_in(copies))
            self.statements = profile.statements(originals, self.documents)
            self.statements += profile.channel_renames(self.documents)
            self.labels = labels.Labels(documents, sections)
            self.usage, self.rows = usage.result(), rows.result()

    def stated(self, *kinds: ClaimKind) -> list[Statement]:
        return [each for kind in kinds for each in self._by_kind.get(kind, ())]

    def documents_of(self, keys: Iterable[str]) -> defaultdict[str, set[int]]:
        named = self.mentions.filter(pl.col("key").is_in(list(keys))).group_by("key").agg("doc")
        return defaultdict(
            set, {key: set(docs) for key, docs in named.collect(engine="streaming").iter_rows()}
        )

    @cached_property
    def _by_kind(self) -> dict[ClaimKind, list[Statement]]:
        by_kind: dict[ClaimKind, list[Statement]] = {}
        for each in self.statements:
            by_kind.setdefault(each.kind, []).append(each)
        return by_kind
